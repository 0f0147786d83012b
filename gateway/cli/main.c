#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name, *arguments, *purpose;
    int (*run)(int argc, char **argv);
} command;

static const command COMMANDS[] = {
    {"serve", "(-c FILE | --demo) [--listen HOST:PORT]", "run the gateway", dg_serve_command},
    {"check", "(-c FILE | MAPPING_DIR)", "validate the files, and print what they can do",
     dg_check_command},
    {"explain", "-c FILE REQUEST.http",
     "print a request's triples, rules fired, plan and calls; change nothing", dg_explain_command},
    {"infer", "RULES DATA [--repeat N]", "print what the rules deduce, as N-Triples",
     dg_infer_command},
};

static const command *find_command(const char *name)
{
    for (size_t i = 0; i < DG_COUNT(COMMANDS); i++)
        if (dg_same(COMMANDS[i].name, name))
            return &COMMANDS[i];
    return NULL;
}

static void print_usage(FILE *stream, const command *only)
{
    (void)fputs("Usage:\n", stream);
    for (const command *each = COMMANDS; each < COMMANDS + DG_COUNT(COMMANDS); each++)
        if (!only || each == only)
            (void)fprintf(stream, "  dragoman %s %s\n      %s\n", each->name, each->arguments,
                          each->purpose);
    if (!only)
        (void)fputs("  dragoman --help | --version\n", stream);
}

int dg_cli_fail(const dg_error *error)
{
    (void)fprintf(stderr, "dragoman: %s\n", error->message);
    return EXIT_FAILURE;
}

int dg_cli_misuse(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("dragoman: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
    va_end(arguments);
    print_usage(stderr, find_command(name));
    return DG_EXIT_USAGE;
}

static bool asks_for_help(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (dg_same(argv[i], "--help") || dg_same(argv[i], "-h"))
            return true;
    return false;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2)
        return dg_cli_misuse(NULL, "name a command");
    const command *chosen = find_command(argv[1]);
    if (asks_for_help(argc, argv))
        print_usage(stdout, chosen);
    else if (dg_same(argv[1], "--version"))
        (void)puts("dragoman " PACKAGE_VERSION);
    else if (!chosen)
        return dg_cli_misuse(NULL, "there is no command '%s'", argv[1]);
    else
        return chosen->run(argc - 1, argv + 1);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("dragoman: cannot write the output");
    return EXIT_FAILURE;
}
