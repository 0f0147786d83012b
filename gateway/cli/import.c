#include "cli/commands.h"

#include "author/starter.h"
#include "cli/options.h"
#include "import/importer.h"
#include "import/ontology.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* The first word of a file's or folder's name, fit to be a prefix. */
static const char *name_after(dg_arena *arena, const char *path)
{
    char *whole = dg_copy(arena, path);
    for (size_t size = strlen(whole); size && whole[size - 1] == '/';)
        whole[--size] = '\0';
    char *name = dg_identifier(arena, basename(whole), "");
    name[strcspn(name, "_")] = '\0';
    for (char *each = name; *each; each++)
        *each = (char)tolower((unsigned char)*each);
    bool is_taken =
        strstr(" dg occi rdf rdfs xsd owl http https urn ", dg_concat(arena, " ", name, " "));
    return isalpha((unsigned char)*name) && !is_taken ? name : "cloud";
}

static bool print_ontology(dg_arena *arena, const dg_description *description, dg_error *error)
{
    dg_buffer out = {.arena = arena};
    dg_write_ontology(&out, description, name_after(arena, description->service.path));
    return (fwrite(out.data, 1, out.size, stdout) == out.size && !fflush(stdout)) ||
           dg_fail(error, DG_INVALID, "the ontology cannot be written: %s", strerror(errno));
}

static int run(int argc, char **argv)
{
    const char *root = NULL, *folder = NULL;
    const dg_option options[] = {{"root", .value = &root}, {"mapping", .value = &folder}, {0}};
    dg_strings documents;
    if (!dg_options_read(argc, argv, options, &documents))
        return DG_EXIT_USAGE;
    if (!documents.count)
        return dg_cli_misuse(argv[0], "give a WSDL, WADL, hRESTS or OpenAPI file");
    dg_arena *arena = dg_arena_new();
    dg_error error;
    const dg_description *description = dg_description_read(arena, &documents, root, &error);
    if (description)
        DG_EACH (warning, description->warnings)
            (void)fprintf(stderr, "warning: %s\n", *warning);
    bool done =
        description && (folder ? dg_starter_write(arena,
                                                  &(dg_starter){description, &documents, root,
                                                                folder, name_after(arena, folder)},
                                                  &error)
                               : print_ontology(arena, description, &error));
    if (done && folder)
        (void)printf("Wrote a mapping to start from. Begin with %s/mapping.ttl, and run `dragoman "
                     "check %s` as you go.\n",
                     folder, folder);
    dg_arena_free(arena);
    return done ? EXIT_SUCCESS : dg_cli_fail(&error);
}

const dg_subcommand dg_import_command = {
    "import", "DESCRIPTION... [--root DIR] [--mapping DIR]",
    "print a provider's ontology as Turtle, or write a mapping to start from", run};
