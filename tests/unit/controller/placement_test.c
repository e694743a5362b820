// Where requests land, and which are refused.
#include <inttypes.h>

#include "common/protocol/tres.h"
#include "controller/sched/constraint.h"
#include "tests/unit/controller/rig.h"

#define ONE_PARTITION "PartitionName=main Nodes=ALL Default=YES"
#define FLAT "NodeName=n[1-4] CPUs=4 RealMemory=8000\n" ONE_PARTITION
#define THREADED "NodeName=n[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=8000\n" ONE_PARTITION
#define GPUS                                                   \
    "GresTypes=gpu,nvme\nNodeName=c1 CPUs=8 RealMemory=8000\n" \
    "NodeName=g[1-2] CPUs=8 RealMemory=8000 Gres=gpu:a100:2,gpu:t4:2,nvme:100\n" ONE_PARTITION
#define FEATURES                                                                   \
    "NodeName=n1 CPUs=2 Features=intel,r1\nNodeName=n2 CPUs=2 Features=intel,r2\n" \
    "NodeName=n3 CPUs=2 Features=amd,r2\nNodeName=n4 CPUs=2 Features=arm,r1\n" ONE_PARTITION

// "n1 x2 cpus 0,1 gpus 2 100M; n2 ...", where x2 counts the tasks.
static char *describe(const job_t *job) {
    char *text = NULL;
    EACH(share, job->shares) {
        text_append(&text, "%s%s x%" PRId64 " cpus", text ? "; " : "", share->node, share->tasks);
        EACH(cpu, share->cpus) {
            text_append(&text, "%c%" PRId64, cpu == share->cpus ? ' ' : ',', *cpu);
        }
        AUTO_ARRAY int64_t *gpus = share_devices(share, GPU);
        EACH(gpu, gpus) {
            text_append(&text, "%s%" PRId64, gpu == gpus ? " gpus " : ",", *gpu);
        }
        if (share->memory_mb) {
            text_append(&text, " %" PRId64 "M", share->memory_mb);
        }
    }
    return text;
}

