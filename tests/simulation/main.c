// Runs seeds, each in a process of its own, so that a failed assertion names its seed too.
#include <ftw.h>
#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/command/options.h"
#include "tests/simulation/simulation.h"

enum { REPLAYED_ONE_IN = 20, PROGRESS_INTERVAL = 1000, OPEN_FOLDERS = 4 };

typedef struct {
    int64_t first;
    int64_t count;
    bool traced;
    bool keep_going;
} plan_t;

#define AT(member) .offset = offsetof(plan_t, member)

static const option_t option_rows[] = {
    {0, "seed", "NUMBER", "the first; by default 1", option_set_count, AT(first)},
    {0, "count", "NUMBER", "how many; by default 1", option_set_count, AT(count)},
    {0, "trace", NULL, "tell what happens", option_set_flag, AT(traced)},
    {0, "keep-going", NULL, "do not stop at the first seed that fails", option_set_flag, AT(keep_going)},
};

static const command_line_t command_line = {
    .program = "simulation",
    .summary = "Runs the controller and the agents' bookkeeping under faults that a seed decides.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return place->level ? remove(path) : 0;
}

static void empty_folder(const char *dir) {
    nftw(dir, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static bool run_here(int seed, const char *dir, bool traced) {
    uint64_t digest = simulation_run(seed, dir, traced);
    empty_folder(dir);
    if (seed % REPLAYED_ONE_IN == 0 && simulation_run(seed, dir, false) != digest) {
        printf("seed %d: a second run went otherwise\n", seed);
        return false;
    }
    return true;
}

static bool run_apart(int seed, const char *dir, bool traced) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        exit(run_here(seed, dir, traced) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    waitpid(child, &status, 0);
    empty_folder(dir);
    if (WIFSIGNALED(status)) {
        printf("seed %d: %s\n", seed, strsignal(WTERMSIG(status)));
    }
    return status == 0;
}

// The store syncs each commit, which costs nothing in memory.
int main(int argc, char **argv) {
    plan_t plan = {.first = 1, .count = 1};
    options_parse_or_exit(&command_line, argc, argv, &plan);
    setvbuf(stdout, NULL, _IOLBF, 0);
    setenv("TZ", "UTC", true);
    AUTO_FREE char *dir =
        text_format("%s/jitney-simulation-XXXXXX", access("/dev/shm", W_OK) == 0 ? "/dev/shm" : P_tmpdir);
    if (!mkdtemp(dir)) {
        perror(dir);
        return EXIT_FAILURE;
    }
    int64_t passed = 0;
    int64_t failed = 0;
    for (int64_t seed = plan.first; seed - plan.first < plan.count && seed <= INT32_MAX && (plan.keep_going || !failed);
         seed++) {
        *(run_apart((int)seed, dir, plan.traced) ? &passed : &failed) += 1;
        if ((passed + failed) % PROGRESS_INTERVAL == 0) {
            printf("simulation: through seed %" PRId64 "\n", seed);
        }
    }
    rmdir(dir);
    printf("simulation: %" PRId64 " seeds passed, %" PRId64 " failed\n", passed, failed);
    if (failed) {
        printf("to see one: %s --trace --seed NUMBER\n", argv[0]);
    }
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
