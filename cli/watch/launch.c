// `jitney watch` hands over to a program of its own, so that no other command pays for loading Jansson.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "common/command/complain.h"
#include "common/host/program.h"

int watch_main(int argc, char **argv) {
    AUTO_FREE char *program = program_sibling("jitney-watch");
    argv[0] = program;
    execv(program, argv);
    complain("jitney watch", "cannot run %s: %s", program, strerror(errno));
    return EXIT_FAILURE;
}