static const struct {
    const char *conf;
    job_request_t earlier; // started first, if it has a name
    job_request_t request;
    const char *expected; // NULL if it waits
} placements[] = {
    {FLAT, .request = {.tasks = 6}, "n1 x4 cpus 0,1,2,3; n2 x2 cpus 0,1"},
    {FLAT, {"x", .tasks = 1}, {.tasks = 4}, "n2 x4 cpus 0,1,2,3"},
    {FLAT, .request = {.tasks = 5, .max_nodes = 2, .spread = true}, "n1 x3 cpus 0,1,2; n2 x2 cpus 0,1"},
    {FLAT, .request = {.min_nodes = 2, .max_nodes = 3}, "n1 x1 cpus 0; n2 x1 cpus 0; n3 x1 cpus 0"},
    {FLAT, .request = {.min_nodes = 1, .max_nodes = 3, .fewest_nodes = true}, "n1 x1 cpus 0"},
    {FLAT,
     {"x", .exclusive = true, .required_nodes = "n2"},
     {.min_nodes = 2, .contiguous = true},
     "n3 x1 cpus 0; n4 x1 cpus 0"},
    {FLAT, .request = {.min_cpus_per_node = 3, .exclusive = true, .memory_per_cpu_mb = 2500},
     "n1 x1 cpus 0,1,2,3 8000M"},
    {FLAT, {"x", .memory_mb = 1}, {.all_memory = true}, "n2 x1 cpus 0 8000M"},
    {FLAT " MaxMemPerNode=5000", .request = {.all_memory = true}, "n1 x1 cpus 0 5000M"},
    {FLAT " LLN=YES", {"x", .tasks = 1}, {0}, "n2 x1 cpus 0"},
    {FLAT " MaxCPUsPerNode=3", {"x", .tasks = 2}, {.cpus_per_task = 2}, "n2 x1 cpus 0,1"},
    {FLAT " OverSubscribe=FORCE:2", {"x", .tasks = 16}, {.tasks = 2}, "n1 x2 cpus 0,1"},
    {FLAT " OverSubscribe=FORCE:2", {"x", .tasks = 4}, {.tasks = 2}, "n2 x2 cpus 0,1"},
    {FLAT " OverSubscribe=YES:2", {"x", .tasks = 16}, {.oversubscribe = true}, NULL},
    {FLAT " OverSubscribe=YES:2", {"x", .tasks = 16, .oversubscribe = true}, {0}, NULL},
    {FLAT " OverSubscribe=YES:2", {"x", .tasks = 16, .oversubscribe = true}, {.oversubscribe = true}, "n1 x1 cpus 0"},
    {FLAT "\nSelectType=select/linear", .request = {0}, "n1 x1 cpus 0,1,2,3"},
    {THREADED, .request = {.min_nodes = 2, .max_nodes = 2, .tasks = 8}, "n1 x6 cpus 0,1,2,3,4,5; n2 x2 cpus 0,1"},
    {THREADED, .request = {.tasks = 2, .threads_per_core = 1, .memory_per_cpu_mb = 100}, "n1 x2 cpus 0,1,2,3 200M"},
    {THREADED, .request = {.tasks = 4, .tasks_per_socket = 2}, "n1 x4 cpus 0,1,4,5"},
    {THREADED "\nSelectTypeParameters=CR_CPU", {"x", .tasks = 1}, {0}, "n1 x1 cpus 1"},
    {THREADED "\nSelectTypeParameters=CR_Socket", {"x", .tasks = 1}, {0}, "n1 x1 cpus 4,5,6,7"},
    {THREADED "\nSelectTypeParameters=CR_Core,CR_ONE_TASK_PER_CORE", .request = {.tasks = 2}, "n1 x2 cpus 0,1,2,3"},
    {GPUS, .request = {.gres_per_node = "gpu:t4:1"}, "g1 x1 cpus 0 gpus 2"},
    {GPUS, {"x", .gres_per_node = "gpu:3"}, {.gres_per_job = "gpu:2"}, "g2 x1 cpus 0 gpus 0,1"},
    {GPUS, .request = {.gres_per_job = "gpu:5", .cpus_per_gpu = 1, .memory_per_gpu_mb = 10},
     "g1 x1 cpus 0,1,2,3 gpus 0,1,2,3 40M; g2 x1 cpus 0 gpus 0 10M"},
    {GPUS, .request = {.tasks = 3, .gres_per_task = "gpu:a100:1"}, "g1 x2 cpus 0,1 gpus 0,1; g2 x1 cpus 0 gpus 0"},
    {GPUS, .request = {.gres_per_job = "gpu:2", .tasks_per_gpu = 2}, "g1 x4 cpus 0,1,2,3 gpus 0,1"},
    {GPUS, .request = {.gres_per_job = "gpu:2", .gres_per_node = "gpu:1"}, "g1 x1 cpus 0 gpus 0; g2 x1 cpus 0 gpus 0"},
    {GPUS, {"x", .gres_per_node = "nvme:60"}, {.gres_per_node = "nvme:60"}, "g2 x1 cpus 0"},
    {GPUS " DefCpuPerGPU=2 DefMemPerGPU=50", .request = {.gres_per_node = "gpu:2"}, "g1 x1 cpus 0,1,2,3 gpus 0,1 100M"},
    {GPUS " DefCpuPerGPU=2 DefMemPerGPU=50", .request = {.gres_per_node = "gpu", .cpus_per_task = 1, .memory_mb = 7},
     "g1 x1 cpus 0 gpus 0 7M"},
    {FEATURES, .request = {.min_nodes = 2, .features = "[r2|r1]"}, "n2 x1 cpus 0; n3 x1 cpus 0"},
    {FEATURES, .request = {.features = "[amd*1&arm*1]"}, "n3 x1 cpus 0; n4 x1 cpus 0"},
    {FEATURES, .request = {.preferred_features = "arm"}, "n4 x1 cpus 0"},
    {FEATURES, {"x", .features = "arm", .exclusive = true}, {.preferred_features = "arm"}, "n1 x1 cpus 0"},
};

