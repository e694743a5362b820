// `jitney init`, `join` and `key` are a program of their own, so that sbatch need not load czmq.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "common/command/complain.h"
#include "common/host/program.h"

int hosts_main(int argc, char **argv) {
    AUTO_FREE char *path = program_sibling("jitney-hosts");
    AUTO_ARRAY char **arguments = NULL;
    arrput(arguments, path);
    memcpy(arraddnptr(arguments, argc), argv, argc * sizeof *argv);
    arrput(arguments, NULL);
    execv(path, arguments);
    complain("jitney", "cannot run %s: %s", path, strerror(errno));
    return EXIT_FAILURE;
}
