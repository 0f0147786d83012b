/* The log: one timestamped line per event on standard error, as text or as a JSON object. Nobody's
 * text can forge a line or a field. docs/monitoring.md lists the events. */
#ifndef DG_BASE_LOG_H
#define DG_BASE_LOG_H

#include "base/text.h"

typedef enum {
    DG_INFO,
    DG_WARNING,
    DG_ERROR,
} dg_level;

typedef struct {
    bool json;
    bool requests, calls; /* whether each gets a line */
} dg_log_settings;

typedef struct {
    const char *name;
    const char *text; /* NULL leaves the field out, unless it is a number */
    bool is_number;
    double number;
} dg_log_field;

/* An event in words. `request` is the id of the request that caused it, or NULL. */
void dg_log_line(dg_level level, const char *event, const char *request, const char *format, ...)
    DG_PRINTF(4, 5);

/* A routine event in fields, which end with one that has no name. As text it is
 *   EVENT NAME="VALUE" NAME=NUMBER request="ID"
 * where a value has quotes, backslashes, % and all but printable ASCII written %XX. In either
 * format a long value is cut. */
void dg_log_fields(const char *event, const char *request, const dg_log_field *fields);

/* The same, but the line may wait for this thread's next, or for a flush, to share its write. */
void dg_log_fields_soon(const char *event, const char *request, const dg_log_field *fields);
void dg_log_flush(void);

/* A warning, of the event `plugin`. */
void dg_log_for_plugin(const char *format, ...) DG_PRINTF(1, 2);

void dg_log_configure(dg_log_settings settings);
const dg_log_settings *dg_log_settings_now(void);

/* Drops all further lines, for a command that reports in its own way. */
void dg_log_mute(void);

#endif