TEST_EACH(request_lands_where_it_should, COUNT_OF(placements)) {
    AUTO_RIG *rig = rig_new(placements[_i].conf);
    if (placements[_i].earlier.name) {
        ck_assert(rig_job(rig, rig_submit(rig, (submission_t){.request = placements[_i].earlier}))->shares);
    }
    int64_t id = rig_submit(rig, (submission_t){.request = placements[_i].request});
    assert_owned_text(describe(rig_job(rig, id)), placements[_i].expected);
}

static const struct {
    job_request_t request;
    problem_code_t code;
    const char *cause;
} refusals[] = {
    {{.gres_per_node = "fpga"}, PROBLEM_INVALID_GRES, "no resource named fpga"},
    {{.gres_per_node = "gpu:a100:3"}, PROBLEM_NEVER_FITS, "needs 3 gpu:a100 on a node"},
    {{.gres_per_node = "gpu:1,gpu:t4:1"}, PROBLEM_INVALID_GRES, "with and without a type"},
    {{.gres_per_job = "nvme:1"}, PROBLEM_INVALID_GRES, "only by the node"},
    {{.gres_per_job = "gpu:1", .min_nodes = 2}, PROBLEM_INVALID_GRES, "without their GPUs"},
    {{.gres_per_job = "gpu:3", .gres_per_task = "gpu:2"}, PROBLEM_INVALID_GRES, "not a multiple"},
    {{.gres_per_job = "gpu:2147483647", .gres_per_task = "gpu:1", .cpus_per_gpu = MAX_NODE_CPUS},
     PROBLEM_NEVER_FITS,
     "gpu on a node"},
    {{.gres_per_job = "gpu:2147483647", .tasks_per_gpu = MAX_NODE_CPUS}, PROBLEM_INVALID_GRES, "more than"},
    {{.gres_per_node = "gpu:4P"}, PROBLEM_INVALID_GRES, "too large"},
    {{.gres_per_socket = "gpu:1"}, PROBLEM_INVALID_GRES, "requires --sockets-per-node"},
    {{.gres_per_job = "gpu:1", .cpus_per_gpu = 1, .cpus_per_task = 1}, PROBLEM_INVALID_GRES, "mutually exclusive"},
    {{.memory_per_gpu_mb = 1}, PROBLEM_INVALID_GRES, "no GPU is asked for"},
    {{.tasks_per_gpu = 2}, PROBLEM_INVALID_GRES, "needs a count"},
    {{.threads_per_core = 2}, PROBLEM_NEVER_FITS, "2 threads per core"},
    {{.licenses = "idl:3"}, PROBLEM_INVALID_LICENSES, "has 2 of license idl"},
    {{.features = "(a"}, PROBLEM_INVALID_FEATURE, "')' is missing"},
    {{.preferred_features = "a*2"}, PROBLEM_INVALID_FEATURE, "--prefer"},
};

TEST_EACH(impossible_request_is_refused_with_its_cause, COUNT_OF(refusals)) {
    AUTO_RIG *rig = rig_new(GPUS "\nLicenses=idl:2");
    ck_assert(!rig_try_submit(rig, (submission_t){.request = refusals[_i].request}));
    ck_assert_str_eq(problem_code_name(rig->problem.code), problem_code_name(refusals[_i].code));
    assert_contains(text_or(rig->problem.detail, rig->problem.hint), refusals[_i].cause);
}

