/* The fields of an operation that the journal keeps, each listed once for writing and for reading.
 * They hold no credentials, and user data only until the operation ends or turns to its undo. */
#ifndef DG_ENACT_SAVED_H
#define DG_ENACT_SAVED_H

#include "enact/sheet.h"

/* For people. It is all that stays once the operation has ended. */
void dg_transcribe_summary(const dg_sheet *sheet, dg_request *request);

/* What resuming needs, other than terms. It follows the summary. */
void dg_transcribe_work(const dg_sheet *sheet, dg_request *request);

/* The rest, which can be read only over a catalog. */
void dg_transcribe_graphs(const dg_sheet *sheet);

/* By dg_intent. */
extern const char *const DG_INTENT_NAMES[];

#endif
