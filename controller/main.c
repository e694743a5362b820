// jitney-controller: owns the jobs, the nodes and every core. It decides, commits, and then tells.
#include <signal.h>

#include "common/command/options.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/host/log.h"
#include "common/host/pid_file.h"
#include "controller/daemon/loop.h"

typedef struct {
    char *dir;
    char *conf_path;
} arguments_t;

static const option_t options[] = {
    {0, "dir", "DIR", "the cluster's folder", option_set_text, .offset = offsetof(arguments_t, dir)},
    {0, "conf", "FILE", "slurm.conf; required", option_set_text, .offset = offsetof(arguments_t, conf_path)},
};

static const command_line_t command_line = {
    .program = "jitney-controller",
    .summary = "Keeps a Jitney cluster's queue and decides where jobs run. `jitney up` starts it.",
    .options = options,
    .option_count = COUNT_OF(options),
};

int main(int argc, char **argv) {
    arguments_t arguments = {.dir = cluster_dir_own()};
    options_parse_or_exit(&command_line, argc, argv, &arguments);
    AUTO_FREE char *dir = arguments.dir;
    AUTO_FREE char *conf_path = arguments.conf_path;
    AUTO_FREE char *run_folder = text_format("%s/" RUN_FOLDER, dir);
    AUTO_FREE char *error = NULL;
    if (!conf_path) {
        log_error("--conf is required");
        return EXIT_FAILURE;
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then a failed commit, like a full disk
    if (!file_make_folders(run_folder, 0755, &error) || !pid_file_claim(dir, "controller", &error) ||
        !loop_run(dir, conf_path, &error)) {
        log_error("%s", error);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
