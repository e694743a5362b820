#include <signal.h>

#include "cli/job/context.h"
#include "cli/job/request.h"
#include "cli/sbatch/options.h"
#include "tests/unit/test.h"

// Reads the variables and then the blank-separated words, as sbatch does.
static bool try_options(const char *typed, sbatch_options_t *options, char **error) {
    AUTO_TEXTS char **words = text_split(typed, " ");
    int position = 0;
    options->job.reading = SOURCE_ENVIRONMENT;
    if (!options_read_environment(&sbatch_command_line, options, error)) {
        return false;
    }
    options->job.reading = SOURCE_TYPED;
    return options_parse_words(&sbatch_command_line, words, options, &position, error) &&
           request_choose_memory(&options->job, error) && request_complete(&options->job, error);
}

static job_options_t job_options(const char *typed) {
    AUTO_RECORD(sbatch_options) options = {0};
    AUTO_FREE char *error = NULL;
    ck_assert_msg(try_options(typed, &options, &error), "%s: %s", typed, text_or(error, "getopt"));
    return TAKE(options.job);
}

static const struct {
    const char *typed;
    job_request_t meant;
} requests[] = {
    {"-N2-4 -n3", {.min_nodes = 2, .max_nodes = 3, .tasks = 3}},
    {"-N4 -n2", {.min_nodes = 2, .max_nodes = 2, .tasks = 2}},
    {"-N1k", {.min_nodes = 1024, .max_nodes = 1024}},
    {"-w n3,n1,n[1-2] -n2", {.min_nodes = 2, .max_nodes = 2, .tasks = 2, .required_nodes = "n[1-2]"}},
    {"-N2 --sockets-per-node=2", {.min_nodes = 2, .max_nodes = 2, .tasks = 4, .min_sockets = 2}},
    {"-B 2:3-4:*", {.tasks = 6, .min_sockets = 2, .min_cores_per_socket = 3}},
    {"-N2-4 --use-min-nodes", {.min_nodes = 2, .max_nodes = 4, .fewest_nodes = true}},
    {"-n4 --contiguous --spread-job", {.tasks = 4, .contiguous = true, .spread = true}},
    {"-N2 --hint=nomultithread", {.min_nodes = 2, .max_nodes = 2, .threads_per_core = 1}},
    {"--hint=nomultithread --threads-per-core=2", {.threads_per_core = 2}},
    {"--hint=compute_bound --ntasks-per-core=2", {.tasks_per_core = 2}},
    {"--hint=multithread", {0}},
    {"-G a100:2,t4:1 --gpus-per-task=1", {.gres_per_job = "gpu:a100:2,gpu:t4:1", .gres_per_task = "gpu:1"}},
    {"--gres=nvme:1G --gpus-per-node=2", {.gres_per_node = "gpu:2,nvme:1G"}},
    {"--gres=gpu:1 --gpus-per-node=2", {.gres_per_node = "gpu:1"}},
    {"--gres=gpu --gres=none --mem-per-gpu=2G", {.memory_per_gpu_mb = 2048}},
    {"--mem=0", {.all_memory = true}},
    {"-t 0 --time-min=0:30", {.time_limit_minutes = UNLIMITED, .time_min_minutes = 1}},
    {"--signal=USR1", {.warning_signal = SIGUSR1, .warning_lead_s = 60}},
    {"--signal=RB:sigusr2@90", {.warning_signal = SIGUSR2, .warning_lead_s = 90, .warning_to_batch = true}},
    {"--signal BUS@5", {.warning_signal = SIGBUS, .warning_lead_s = 5}},
    {"--nice", {.nice = 100}},
    {"--exclusive -s", {.oversubscribe = true}},
    {"--requeue --no-requeue -k", {.requeue = PREFER_NO, .no_kill = true}},
    {"-o none", {.output = "/dev/null"}},
    {"--mail-type=end --mail-type=Begin,abort", {.mail_types = "BEGIN,END"}},
    {"--mail-type=ALL --mail-type=NONE", {0}},
    {"--reservation= --switches=1 --cpu-freq=high", {0}},
};

TEST_EACH(options_make_the_request, COUNT_OF(requests)) {
    AUTO_RECORD(job_options) options = job_options(requests[_i].typed);
    job_request_t meant = requests[_i].meant;
    meant.work_dir = options.request.work_dir;
    meant.submit_host = options.request.submit_host;
    meant.submit_session = options.request.submit_session;
    ck_assert_msg(record_equal(job_request_type(), &options.request, &meant), "%s", requests[_i].typed);
}

