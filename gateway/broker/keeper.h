/* The keeper: takes each reservation to its next stage when that is due. Every gateway looks, and
 * the one whose turn finds it still due writes the step and then carries it out. */
#ifndef DG_BROKER_KEEPER_H
#define DG_BROKER_KEEPER_H

#include "broker/office.h"

void dg_keeper_open(dg_office *office);

#endif
