// One program for every command: `sbatch ...` through a link, or `jitney sbatch ...`.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "common/command/complain.h"
#include "common/command/options.h"

typedef struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} command_t;

#define COMMAND_ROW(name, function, summary) {name, function, summary},
static const command_t commands[] = {COMMANDS(COMMAND_ROW)};

static const command_t *find_command(const char *name) {
    for (size_t row = 0; row < COUNT_OF(commands); row++) {
        if (text_equal(commands[row].name, name)) {
            return &commands[row];
        }
    }
    return NULL;
}

static void print_help(FILE *stream) {
    fputs("Usage: jitney COMMAND [OPTION...]\nA cluster workload manager with Slurm's commands.\n\n", stream);
    for (size_t row = 0; row < COUNT_OF(commands); row++) {
        fprintf(stream, "  %-10s %s\n", commands[row].name, commands[row].summary);
    }
    fputs("\n`jitney COMMAND --help` tells more.\n", stream);
}

int version_main(int argc, char **argv) {
    options_print_version();
    return EXIT_SUCCESS;
}

static int dispatch(int argc, char **argv) {
    const command_t *command = find_command(program_invocation_short_name);
    if (command) {
        return command->run(argc, argv);
    }
    if (argc < 2) {
        print_help(stderr);
        return EXIT_FAILURE;
    }
    if (text_equal(argv[1], "--help") || text_equal(argv[1], "-h") || text_equal(argv[1], "help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    command = find_command(text_equal(argv[1], "--version") || text_equal(argv[1], "-V") ? "version" : argv[1]);
    if (!command) {
        complain("jitney", "there is no command '%s'; `jitney --help` lists them", argv[1]);
        return EXIT_FAILURE;
    }
    return command->run(argc - 1, argv + 1);
}

int main(int argc, char **argv) {
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain(program_invocation_short_name, "cannot write the output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}