static const struct {
    const char *typed;
    const char *cause;
} mistakes[] = {
    {"-N2-1", "less than minimum"},
    {"-N1,2", "not a valid node count"},
    {"-N99999999999999999999", "not a valid node count"},
    {"-w n[1-3] -N2", "invalid number of nodes (-N 3-2)"},
    {"-F /no/such/file", "No such file"},
    {"--mem=1 --mem-per-cpu=1", "mutually exclusive"},
    {"--signal=USR1@70000", "Invalid --signal"},
    {"--mail-type=often", "Invalid --mail-type"},
    {"--kill-on-invalid-dep=default", "Invalid --kill-on-invalid-dep"},
    {"-m block:plane", "Invalid --distribution"},
    {"-B 1:1:1:1", "Invalid --extra-node-info"},
    {"--get-user-env=5x", "Invalid --get-user-env"},
    {"--gpus=x:y:z", "Invalid generic resource"},
    {"--mem-per-gpu=1 --mem-per-cpu=1", "mutually exclusive"},
    {"--exclusive=user", "--exclusive=user is not supported"},
};

TEST_EACH(bad_option_is_named, COUNT_OF(mistakes)) {
    AUTO_RECORD(sbatch_options) options = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!try_options(mistakes[_i].typed, &options, &error));
    assert_contains(error, mistakes[_i].cause);
}

static const char *const awkward_values[] = {"",    " ", "-", ":", ",", "@", "0", "-1", "[", "99999999999999999999",
                                             "\xff"};

TEST_EACH(no_value_fails_without_a_message, COUNT_OF(awkward_values)) {
    AUTO_ARRAY const option_t **rows = options_rows(&sbatch_command_line);
    EACH(row, rows) {
        if ((*row)->argument) {
            AUTO_RECORD(sbatch_options) options = {0};
            AUTO_FREE char *error = NULL;
            bool good = options_apply_named(&sbatch_command_line, (*row)->name, awkward_values[_i], &options, &error) &&
                        request_complete(&options.job, &error);
            ck_assert_msg(good || error, "--%s", (*row)->name);
        }
    }
}

TEST(typed_kind_of_memory_beats_a_variable) {
    setenv("SBATCH_MEM_PER_NODE", "500", true);
    AUTO_RECORD(job_options) options = job_options("--mem-per-cpu=70");
    ck_assert_int_eq(options.request.memory_mb, 0);
    ck_assert_int_eq(options.request.memory_per_cpu_mb, 70);
}

TEST(variables_switch_flags_on_and_off) {
    setenv("SBATCH_OVERCOMMIT", "0", true);
    setenv("SBATCH_NO_REQUEUE", "1", true);
    setenv("SBATCH_EXCLUSIVE", "", true);
    setenv("SLURM_CLUSTERS", "general", true);
    setenv("SBATCH_CLUSTERS", "particular", true);
    AUTO_RECORD(job_options) options = job_options("");
    ck_assert(!options.request.overcommit);
    ck_assert_int_eq(options.request.requeue, PREFER_NO);
    ck_assert(options.request.exclusive);
    ck_assert_str_eq(options.clusters, "particular");
}

TEST(refused_variable_is_named) {
    setenv("SBATCH_CONTAINER", "bundle", true);
    AUTO_RECORD(sbatch_options) options = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!try_options("", &options, &error));
    assert_contains(error, "(set by SBATCH_CONTAINER)");
}

static job_context_t context_of(const char *typed) {
    AUTO_RECORD(job_options) options = job_options(typed);
    job_context_t context = {0};
    AUTO_FREE char *error = NULL;
    ck_assert_msg(context_gather(&options, &context, &error), "%s", error);
    return context;
}

TEST(listed_variables_come_on_top_of_a_login) {
    setenv("KEPT", "1", true);
    setenv("DROPPED", "1", true);
    setenv("SLURM_ANYTHING", "1", true);
    AUTO_RECORD(job_context) context = context_of("--export=KEPT,UNSET,LIST='a,b',WORD=it's");
    ck_assert(context.login_environment);
    ck_assert(texts_contain(context.environment, "KEPT=1"));
    ck_assert(texts_contain(context.environment, "SLURM_ANYTHING=1"));
    ck_assert(texts_contain(context.environment, "LIST='a,b'"));
    ck_assert(texts_contain(context.environment, "WORD=it's"));
    ck_assert(!texts_contain(context.environment, "DROPPED=1"));
}

TEST(options_of_a_parent_job_are_not_passed_on) {
    setenv("SLURM_OPEN_MODE", "a", true);
    AUTO_RECORD(job_context) outside = context_of("");
    ck_assert(texts_contain(outside.environment, "SLURM_OPEN_MODE=a"));
    setenv("SLURM_JOB_ID", "7", true);
    AUTO_RECORD(job_context) inside = context_of("");
    ck_assert(!texts_contain(inside.environment, "SLURM_OPEN_MODE=a"));
}

TEST(only_named_limits_are_passed_on) {
    AUTO_RECORD(job_context) context = context_of("--propagate=stack,NOFILE");
    ck_assert(context.limits_named);
    ck_assert_int_eq(arrlen(context.limits), 2);
    ck_assert_str_eq(context.limits[0].name, "STACK");
}
