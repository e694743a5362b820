// Properties of placement over random clusters and requests. They are judged from the jobs' stored records and from
// slurm.conf, never from the ledger.
#include <inttypes.h>

#include "common/protocol/tres.h"
#include "controller/sched/placement.h"
#include "controller/sched/timeline.h"
#include "tests/unit/controller/dice.h"
#include "tests/unit/controller/rig.h"

enum { MOST_NODES = 5, MOST_CPUS = 12, MOST_GPUS = 4, LICENSES = 3, TURNS = 80 };

#define PICK(dice, ...) ((char *[]){__VA_ARGS__})[roll(dice, 0, COUNT_OF(((char *[]){__VA_ARGS__})) - 1)]

// check's assertions cost a system call each, even when they hold.
#define REQUIRE(job, condition)                                         \
    do {                                                                \
        if (!(condition)) {                                             \
            ck_abort_msg("job %" PRId64 ": %s", (job)->id, #condition); \
        }                                                               \
    } while (0)

static int64_t sometimes(dice_t *dice, int64_t odds, int64_t most) {
    return one_in(dice, odds) ? roll(dice, 1, most) : 0;
}

static char *random_nodes(dice_t *dice, int64_t most_threads) {
    char *conf = text_format("GresTypes=gpu,nvme\nLicenses=idl:%d\n", LICENSES);
    for (int64_t node = 1, count = roll(dice, 2, MOST_NODES); node <= count; node++) {
        text_append(&conf, "NodeName=n%" PRId64 " Sockets=%" PRId64, node, roll(dice, 1, 2));
        text_append(&conf, " CoresPerSocket=%" PRId64, roll(dice, 1, 3));
        text_append(&conf, " ThreadsPerCore=%" PRId64, roll(dice, 1, most_threads));
        text_append(&conf, " RealMemory=%" PRId64, 1000 * roll(dice, 2, 8));
        text_append(&conf, " Weight=%" PRId64 " Features=%s", roll(dice, 1, 2), node % 2 ? "odd" : "even");
        text_append(&conf, " %s\n", PICK(dice, "", "Gres=gpu:a:4", "Gres=gpu:a:1,gpu:b:2,nvme:9", "Gres=gpu:b:2"));
    }
    return conf;
}

static char *random_conf(dice_t *dice) {
    char *conf = random_nodes(dice, 2);
    text_append(&conf, "SelectTypeParameters=%s\n",
                PICK(dice, "CR_Core_Memory", "CR_Core_Memory,CR_LLN", "CR_CPU_Memory", "CR_Socket_Memory"));
    for (const char *name = "pq"; *name; name++) {
        text_append(&conf, "PartitionName=%c Nodes=ALL PriorityTier=%" PRId64, *name, roll(dice, 1, 2));
        text_append(&conf, " OverSubscribe=%s", PICK(dice, "NO", "NO", "EXCLUSIVE", "YES:2", "FORCE:2", "FORCE:3"));
        text_append(&conf, " %s", PICK(dice, "", "", "MaxCPUsPerNode=4", "MaxNodes=2", "MaxMemPerNode=3000"));
        text_append(&conf, " %s\n", PICK(dice, "", "", "DefCpuPerGPU=2 DefMemPerGPU=500", "DefMemPerCPU=300"));
    }
    return conf;
}

static job_request_t random_request(dice_t *dice) {
    job_request_t request = {.partition = PICK(dice, "p", "q", "p,q")};
    request.time_limit_minutes = roll(dice, 1, 100);
    request.min_nodes = sometimes(dice, 3, 3);
    request.max_nodes = request.min_nodes ? request.min_nodes + sometimes(dice, 3, 2) : 0;
    request.tasks = one_in(dice, 2) ? request.min_nodes + roll(dice, 1, 6) : 0;
    int64_t *const counts[] = {&request.cpus_per_task,  &request.tasks_per_node,   &request.tasks_per_socket,
                               &request.tasks_per_core, &request.threads_per_core, &request.min_cpus_per_node,
                               &request.cpus_per_gpu};
    for (size_t row = 0; row < COUNT_OF(counts); row++) {
        *counts[row] = sometimes(dice, row ? 8 : 3, 2);
    }
    bool *const flags[] = {&request.exclusive, &request.contiguous, &request.spread, &request.oversubscribe};
    for (size_t row = 0; row < COUNT_OF(flags); row++) {
        *flags[row] = one_in(dice, flags[row] == &request.oversubscribe ? 2 : 10);
    }
    int64_t *const memories[] = {&request.memory_mb, &request.memory_per_cpu_mb, &request.memory_per_gpu_mb};
    int64_t way = roll(dice, 0, 8);
    if (way < (int64_t)COUNT_OF(memories)) {
        *memories[way] = roll(dice, 1, way ? 800 : 4000);
    }
    request.all_memory = way == COUNT_OF(memories);
    char **const lists[] = {&request.gres_per_node, &request.gres_per_job, &request.gres_per_task};
    way = roll(dice, 0, 6);
    if (way < (int64_t)COUNT_OF(lists)) {
        *lists[way] = PICK(dice, "gpu:1", "gpu:2", "gpu:a:1", "gpu:b:2", "gpu:5", "nvme:5");
    }
    request.features = PICK(dice, NULL, NULL, NULL, NULL, "odd", "[odd|even]");
    request.licenses = PICK(dice, NULL, NULL, NULL, "idl", "idl:2");
    return request;
}

static const node_spec_t *spec_of(const rig_t *rig, const share_t *share) {
    return &rig->core->cluster->conf.nodes[share->node[1] - '1'];
}

static const partition_t *partition_of(const rig_t *rig, const job_t *job) {
    return &rig->core->cluster->conf.partitions[job->partition[0] - 'p'];
}

static int64_t count_held(const share_t *share, const amount_t *asked) {
    int64_t count = 0;
    EACH(gres, share->gres) {
        count += text_equal(gres->name, asked->name) && (!asked->type || text_equal(gres->type, asked->type))
                     ? gres->count
                     : 0;
    }
    return count;
}

static void check_gres_as_asked(const job_t *job) {
    AUTO_AMOUNTS *per_node = gres_of(job->request.gres_per_node);
    AUTO_AMOUNTS *per_task = gres_of(job->request.gres_per_task);
    AUTO_AMOUNTS *per_job = gres_of(job->request.gres_per_job);
    int64_t total = 0;
    EACH(share, job->shares) {
        REQUIRE(job, !per_node || count_held(share, per_node) >= per_node->count);
        REQUIRE(job, !per_task || count_held(share, per_task) >= per_task->count * share->tasks);
        total += per_job ? count_held(share, per_job) : 0;
    }
    REQUIRE(job, !per_job || total >= per_job->count);
}

static void check_share_as_asked(const rig_t *rig, const job_t *job, const share_t *share) {
    const job_request_t *request = &job->request;
    const hardware_t *hardware = &spec_of(rig, share)->hardware;
    int64_t cpus = arrlen(share->cpus);
    int64_t task_cpus = share->tasks * MAX(1, request->cpus_per_task);
    bool whole = request->exclusive || partition_of(rig, job)->sharing == SHARING_EXCLUSIVE;
    int64_t gpus = whole ? 0 : count_held(share, &(amount_t){.name = GPU});
    REQUIRE(job, share->tasks >= 1 && (!request->tasks_per_node || share->tasks <= request->tasks_per_node));
    REQUIRE(job, share_usable_cpus(job, share) >=
                     MAX(MAX(task_cpus, request->min_cpus_per_node), gpus * request->cpus_per_gpu));
    REQUIRE(job,
            !request->tasks_per_core || share->tasks <= request->tasks_per_core * cpus / hardware->threads_per_core);
    REQUIRE(job, !request->tasks_per_socket || share->tasks <= request->tasks_per_socket * hardware->sockets);
    REQUIRE(job, !whole || cpus == hardware->cpus);
    REQUIRE(job, share->memory_mb >=
                     request->memory_mb + task_cpus * request->memory_per_cpu_mb + gpus * request->memory_per_gpu_mb);
    int64_t most_mb = partition_of(rig, job)->max_memory.per_node_mb;
    most_mb = most_mb ? MIN(most_mb, hardware->memory_mb) : hardware->memory_mb;
    REQUIRE(job, request->all_memory ? share->memory_mb == most_mb : share->memory_mb <= most_mb);
    const char *feature = spec_of(rig, share)->features[0];
    REQUIRE(job, !request->features ||
                     text_equal(feature, request->features[0] == '[' ? spec_of(rig, job->shares)->features[0]
                                                                     : request->features));
    REQUIRE(job, !request->contiguous || spec_of(rig, share) - spec_of(rig, job->shares) == share - job->shares);
}

static void check_as_asked(const rig_t *rig, const job_t *job) {
    const job_request_t *request = &job->request;
    int64_t nodes = arrlen(job->shares);
    int64_t tasks = 0;
    EACH(share, job->shares) {
        check_share_as_asked(rig, job, share);
        tasks += share->tasks;
    }
    REQUIRE(job, nodes >= request->min_nodes && (!request->max_nodes || nodes <= request->max_nodes));
    REQUIRE(job, !partition_of(rig, job)->max_nodes || nodes <= partition_of(rig, job)->max_nodes);
    REQUIRE(job, !request->tasks || tasks == request->tasks);
    check_gres_as_asked(job);
}

// What the jobs so far hold of one node.
typedef struct {
    const job_t *first_holders[MOST_CPUS];
    int64_t holders[MOST_CPUS];
    bool gpus[MOST_GPUS];
    int64_t nvme;
    int64_t memory_mb;
    int64_t partition_cpus[2];
} use_t;

static bool is_willing_to_share(const rig_t *rig, const job_t *job) {
    sharing_t sharing = partition_of(rig, job)->sharing;
    return sharing == SHARING_FORCE || (sharing == SHARING_YES && job->request.oversubscribe);
}

static void add_use(const rig_t *rig, const job_t *job, const share_t *share, use_t *use) {
    const partition_t *partition = partition_of(rig, job);
    const hardware_t *hardware = &spec_of(rig, share)->hardware;
    EACH(cpu, share->cpus) {
        REQUIRE(job, *cpu < hardware->cpus);
        const job_t *other = use->first_holders[*cpu];
        REQUIRE(job, !other || (partition_of(rig, other) == partition && is_willing_to_share(rig, other) &&
                                is_willing_to_share(rig, job)));
        use->holders[*cpu]++;
        REQUIRE(job, use->holders[*cpu] <= MAX(1, partition->sharing_count));
        use->first_holders[*cpu] = job;
    }
    AUTO_ARRAY int64_t *gpus = share_devices(share, GPU);
    REQUIRE(job, arrlen(gpus) == count_held(share, &(amount_t){.name = GPU}));
    EACH(gpu, gpus) {
        REQUIRE(job, *gpu < MOST_GPUS && !use->gpus[*gpu]);
        use->gpus[*gpu] = true;
    }
    use->nvme += count_held(share, &(amount_t){.name = "nvme"});
    use->memory_mb += share->memory_mb;
    int64_t *partition_cpus = &use->partition_cpus[job->partition[0] - 'p'];
    *partition_cpus += arrlen(share->cpus);
    REQUIRE(job, use->nvme <= 9 && use->memory_mb <= hardware->memory_mb);
    REQUIRE(job, !partition->max_cpus_per_node || *partition_cpus <= partition->max_cpus_per_node);
}

static void check_running_jobs(const rig_t *rig, use_t uses[MOST_NODES]) {
    int64_t licenses = 0;
    EACH(job, rig->stored.jobs) {
        if (job_phase(job) != PHASE_ACTIVE) {
            continue;
        }
        check_as_asked(rig, job);
        EACH(share, job->shares) {
            add_use(rig, job, share, &uses[share->node[1] - '1']);
        }
        AUTO_AMOUNTS *held = licenses_of(job->request.licenses);
        licenses += amounts_count(held, "idl", NULL);
        REQUIRE(job, licenses <= LICENSES);
    }
}

TEST_EACH(jobs_get_what_they_ask_for_and_nothing_is_held_twice, SEEDS) {
    dice_t dice = dice_new(_i);
    AUTO_FREE char *conf = random_conf(&dice);
    AUTO_RIG *rig = rig_new(conf);
    int64_t ended = 0;
    for (int turn = 0; turn < TURNS || arrlen(rig->steps); turn++) {
        if (turn >= TURNS || (arrlen(rig->steps) && one_in(&dice, 4))) {
            rig_end_step(rig, roll(&dice, 0, arrlen(rig->steps) - 1), 0);
            ended++;
        } else if (one_in(&dice, 40)) {
            rig_restart(rig);
        } else {
            rig_try_submit(rig, (submission_t){.request = random_request(&dice)});
        }
        check_running_jobs(rig, (use_t[MOST_NODES]){0});
    }
    ck_assert_int_gt(ended, 0);
    EACH(job, rig->stored.jobs) { // what was let in has run, unless a limit that could be raised holds it
        AUTO_RECORD(job_row) row = job->state == JOB_PENDING ? rig_row(rig, job->id) : (job_row_t){0};
        bool limited = strstr(conf, "MaxNodes") || strstr(conf, "MaxMemPerNode");
        REQUIRE(job, !row.reason || (limited && (text_starts_with(row.reason, "Partition") ||
                                                 text_equal(row.reason, "MaxMemPerLimit"))));
    }
}

typedef struct {
    int64_t cpus;
    int64_t memory_mb;
    int64_t gpus;
} spare_t;

// By trying every number of tasks on every node. Each node that is used needs a GPU, if the job wants any.
static bool fits_somehow(const job_request_t *request, const spare_t *spare, int64_t nodes, int64_t tasks,
                         int64_t gpus) {
    if (spare->cpus < 0) {
        return nodes >= request->min_nodes && nodes <= request->max_nodes && !tasks && gpus <= 0;
    }
    for (int64_t here = 1; here <= tasks && (spare->gpus || !request->gres_per_job); here++) {
        int64_t cpus = here * request->cpus_per_task;
        if (cpus <= spare->cpus && cpus * request->memory_per_cpu_mb <= spare->memory_mb &&
            fits_somehow(request, spare + 1, nodes + 1, tasks - here, gpus - spare->gpus)) {
            return true;
        }
    }
    return fits_somehow(request, spare + 1, nodes, tasks, gpus);
}

static spare_t spare_of(const node_spec_t *spec, const use_t *use) {
    spare_t spare = {spec->hardware.cpus - use->partition_cpus[0], spec->hardware.memory_mb - use->memory_mb, 0};
    EACH(kind, spec->resources) {
        EACH(index, kind->indices) {
            spare.gpus += !use->gpus[*index];
        }
    }
    return spare;
}

TEST_EACH(placement_finds_room_whenever_a_full_search_does, SEEDS) {
    dice_t dice = dice_new(_i);
    AUTO_FREE char *conf = random_nodes(&dice, 1);
    text_append(&conf, "PartitionName=p Nodes=ALL Default=YES");
    AUTO_RIG *rig = rig_new(conf);
    cluster_t *cluster = rig->core->cluster;
    for (int count = 0; count < 4; count++) {
        job_request_t request = random_request(&dice);
        request.partition = NULL;
        rig_try_submit(rig, (submission_t){.request = request});
    }
    use_t uses[MOST_NODES] = {0};
    check_running_jobs(rig, uses);
    spare_t spares[MOST_NODES + 1];
    EACH(spec, cluster->conf.nodes) {
        spares[spec - cluster->conf.nodes] = spare_of(spec, &uses[spec - cluster->conf.nodes]);
    }
    spares[arrlen(cluster->conf.nodes)].cpus = -1;
    const partition_entry_t *partition = partition_find(cluster, "p");
    for (int trial = 0; trial < 300; trial++) {
        job_request_t request = {.min_nodes = roll(&dice, 1, 3)};
        request.max_nodes = request.min_nodes + sometimes(&dice, 2, 2);
        request.tasks = request.max_nodes + roll(&dice, 0, 6);
        request.cpus_per_task = roll(&dice, 1, 2);
        request.memory_per_cpu_mb = sometimes(&dice, 2, 1500);
        int64_t gpus = one_in(&dice, 2) ? request.max_nodes + roll(&dice, 0, 4) : 0;
        AUTO_FREE char *list = request.gres_per_job = gpus ? text_format("gpu:%" PRId64, gpus) : NULL;
        demand_t demand = demand_of(cluster, &request, &partition->story.current);
        AUTO(candidates_clear) candidates_t candidates = candidates_find(cluster, &demand, partition);
        bool found = placement_exists(&demand, &candidates, view_now(cluster));
        if (found != fits_somehow(&request, spares, 0, request.tasks, gpus)) {
            ck_abort_msg("trial %d, with %s: placement says %d", trial, text_or(list, "no GPUs"), found);
        }
    }
}

static rig_t *rig_partly_full(dice_t *dice) {
    AUTO_FREE char *conf = random_conf(dice);
    rig_t *rig = rig_new(conf);
    for (int64_t count = roll(dice, 0, 8); count; count--) {
        rig_try_submit(rig, (submission_t){.request = random_request(dice)});
    }
    return rig;
}

static char *describe(const portion_t *portions) {
    char *text = text_copy("on");
    EACH(portion, portions) {
        text_append(&text, " %s*%" PRId64, node_name(portion->node), portion->tasks);
    }
    return text;
}

TEST_EACH(short_cuts_find_the_same_nodes_as_a_look_at_each, SEEDS) {
    dice_t dice = dice_new(_i);
    AUTO_RIG *rig = rig_partly_full(&dice);
    cluster_t *cluster = rig->core->cluster;
    for (int trial = 0; trial < 300; trial++) {
        const partition_entry_t *partition = partition_find(cluster, PICK(&dice, "p", "q"));
        job_request_t request = trial % 2 ? random_request(&dice) : (job_request_t){.tasks = roll(&dice, 1, 16)};
        demand_t demand = demand_of(cluster, &request, &partition->story.current);
        AUTO(candidates_clear) candidates_t candidates = candidates_find(cluster, &demand, partition);
        candidates_t unsurveyed = candidates;
        unsurveyed.positions = NULL;
        unsurveyed.most_cpus = MAX_NODE_CPUS;
        AUTO_ARRAY portion_t *quick = place(&demand, &candidates, view_now(cluster));
        AUTO_ARRAY portion_t *thorough = place(&demand, &unsurveyed, view_now(cluster));
        AUTO_FREE char *found = describe(quick);
        AUTO_FREE char *expected = describe(thorough);
        if (!text_equal(found, expected)) {
            ck_abort_msg("trial %d: %s, not %s", trial, found, expected);
        }
    }
}

static int64_t first_moment_with(timeline_t *timeline, const node_entry_t *node, int64_t cpus) {
    const stretch_t *stretch =
        timeline_stretch_at(timeline, node, &partition_find(timeline->cluster, "p")->story.current, 0);
    while (stretch->from_ms < FOREVER_MS && stretch->room.cpus < cpus) {
        stretch++;
    }
    return stretch->from_ms;
}

TEST_EACH(no_node_has_the_cpus_before_its_clearance, SEEDS) {
    dice_t dice = dice_new(_i);
    AUTO_RIG *rig = rig_partly_full(&dice);
    AUTO(timeline_clear) timeline_t timeline = {.cluster = rig->core->cluster};
    for (int64_t cpus = 1; cpus <= MOST_CPUS; cpus++) {
        const clearance_t *clearances = timeline_clearances(&timeline, cpus);
        EACH(node, timeline.cluster->nodes.all) {
            int64_t time_ms = FOREVER_MS;
            EACH(clearance, clearances) {
                ck_assert(clearance == clearances || clearance[-1].time_ms <= clearance->time_ms);
                time_ms = clearance->position == (*node)->position ? clearance->time_ms : time_ms;
            }
            ck_assert_int_le(time_ms, first_moment_with(&timeline, *node, cpus));
        }
    }
}
