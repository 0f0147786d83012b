/* Turns: deciding on what all gateways share, one gateway at a time. During a turn memory shows all
 * that earlier turns wrote, and what the turn stages is committed before the next begins. Those who
 * ask together on one gateway share a turn. */
#ifndef DG_BROKER_TURNS_H
#define DG_BROKER_TURNS_H

#include "enact/engine.h"

typedef struct dg_turns dg_turns;

dg_turns *dg_turns_new(dg_core *core);

/* Both run later. With an error, `act` has not run or its commit has failed. */
void dg_take_turn(dg_turns *turns, void (*act)(void *context),
                  void (*done)(void *context, const dg_error *error), void *context);

bool dg_turns_idle(const dg_turns *turns);

#endif
