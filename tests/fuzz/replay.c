/* Runs every input of the corpus through its target, without libFuzzer. */
#include "fuzz.h"

#include "base/file.h"

#include <glob.h>
#include <libgen.h>
#include <stdio.h>

static void replay(char *path)
{
    static char input[64 * 1024];
    (void)fprintf(stderr, "%s\n", path);
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(input, 1, sizeof input, file) : 0;
    fuzz_require(file && feof(file) && !fclose(file), "the input can be read whole");
    fuzz_run(basename(dirname(path)), (dg_text){input, size});
}

int main(void)
{
    fuzz_start();
    glob_t inputs;
    fuzz_require(!glob(dg_concat(fuzz_lasting_arena(), dg_data_dir(), "/tests/fuzz/corpus", "/*/*"),
                       0, NULL, &inputs),
                 "there is a corpus");
    for (size_t i = 0; i < inputs.gl_pathc; i++)
        replay(inputs.gl_pathv[i]);
    globfree(&inputs);
    return 0;
}
