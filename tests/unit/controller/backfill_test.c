#include <inttypes.h>

#include "tests/unit/controller/dice.h"
#include "tests/unit/controller/rig.h"

#define PARTITION "PartitionName=main Nodes=ALL Default=YES\n"
#define TWO_NODES "NodeName=n[1-2] CPUs=4 RealMemory=8000\n" PARTITION
#define WHOLE(rig, nodes, minutes, ...)                                                                         \
    SUBMIT(rig, .min_nodes = (nodes), .max_nodes = (nodes), .exclusive = true, .time_limit_minutes = (minutes), \
           __VA_ARGS__)

static int64_t minutes_to_start(rig_t *rig, int64_t job_id) {
    AUTO_RECORD(job_row) row = rig_row(rig, job_id);
    return row.start_time_ms ? (row.start_time_ms - rig->now_ms) / MS_PER_MINUTE : -1;
}

TEST(job_that_ends_with_the_gap_starts_and_a_longer_one_waits) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    WHOLE(rig, 1, 60);
    assert_status(rig, WHOLE(rig, 2, 30), "PENDING Resources");
    assert_status(rig, WHOLE(rig, 1, 61), "PENDING Priority");
    assert_status(rig, WHOLE(rig, 1, 60), "RUNNING n2");
    ck_assert_int_eq(minutes_to_start(rig, 2), 60);
    ck_assert_int_eq(minutes_to_start(rig, 3), 90);
    ck_assert_int_eq(rig->core->cluster->statistics.jobs.backfilled, 1);
}

TEST(time_min_gets_the_whole_gap) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    WHOLE(rig, 1, 60);
    WHOLE(rig, 2, 30);
    int64_t job = WHOLE(rig, 1, 600, .time_min_minutes = 10);
    assert_status(rig, job, "RUNNING n2");
    ck_assert_int_eq(rig_job(rig, job)->request.time_limit_minutes, 60);
}

// Job 3 needs n3, which job 4 would keep from it if job 3 were not planned.
static const struct {
    const char *parameters;
    const char *status;
} depths[] = {
    {"bf_max_job_test=2", "PENDING Priority"}, {"bf_max_job_test=1", "RUNNING n3"},
    {"bf_max_job_user=1", "RUNNING n3"},       {"bf_max_job_part=1", "RUNNING n3"},
    {"bf_max_job_user_part=1", "RUNNING n3"},  {"bf_max_job_assoc=1", "RUNNING n3"},
    {"bf_window=119", "RUNNING n3"},           {"bf_window=120", "PENDING Priority"},
};

TEST_EACH(only_the_jobs_within_the_limits_are_protected, COUNT_OF(depths)) {
    AUTO_FREE char *conf =
        text_format("SchedulerParameters=%s\nNodeName=n[1-3] CPUs=4\n" PARTITION, depths[_i].parameters);
    AUTO_RIG *rig = rig_new(conf);
    WHOLE(rig, 2, 60);
    WHOLE(rig, 2, 60);
    WHOLE(rig, 3, 60);
    assert_status(rig, WHOLE(rig, 1, 500), depths[_i].status);
}

TEST_EACH(shortest_first_changes_who_gets_the_gap, 2) {
    AUTO_RIG *rig = rig_new(_i ? "SchedulerParameters=bf_max_job_test=1,bf_shortest_first\n" TWO_NODES : TWO_NODES);
    WHOLE(rig, 1, 60);
    int64_t blocker = WHOLE(rig, 1, 60);
    WHOLE(rig, 2, 30);
    int64_t longer = WHOLE(rig, 1, 50);
    int64_t shorter = WHOLE(rig, 1, 40);
    rig_finish(rig, blocker, 0);
    assert_status(rig, _i ? shorter : longer, "RUNNING n2");
}

TEST(each_task_of_an_array_is_planned) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    WHOLE(rig, 2, 60);
    rig_submit(rig, (submission_t){.request = {.exclusive = true, .time_limit_minutes = 10}, .array = "1-6"});
    ck_assert_int_eq(minutes_to_start(rig, WHOLE(rig, 2, 5)), 90);
}

