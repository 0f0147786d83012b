#include "cli/options.h"

#include "cli/commands.h"

#include <getopt.h>

static const struct option OPTIONS[] = {{"config", required_argument, NULL, 'c'},
                                        {"demo", no_argument, NULL, 'd'},
                                        {"listen", required_argument, NULL, 'l'},
                                        {"repeat", required_argument, NULL, 'r'},
                                        {0}};

bool dg_options_read(int argc, char **argv, const char *allowed, dg_options *options)
{
    *options = (dg_options){0};
    /* In order, so that the word just read is always the one at fault. */
    char **operands = options->operands = argv + 1;
    for (int word = 1, letter; (letter = getopt_long(argc, argv, "-:c:", OPTIONS, NULL)) != -1;
         word = optind) {
        if (letter == 1) {
            operands[options->operand_count++] = optarg;
        } else if (letter == ':' || !strchr(allowed, letter)) {
            dg_cli_misuse(argv[0], letter == ':' ? "%s needs a value" : "there is no option %s",
                          argv[word]);
            return false;
        }
        options->demo = options->demo || letter == 'd';
        options->config = letter == 'c' ? optarg : options->config;
        options->listen = letter == 'l' ? optarg : options->listen;
        options->repeat = letter == 'r' ? optarg : options->repeat;
    }
    while (optind < argc)
        operands[options->operand_count++] = argv[optind++];
    return true;
}
