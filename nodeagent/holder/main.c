#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "nodeagent/holder/launcher.h"
#include "nodeagent/wire.h"

int main(int argc, char **argv) {
    struct stat channel;
    if (argc > 1 || fstat(LAUNCHER_CHANNEL, &channel) < 0 || !S_ISSOCK(channel.st_mode)) {
        fputs("jitney-holder holds the processes of jobs. Only jitney-nodeagent starts it.\n", stderr);
        return EXIT_FAILURE;
    }
    launcher_run();
    return EXIT_SUCCESS;
}