TEST(planned_job_keeps_its_licenses) {
    AUTO_RIG *rig = rig_new("Licenses=tool:1\nNodeName=n[1-2] CPUs=4\n" PARTITION);
    WHOLE(rig, 1, 60);
    WHOLE(rig, 1, 60, .required_nodes = "n1", .licenses = "tool");
    ck_assert_int_eq(rig_job(rig, WHOLE(rig, 1, 61, .licenses = "tool"))->state, JOB_PENDING);
    assert_status(rig, WHOLE(rig, 1, 60, .licenses = "tool"), "RUNNING n2");
}

TEST(long_pass_yields_and_is_taken_up_again) {
    AUTO_RIG *rig = rig_new("NodeName=n[1-400] CPUs=1\n" PARTITION);
    WHOLE(rig, 399, 60);
    rig_submit(rig, (submission_t){.request = {.min_nodes = 400, .time_limit_minutes = 10}, .array = "1-100"});
    int64_t small = WHOLE(rig, 1, 30);
    ck_assert_int_eq(rig_job(rig, small)->state, JOB_PENDING);
    ck_assert_int_eq(core_next_alarm_ms(rig->core), rig->now_ms);
    rig_advance(rig, 1);
    assert_status(rig, small, "RUNNING n400");
}

// The properties are checked from listings alone, with sums of their own.

enum { MOST_NODES = 6, STEPS = 70 };

typedef struct {
    int64_t cpus;
    int64_t memory_mb;
} size_on_node_t;

typedef struct {
    rig_t *rig;
    dice_t dice;
    int64_t node_count;
    int64_t depth;
    size_on_node_t sizes[MOST_NODES];
} scene_t;

static void scene_clear(scene_t *scene) {
    rig_destroy(&scene->rig);
}

static scene_t scene_new(int seed) {
    scene_t scene = {.dice = dice_new(seed)};
    scene.node_count = roll(&scene.dice, 2, MOST_NODES);
    scene.depth = one_in(&scene.dice, 2) ? STEPS : roll(&scene.dice, 1, 4);
    AUTO_FREE char *conf = text_format("SchedulerParameters=bf_max_job_test=%" PRId64 "\n" PARTITION, scene.depth);
    for (int node = 0; node < scene.node_count; node++) {
        scene.sizes[node] = (size_on_node_t){roll(&scene.dice, 2, 8), 1000 * roll(&scene.dice, 2, 8)};
        text_append(&conf, "NodeName=%c CPUs=%" PRId64 " RealMemory=%" PRId64 "\n", 'a' + node, scene.sizes[node].cpus,
                    scene.sizes[node].memory_mb);
    }
    scene.rig = rig_new(conf);
    return scene;
}

static void submit_any(scene_t *scene) {
    dice_t *dice = &scene->dice;
    int64_t nodes = one_in(dice, 2) ? 1 : roll(dice, 1, scene->node_count);
    job_request_t request = {.min_nodes = nodes, .max_nodes = nodes, .cpus_per_task = roll(dice, 1, 4)};
    request.memory_mb = 500 * roll(dice, 1, 6);
    request.time_limit_minutes = 10 * roll(dice, 1, 12);
    rig_try_submit(scene->rig, (submission_t){.request = request});
}

static job_listing_t list_jobs(rig_t *rig) {
    job_listing_t listing = {0};
    rig_do(rig, &verb_job_list, &(job_query_t){0}, &listing);
    return listing;
}

// What is left of the node at that moment by the running jobs, and by the planned jobs up to `last`.
static size_on_node_t left_at(const scene_t *scene, const job_row_t *rows, const job_row_t *last, int node,
                              int64_t time_ms) {
    size_on_node_t left = scene->sizes[node];
    EACH(row, rows) {
        const char *nodes = row->state == JOB_RUNNING ? row->node_list : row <= last ? row->planned_nodes : NULL;
        if (nodes && strchr(nodes, 'a' + node) && row->start_time_ms <= time_ms && time_ms < row->end_time_ms) {
            left.cpus -= row->job.request.cpus_per_task;
            left.memory_mb -= row->job.request.memory_mb;
        }
    }
    return left;
}

