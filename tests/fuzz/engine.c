/* The entry points for libFuzzer. FUZZ_TARGET names the target. */
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size); // NOLINT(readability-identifier-naming)

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    static const char *target;
    if (!target) {
        target = dg_copy(fuzz_lasting_arena(), getenv("FUZZ_TARGET"));
        fuzz_start();
    }
    fuzz_run(target, (dg_text){data, size});
    return 0;
}
