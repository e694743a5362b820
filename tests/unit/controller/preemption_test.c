#include "tests/unit/controller/dice.h"
#include "tests/unit/controller/rig.h"

#define TIERS(mode, more)                                                                                          \
    "PreemptType=preempt/partition_prio\nPreemptMode=" mode "\nPartitionName=low Nodes=ALL Default=YES " more "\n" \
    "PartitionName=high Nodes=ALL PriorityTier=2\nPartitionName=top Nodes=ALL PriorityTier=3\n"
#define ONE_NODE "NodeName=n1 CPUs=4 RealMemory=8000\n"

TEST(victim_with_grace_is_warned_and_stopped_only_when_that_runs_out) {
    AUTO_RIG *rig = rig_new(TIERS("CANCEL", "GraceTime=60") ONE_NODE);
    int64_t victim = SUBMIT(rig, .tasks = 4);
    int64_t urgent = SUBMIT(rig, .partition = "high");
    ck_assert_int_eq(rig_job(rig, victim)->grace_end_ms, rig->now_ms + MS_PER_MINUTE);
    rig_restart(rig);
    rig_advance(rig, MS_PER_MINUTE - 1);
    ck_assert_int_eq(rig->steps[0].told_to_stop, STOP_NONE);
    rig_advance(rig, 1);
    rig_obey(rig);
    assert_status(rig, victim, "PREEMPTED n1");
    assert_status(rig, urgent, "RUNNING n1");
}

TEST(victim_that_leaves_during_its_grace_is_still_requeued) {
    AUTO_RIG *rig = rig_new(TIERS("REQUEUE", "GraceTime=60") ONE_NODE);
    int64_t victim = SUBMIT(rig, .tasks = 4);
    SUBMIT(rig, .partition = "high");
    rig_finish(rig, victim, 0);
    assert_status(rig, victim, "PENDING Resources");
}

TEST(exempt_job_is_preempted_when_its_exemption_ends) {
    AUTO_RIG *rig = rig_new("PreemptExemptTime=10\n" TIERS("CANCEL", "") ONE_NODE);
    SUBMIT(rig, .tasks = 4);
    SUBMIT(rig, .partition = "high");
    rig_advance(rig, 10 * MS_PER_MINUTE - 1);
    ck_assert_int_eq(rig->steps[0].told_to_stop, STOP_NONE);
    rig_advance(rig, 1);
    ck_assert_int_eq(rig->steps[0].told_to_stop, STOP_PREEMPTION);
}

TEST(room_that_a_victim_leaves_is_kept_while_another_is_still_leaving) {
    AUTO_RIG *rig = rig_new(TIERS("CANCEL", "") ONE_NODE);
    int64_t quick = SUBMIT(rig, .tasks = 2);
    SUBMIT(rig, .tasks = 2);
    int64_t urgent = SUBMIT(rig, .partition = "high", .tasks = 4);
    int64_t small = SUBMIT(rig, .time_limit_minutes = 1);
    rig_finish(rig, quick, 0);
    assert_status(rig, small, "PENDING Priority");
    rig_obey(rig);
    assert_status(rig, urgent, "RUNNING n1");
}

TEST(suspended_jobs_resume_in_turn_and_keep_their_cpus_from_others) {
    AUTO_RIG *rig = rig_new(TIERS("SUSPEND,GANG", "") ONE_NODE);
    int64_t low = SUBMIT(rig, .tasks = 4);
    rig_advance(rig, 1);
    int64_t high = SUBMIT(rig, .partition = "high", .tasks = 4);
    rig_advance(rig, 1);
    int64_t top = SUBMIT(rig, .partition = "top", .tasks = 2);
    int64_t later = SUBMIT(rig, .tasks = 1);
    rig_restart(rig);
    assert_status(rig, later, "PENDING Resources");
    rig_finish(rig, top, 0);
    assert_status(rig, high, "RUNNING n1");
    assert_status(rig, low, "SUSPENDED n1");
    rig_finish(rig, high, 0);
    assert_status(rig, low, "RUNNING n1");
    assert_status(rig, later, "PENDING Resources");
}

TEST(job_that_an_administrator_suspended_is_not_resumed) {
    AUTO_RIG *rig = rig_new(TIERS("SUSPEND,GANG", "") ONE_NODE);
    int64_t low = SUBMIT(rig, .tasks = 4);
    ck_assert(rig_act(rig, &verb_job_suspend, low));
    rig_finish(rig, SUBMIT(rig, .partition = "high", .tasks = 4), 0);
    assert_status(rig, low, "SUSPENDED n1");
}

enum { NODE_CPUS = 8, MOST_JOBS = 10 };

// By trying every set of victims; -1 if none will do.
static int fewest_victims(rig_t *rig, int64_t job_count, int64_t node_count, const job_request_t *request) {
    int fewest = -1;
    for (unsigned gone = 0; gone < 1U << job_count; gone++) {
        int64_t usable = 0;
        for (int64_t node = 0; node < node_count; node++) {
            int64_t free_cpus = NODE_CPUS;
            for (int64_t index = 0; index < job_count; index++) {
                const job_t *job = &rig->stored.jobs[index];
                const share_t *share = job_find_share(job, (char[]){(char)('a' + node), '\0'});
                free_cpus -=
                    share && !(gone >> index & 1 && text_equal(job->partition, "low")) ? arrlen(share->cpus) : 0;
            }
            usable += free_cpus >= request->cpus_per_task;
        }
        int count = __builtin_popcount(gone);
        fewest = usable >= request->min_nodes && (fewest < 0 || count < fewest) ? count : fewest;
    }
    return fewest;
}

TEST_EACH(the_fewest_jobs_are_preempted_and_none_in_vain, 5 * SEEDS) {
    dice_t dice = dice_new(_i);
    AUTO_RIG *rig = rig_new(TIERS("CANCEL", "") "NodeName=a,b,c CPUs=8\n");
    for (int count = 0; count < MOST_JOBS; count++) {
        int64_t nodes = one_in(&dice, 4) ? 2 : 1;
        int64_t cpus = roll(&dice, 1, 5);
        int64_t job = SUBMIT(rig, .partition = count < 2 && one_in(&dice, 2) ? "high" : "low", .min_nodes = nodes,
                             .max_nodes = nodes, .cpus_per_task = cpus);
        if (rig_job(rig, job)->state == JOB_PENDING) {
            rig_act(rig, &verb_job_cancel, job);
        }
    }
    job_request_t request = {.partition = "high", .min_nodes = roll(&dice, 1, 3)};
    request.cpus_per_task = roll(&dice, 1, NODE_CPUS);
    request.max_nodes = request.min_nodes;
    int fewest = fewest_victims(rig, MOST_JOBS, 3, &request);
    int64_t urgent = rig_submit(rig, (submission_t){.request = request});
    rig_obey(rig);
    int preempted = 0;
    EACH(job, rig->stored.jobs) {
        preempted += job->state == JOB_PREEMPTED;
    }
    ck_assert_int_eq(preempted, MAX(fewest, 0));
    ck_assert_int_eq(rig_job(rig, urgent)->state, fewest < 0 ? JOB_PENDING : JOB_RUNNING);
}