static bool could_start_harmlessly(const scene_t *scene, const job_row_t *rows, const job_row_t *job) {
    const job_request_t *request = &job->job.request;
    int64_t now_ms = scene->rig->now_ms;
    int64_t usable = 0;
    for (int node = 0; node < scene->node_count; node++) {
        bool fits = true;
        EACH(row, rows) {
            int64_t time_ms = MAX(row->start_time_ms, now_ms);
            size_on_node_t left = left_at(scene, rows, job - 1, node, time_ms);
            fits &= time_ms >= now_ms + request->time_limit_minutes * MS_PER_MINUTE ||
                    (left.cpus >= request->cpus_per_task && left.memory_mb >= request->memory_mb);
        }
        usable += fits;
    }
    return usable >= request->min_nodes;
}

static void check_plan(const scene_t *scene, const job_row_t *rows) {
    int64_t waiting = 0;
    EACH(row, rows) {
        if (row->state != JOB_PENDING) {
            continue;
        }
        if ((row->planned_nodes != NULL) != (++waiting <= scene->depth)) {
            ck_abort_msg("job %" PRId64 " is number %" PRId64 " to wait, at a depth of %" PRId64, row->job.id, waiting,
                         scene->depth);
        }
        if (could_start_harmlessly(scene, rows, row)) {
            ck_abort_msg("job %" PRId64 " waits, though it could start without harm", row->job.id);
        }
        for (int node = 0; row->planned_nodes && node < scene->node_count; node++) {
            size_on_node_t left = left_at(scene, rows, &arrlast(rows), node, row->start_time_ms);
            if (left.cpus < 0 || left.memory_mb < 0) {
                ck_abort_msg("node %c is overbooked when job %" PRId64 " is to start", 'a' + node, row->job.id);
            }
        }
    }
}

// Compares the first `count` planned jobs.
static void check_no_delay(const job_row_t *before, const job_row_t *after, int64_t count) {
    EACH(old, before) {
        if (!old->planned_nodes || count-- <= 0) {
            continue;
        }
        EACH(row, after) {
            if (row->job.id == old->job.id && (!row->start_time_ms || row->start_time_ms > old->start_time_ms)) {
                ck_abort_msg("job %" PRId64 " was delayed", row->job.id);
            }
        }
    }
}

static const job_row_t *first_to_end(const job_row_t *rows) {
    const job_row_t *first = NULL;
    EACH(row, rows) {
        first = row->state == JOB_RUNNING && (!first || row->end_time_ms < first->end_time_ms) ? row : first;
    }
    return first;
}

static void run_to_next_limit(scene_t *scene, const job_row_t *rows) {
    rig_t *rig = scene->rig;
    rig->now_ms = first_to_end(rows)->end_time_ms;
    core_pause(rig->core);
    EACH(row, rows) {
        if (row->state == JOB_RUNNING && row->end_time_ms == rig->now_ms) {
            rig_finish(rig, row->job.id, 0);
        }
    }
    rig_advance(rig, 0);
}

// An early end lets a job move up, into room that a later one was to have; so then only the first is sure of its time.
TEST_EACH(no_job_delays_a_planned_one_and_none_waits_for_nothing, 3 * SEEDS) {
    AUTO(scene_clear) scene_t scene = scene_new(_i);
    AUTO_RECORD(job_listing) before = {0};
    for (int step = 0; step < STEPS; step++) {
        bool ends_early = false;
        if (!first_to_end(before.rows) || !one_in(&scene.dice, 3)) {
            submit_any(&scene);
        } else if ((ends_early = one_in(&scene.dice, 2))) {
            rig_finish(scene.rig, first_to_end(before.rows)->job.id, 0);
        } else {
            run_to_next_limit(&scene, before.rows);
        }
        job_listing_t after = list_jobs(scene.rig);
        check_plan(&scene, after.rows);
        check_no_delay(before.rows, after.rows, ends_early ? 1 : STEPS);
        job_listing_clear(&before);
        before = after;
    }
}
