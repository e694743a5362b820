// jitney backup and jitney restore. The first argument says which.
#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/command/complain.h"
#include "common/command/options.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/host/pid_file.h"
#include "controller/store/backup.h"

typedef struct {
    char *dir;
    bool no_hold;
} arguments_t;

static const option_t options[] = {
    {0, "dir", "DIR", "the cluster's folder, in place of $" CLUSTER_DIR_VARIABLE " or the default", option_set_text,
     .offset = offsetof(arguments_t, dir)},
    {0, "no-hold", NULL, "let the unfinished jobs start; for a backup since which none has run", option_set_flag,
     .offset = offsetof(arguments_t, no_hold)},
};

static const command_line_t backup_line = {
    .program = "jitney backup",
    .operands = "FILE",
    .summary =
        "Copies the cluster's database to FILE: the queue, the history, accounts and events, as they are at one\n"
        "moment. It runs on the head, as the cluster's owner or root, whether or not the cluster is up.",
    .options = options,
    .option_count = 1,
};

static const command_line_t restore_line = {
    .program = "jitney restore",
    .operands = "FILE",
    .summary =
        "Makes a backup the database of a cluster that is down. Jobs that were unfinished in it are held, since\n"
        "they may have run since. The old database is kept under another name.",
    .options = options,
    .option_count = COUNT_OF(options),
};

// Holds the controller's place until this process ends.
static bool claim_folder(const char *dir, char **error) {
    struct stat folder;
    if (stat(dir, &folder) == 0 && folder.st_uid != geteuid()) {
        return fail(error, "%s belongs to user %u, who must be the one to restore it", dir, folder.st_uid);
    }
    AUTO_FREE char *run_folder = text_format("%s/" RUN_FOLDER, dir);
    umask(0022);
    pid_t holder = 0;
    if (pid_file_is_held(dir, "controller", &holder)) {
        return fail(error, "the cluster in %s is running; stop it with `jitney down`", dir);
    }
    return file_make_folders(run_folder, 0755, error) && pid_file_claim(dir, "controller", error);
}

static bool restore(const arguments_t *arguments, const char *path, char **error) {
    restoration_t outcome = {0};
    bool good = claim_folder(arguments->dir, error) &&
                backup_restore(arguments->dir, path, !arguments->no_hold, &outcome, error);
    AUTO_FREE char *replaced_path = outcome.replaced_path;
    if (!good) {
        return false;
    }
    printf("Restored; `jitney up` starts the cluster. Job ids go on after %" PRId64 ".\n", outcome.last_job_id);
    if (outcome.unfinished_jobs && !arguments->no_hold) {
        printf("Unfinished jobs and arrays, now held: %" PRId64 ". `scontrol release ID` lets one run.\n",
               outcome.unfinished_jobs);
    }
    if (replaced_path) {
        printf("The old database is %s.\n", replaced_path);
    }
    return true;
}

int main(int argc, char **argv) {
    bool restores = argc > 1 && text_equal(argv[1], "restore");
    if (!restores && (argc < 2 || !text_equal(argv[1], "backup"))) {
        complain("jitney-backup", "run it as `jitney backup` or `jitney restore`");
        return EXIT_FAILURE;
    }
    const command_line_t *line = restores ? &restore_line : &backup_line;
    arguments_t arguments = {.dir = restores ? cluster_dir_own() : cluster_dir_find()};
    char **operands = argv + 1 + options_parse_or_exit(line, argc - 1, argv + 1, &arguments);
    AUTO_FREE char *dir = arguments.dir;
    AUTO_FREE char *error = NULL;
    signal(SIGXFSZ, SIG_IGN);
    if (text_is_empty(operands[0]) || operands[1]) {
        complain(line->program, "name one file");
        return EXIT_FAILURE;
    }
    if (!(restores ? restore(&arguments, operands[0], &error) : backup_take(dir, operands[0], &error))) {
        complain(line->program, "%s", error);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
