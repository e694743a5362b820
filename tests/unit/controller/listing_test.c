#include "tests/unit/controller/rig.h"

enum { JOB_COUNT = 2500 }; // several slices

// The rig's checks after each input would take too long with so many jobs.
static void tell(rig_t *rig, const verb_t *verb, const void *request) {
    AUTO(bytes_free) bytes_t body = record_pack(verb->request(), request);
    AUTO(answer_clear) answer_t answer = core_request(rig->core, rig->now_ms, &rig->sender, verb, body);
    ck_assert(!problem_is_set(&answer.problem));
}

static void submit_many(rig_t *rig, int count) {
    for (int index = 0; index < count; index++) {
        tell(rig, &verb_job_submit, &(submission_t){.request.work_dir = "/", .script = {"#!/bin/sh", 9}});
    }
}

static rig_t *long_queue(void) {
    rig_t *rig = rig_new("NodeName=n1 CPUs=1\nPartitionName=main Nodes=ALL Default=YES State=DOWN\n");
    submit_many(rig, JOB_COUNT);
    return rig;
}

static answer_t begin(rig_t *rig, const verb_t *verb) {
    answer_t answer = core_request(rig->core, rig->now_ms, &rig->sender, verb, EMPTY_BODY);
    ck_assert(answer.unfinished && !answer.pages);
    return answer;
}

static void finish(rig_t *rig, answer_t *answer, const record_type_t *type, void *reply) {
    while (answer->unfinished) {
        core_continue(rig->core, rig->now_ms, &rig->sender, answer);
    }
    EACH(page, answer->pages) {
        AUTO_FREE char *error = NULL;
        ck_assert_msg(record_unpack(type, *page, reply, &error), "%s", error);
    }
}

static job_listing_t finish_listing(rig_t *rig, answer_t *answer) {
    job_listing_t listing = {0};
    finish(rig, answer, job_listing_type(), &listing);
    return listing;
}

TEST(long_listing_shows_the_queue_as_it_is_at_its_end) {
    AUTO_RIG *rig = long_queue();
    AUTO(answer_clear) answer_t answer = begin(rig, &verb_job_list);
    ck_assert(rig_act(rig, &verb_job_cancel, 1));
    ck_assert(rig_act(rig, &verb_job_hold, 2));
    ck_assert(rig_act(rig, &verb_job_cancel, JOB_COUNT));
    submit_many(rig, 1);
    AUTO_RECORD(job_listing) listing = finish_listing(rig, &answer);
    ck_assert_int_eq(arrlen(listing.rows), JOB_COUNT - 1);
    ck_assert_int_eq(listing.rows[0].job.id, 2);
    ck_assert_int_eq(listing.rows[0].priority, 0);
    ck_assert_int_eq(listing.rows[JOB_COUNT - 3].job.id, JOB_COUNT - 1);
    ck_assert_int_eq(arrlast(listing.rows).job.id, JOB_COUNT + 1);
}

TEST(long_listing_starts_again_when_too_much_has_changed) {
    AUTO_RIG *rig = long_queue();
    AUTO(answer_clear) answer_t answer = begin(rig, &verb_job_list);
    ck_assert(rig_act(rig, &verb_job_cancel, 1));
    job_table_t *jobs = &rig->core->cluster->jobs;
    for (int count = 0; count < CHANGES_REMEMBERED; count++) {
        job_table_reindex(jobs, job_table_find(jobs, JOB_COUNT));
    }
    AUTO_RECORD(job_listing) listing = finish_listing(rig, &answer);
    ck_assert_int_eq(arrlen(listing.rows), JOB_COUNT - 1);
    ck_assert_int_eq(listing.rows[0].job.id, 2);
}

TEST(listing_leaves_waiting_jobs_folded) {
    AUTO_RIG *rig = long_queue();
    core_tick(rig->core, rig->now_ms);
    AUTO(answer_clear) answer_t answer = begin(rig, &verb_job_list);
    AUTO_RECORD(job_listing) listing = finish_listing(rig, &answer);
    ck_assert_int_eq(arrlen(listing.rows), JOB_COUNT);
    EACH_JOB(job, &rig->core->cluster->jobs) {
        ck_assert_ptr_null(job->unfolded);
    }
}

TEST(long_snapshot_shows_each_record_as_the_event_that_it_names_left_it) {
    AUTO_RIG *rig = long_queue();
    AUTO(answer_clear) answer_t answer = begin(rig, &verb_event_snapshot);
    ck_assert(rig_act(rig, &verb_job_hold, 1));
    int64_t sequence = arrlen(rig->topics);
    while (!answer.unfinished->pages) {
        core_continue(rig->core, rig->now_ms, &rig->sender, &answer);
    }
    ck_assert(rig_act(rig, &verb_job_hold, JOB_COUNT));
    AUTO_RECORD(snapshot_reply) snapshot = {0};
    finish(rig, &answer, snapshot_reply_type(), &snapshot);
    ck_assert_int_eq(arrlen(snapshot.events), 2 + JOB_COUNT + 1);
    ck_assert_str_eq(snapshot.events[0].header.topic, "node.snapshot");
    ck_assert_str_eq(snapshot.events[1].header.topic, "partition.snapshot");
    ck_assert_str_eq(arrlast(snapshot.events).header.topic, SNAPSHOT_END_TOPIC);
    for (int64_t id = 1; id <= JOB_COUNT; id++) {
        const event_t *event = &snapshot.events[1 + id];
        AUTO_RECORD(job) job = {0};
        AUTO_FREE char *error = NULL;
        ck_assert(record_unpack(job_type(), event->body, &job, &error) && event->header.sequence == sequence);
        ck_assert(job.id == id && (job.hold != HOLD_NONE) == (id == 1));
    }
}