static const struct {
    const char *constraint;
    const char *features;
    bool met;
} constraints[] = {
    {"a&b", "a", false},    {"a,b", "a,b", true},      {"a|b&c", "a", false}, {"a|(b&c)", "a", true},
    {"[a&b|c]", "c", true}, {"[a&b|c]&d", "c", false}, {"a*2&b", "b", true},  {"a*2&b", "a", false},
};

TEST_EACH(constraint_applies_from_left_to_right, COUNT_OF(constraints)) {
    AUTO_CONSTRAINT constraint = constraint_of(constraints[_i].constraint);
    AUTO_TEXTS char **features = text_split(constraints[_i].features, ",");
    ck_assert(constraint.tokens);
    ck_assert_int_eq(constraint_is_met(&constraint, features), constraints[_i].met);
}

static const char *const bad_constraints[] = {"&",       "a&", "a)",  "()",    "[a][b]",
                                              "([a|b])", "a*", "a*0", "a*2|b", "(a*2)*2"};

TEST_EACH(bad_constraint_is_named, COUNT_OF(bad_constraints)) {
    AUTO_CONSTRAINT constraint = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!constraint_parse(bad_constraints[_i], &constraint, &error));
    assert_contains(error, bad_constraints[_i]);
}

#define TWO_PARTITIONS \
    "NodeName=n[1-2]\nPartitionName=brief Nodes=n1 MaxTime=10\nPartitionName=long Nodes=n2 MaxTime=60\n"

TEST(job_for_several_partitions_gets_the_time_of_the_one_that_it_runs_in) {
    AUTO_RIG *rig = rig_new(TWO_PARTITIONS);
    for (int count = 0; count < 2; count++) {
        const job_t *job = rig_job(rig, SUBMIT(rig, .partition = "brief,long"));
        ck_assert(job->shares);
        ck_assert_int_eq(job->request.time_limit_minutes, text_equal(job->partition, "brief") ? 10 : 60);
    }
}

TEST(closed_partition_passes_jobs_down_its_chain_of_alternates) {
    AUTO_RIG *rig = rig_new(TWO_PARTITIONS "PartitionName=DEFAULT Nodes=n1 State=DRAIN\n"
                                           "PartitionName=a Alternate=b Default=YES\nPartitionName=b Alternate=long\n"
                                           "PartitionName=circle Alternate=circle");
    ck_assert_str_eq(rig_job(rig, SUBMIT(rig, 0))->partition, "long");
    ck_assert(!rig_try_submit(rig, (submission_t){.request.partition = "circle"}));
    ck_assert_int_eq(rig->problem.code, PROBLEM_PARTITION_CLOSED);
}

TEST(partition_may_give_more_time_past_the_limit_than_the_cluster) {
    AUTO_RIG *rig = rig_new(TWO_PARTITIONS "PartitionName=kind Nodes=n2 OverTimeLimit=5");
    int64_t strict = SUBMIT(rig, .partition = "brief", .time_limit_minutes = 1);
    int64_t spared = SUBMIT(rig, .partition = "kind", .time_limit_minutes = 1);
    rig_advance(rig, 3 * MS_PER_MINUTE);
    ck_assert(rig_job(rig, strict)->stopped_by == STOP_TIME_LIMIT && rig_job(rig, spared)->stopped_by == STOP_NONE);
    rig_advance(rig, 4 * MS_PER_MINUTE);
    ck_assert(rig_job(rig, spared)->stopped_by == STOP_TIME_LIMIT);
}

TEST(waiting_job_that_wants_all_memory_counts_the_smallest_nodes) {
    AUTO_RIG *rig = rig_new(FLAT "\nNodeName=small RealMemory=3000");
    SUBMIT(rig, .tasks = 17);
    AUTO_RECORD(job_row) row = rig_row(rig, SUBMIT(rig, .all_memory = true, .min_nodes = 2));
    ck_assert_int_eq(amounts_count(row.tres, TRES_MEMORY, NULL), 6000);
    ck_assert_int_eq(row.memory_mb, 0);
}
