// jitney-hosts: what `jitney init`, `jitney join` and `jitney key` run.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/hosts/hosts.h"
#include "common/command/complain.h"

static const struct {
    const char *name;
    bool (*run)(int argc, char **argv, char **error);
} commands[] = {{"init", init_run}, {"join", join_run}, {"key", key_run}};

int main(int argc, char **argv) {
    for (size_t row = 0; argc > 1 && row < COUNT_OF(commands); row++) {
        if (!text_equal(commands[row].name, argv[1])) {
            continue;
        }
        AUTO_FREE char *program = text_format("jitney %s", argv[1]);
        AUTO_FREE char *error = NULL;
        if (commands[row].run(argc - 1, argv + 1, &error) &&
            (fflush(stdout) == 0 || fail(&error, "cannot write the output: %s", strerror(errno)))) {
            return EXIT_SUCCESS;
        }
        complain(program, "%s", error);
        return EXIT_FAILURE;
    }
    complain("jitney-hosts", "run `jitney init`, `jitney join` or `jitney key` instead");
    return EXIT_FAILURE;
}
