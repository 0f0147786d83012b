/* Sketches of reads and actions, as Turtle in comments, with the operations' own names and paths.
 */
#ifndef DG_AUTHOR_SKETCH_H
#define DG_AUTHOR_SKETCH_H

#include "import/description.h"

/* One for each operation that seems only to read, or one for each of the others. */
void dg_write_sketches(dg_buffer *out, const dg_description *description, const char *prefix,
                       bool of_reads);

#endif
