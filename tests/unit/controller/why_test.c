#include <inttypes.h>

#include "tests/unit/controller/dice.h"
#include "tests/unit/controller/rig.h"

#define PARTITION "PartitionName=main Nodes=ALL Default=YES MaxTime=600\n"
#define TWO_NODES "Licenses=tool:3\nNodeName=n[1-2] CPUs=4 RealMemory=8000\n" PARTITION

// The rig's clock starts at 08:00 UTC.
static explanation_t ask_why(rig_t *rig, int64_t job_id) {
    AUTO_FREE char *job = text_format("%" PRId64, job_id);
    explanation_t explanation = {0};
    rig_do(rig, &verb_job_why, &(question_t){job, "+0000"}, &explanation);
    return explanation;
}

static char *why(rig_t *rig, int64_t job_id) {
    AUTO_RECORD(explanation) explanation = ask_why(rig, job_id);
    return texts_join(explanation.sentences, " ");
}

TEST(job_that_lacks_gpus_is_told_who_has_them) {
    AUTO_RIG *rig = rig_new("GresTypes=gpu\nNodeName=gpu[1-2] CPUs=8 Gres=gpu:4\nDownNodes=gpu2 State=DRAIN "
                            "Reason=\"bad fan\"\n" PARTITION);
    SUBMIT(rig, .gres_per_job = "gpu:3", .time_limit_minutes = 380);
    assert_owned_text(
        why(rig, SUBMIT(rig, .gres_per_job = "gpu:4", .min_nodes = 1, .max_nodes = 1)),
        "Job 2 needs 4 GPUs on one node. gpu1 has 1 free (job 1 holds 3 until 14:20); gpu2 is drained: bad fan. "
        "Expected start 14:20. With --gpus=1 it would start now.");
}

TEST(job_behind_another_is_told_how_short_it_would_have_to_be) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    SUBMIT(rig, .exclusive = true, .time_limit_minutes = 60);
    SUBMIT(rig, .min_nodes = 2, .exclusive = true, .time_limit_minutes = 30);
    AUTO_FREE char *text = why(rig, SUBMIT(rig, .time_limit_minutes = 120));
    assert_contains(text,
                    "Job 3 needs 1 CPU on one node. n2 has room. One job goes before it: job 2, planned for 09:00.");
    assert_contains(text, "Expected start 09:30. With --time=01:00:00 it would start now.");
}

TEST(rules_are_named_with_their_numbers) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    SUBMIT(rig, .licenses = "tool:2", .time_limit_minutes = 60);
    assert_owned_text(why(rig, SUBMIT(rig, .licenses = "tool:2")),
                      "Job 2 needs 2 licenses of tool, and 1 of the 3 are free: job 1 holds 2 until 09:00.");
    assert_owned_text(why(rig, SUBMIT(rig, .dependency = "afterok:1")), "Job 3 waits for job 1 to succeed.");
    assert_owned_text(
        why(rig, SUBMIT(rig, .time_limit_minutes = 601)),
        "Job 4 cannot start as things stand. Its time limit is 10:01:00, and partition main allows 10:00:00.");
}

TEST(ended_job_is_explained_even_after_it_has_left_the_queue) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    int64_t failed = SUBMIT(rig, .tasks = 1);
    int64_t slow = SUBMIT(rig, .time_limit_minutes = 5);
    rig_finish(rig, failed, 3);
    rig_advance(rig, 5 * MS_PER_MINUTE);
    rig_obey(rig);
    assert_owned_text(why(rig, slow),
                      "Job 2 reached its time limit of 00:05:00. It ran for 00:05:00 on n1, until 08:05.");
    rig_advance(rig, 60 * MS_PER_MINUTE);
    assert_owned_text(why(rig, failed), "Job 1 failed with exit code 3. It ran for 00:00:00 on n1, until 08:00.");
}

TEST(private_jobs_are_not_named) {
    AUTO_RIG *rig = rig_new("PrivateData=jobs\nNodeName=n1 CPUs=4\n" PARTITION);
    SUBMIT(rig, .tasks = 4);
    rig_become(rig, 1);
    AUTO_RECORD(explanation) explanation = ask_why(rig, SUBMIT(rig, .tasks = 1));
    assert_contains(explanation.sentences[1], "another user's job holds 4");
    ck_assert(!explanation.blocking_jobs);
    ck_assert(!rig_ask(rig, &verb_job_why, &(question_t){.job = "1"}, NULL));
}

static job_request_t any_request(dice_t *dice) {
    static char *const gpus[] = {NULL, NULL, "gpu:1", "gpu:2", "gpu:4"};
    job_request_t request = {.partition = one_in(dice, 4) ? "side" : "main"};
    request.min_nodes = request.max_nodes = one_in(dice, 2) ? 0 : roll(dice, 1, 3);
    request.tasks = one_in(dice, 2) ? 0 : MAX(request.min_nodes, roll(dice, 1, 8));
    request.cpus_per_task = roll(dice, 1, 3);
    request.memory_mb = 1000 * roll(dice, 0, 6);
    request.time_limit_minutes = 10 * roll(dice, 1, 12);
    request.time_min_minutes = one_in(dice, 8) ? 5 : 0;
    request.exclusive = one_in(dice, 6);
    request.required_nodes = one_in(dice, 8) ? "n2" : NULL;
    char **gres = one_in(dice, 2) ? &request.gres_per_job : &request.gres_per_node;
    *gres = gpus[roll(dice, 0, COUNT_OF(gpus) - 1)];
    return request;
}

// Each suggestion is tried in a cluster of its own, since trying it changes the cluster.
static rig_t *busy_cluster(int seed) {
    static const char *const policies[] = {"", "", "SchedulerType=sched/builtin",
                                           "SchedulerParameters=bf_max_job_test=2",
                                           "PreemptType=preempt/partition_prio PreemptMode=SUSPEND"};
    dice_t dice = dice_new(seed);
    AUTO_FREE char *conf = text_format("%s\nGresTypes=gpu\nNodeName=n[1-2] CPUs=8 RealMemory=8000 Gres=gpu:4\n"
                                       "NodeName=n[3-4] CPUs=%" PRId64 " RealMemory=6000\n" PARTITION
                                       "PartitionName=side Nodes=n[2-3] PriorityTier=2\n",
                                       policies[seed % COUNT_OF(policies)], roll(&dice, 2, 8));
    rig_t *rig = rig_new(conf);
    for (int64_t count = roll(&dice, 4, 12); count > 0; count--) {
        rig_try_submit(rig, (submission_t){.request = any_request(&dice)});
        rig_advance(rig, MS_PER_S);
    }
    return rig;
}

TEST_EACH(every_suggestion_starts_when_it_is_submitted, 5) {
    int64_t tried = 0;
    for (int seed = _i; seed < 5 * SEEDS; seed += 5) {
        AUTO_RIG *rig = busy_cluster(seed);
        for (int64_t id = 1; id <= rig->stored.last_job_id; id++) {
            AUTO_RECORD(explanation) explanation = ask_why(rig, id);
            EACH(suggestion, explanation.suggestions) {
                AUTO_RIG *twin = busy_cluster(seed);
                ck_assert(rig_act(twin, &verb_job_cancel, id));
                int64_t smaller = rig_submit(twin, (submission_t){.request = suggestion->request});
                ck_assert_msg(rig_job(twin, smaller)->state == JOB_RUNNING, "seed %d: %s", seed,
                              texts_join(explanation.sentences, " "));
                tried++;
            }
        }
    }
    ck_assert_int_gt(tried, 0);
}
