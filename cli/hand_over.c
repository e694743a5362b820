// Commands that are programs of their own, so that sbatch and squeue need not load their libraries.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "common/command/complain.h"
#include "common/host/program.h"

// `words` ends in NULL, as argv does.
static int hand_over(const char *program, char **words) {
    AUTO_FREE char *path = program_sibling(program);
    AUTO_ARRAY char **arguments = NULL;
    arrput(arguments, path);
    do {
        arrput(arguments, *words);
    } while (*words++);
    execv(path, arguments);
    complain("jitney", "cannot run %s: %s", path, strerror(errno));
    return EXIT_FAILURE;
}

// It is several commands, and so is told which.
int hosts_main(int argc, char **argv) {
    return hand_over("jitney-hosts", argv);
}

int backup_main(int argc, char **argv) {
    return hand_over("jitney-backup", argv);
}

int watch_main(int argc, char **argv) {
    return hand_over("jitney-watch", argv + 1);
}

int simulate_main(int argc, char **argv) {
    return hand_over("jitney-simulate", argv + 1);
}

int web_main(int argc, char **argv) {
    return hand_over("jitney-web", argv + 1);
}
