#include "tests/unit/controller/rig.h"

#define TWO_NODES "NodeName=n[1-2] CPUs=4\nPartitionName=main Nodes=ALL Default=YES\n"

// For the user u1, from and until so many minutes from now.
static bool reserve(rig_t *rig, const char *name, const char *nodes, int64_t from, int64_t until, const char *flags) {
    AUTO_TEXTS char **users = text_split("u1", ",");
    AUTO_TEXTS char **words = text_split(flags, ",");
    reservation_t record = {
        .name = (char *)name, .nodes = (char *)nodes, .node_count = !nodes, .users = users, .flags = words};
    record.start_time_ms = rig->now_ms + from * MS_PER_MINUTE;
    record.end_time_ms = rig->now_ms + until * MS_PER_MINUTE;
    return rig_ask(rig, &verb_reservation_create, &record, NULL);
}

TEST(job_waits_for_its_reservation_and_is_stopped_at_its_end) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    ck_assert(reserve(rig, "course", "n2", 10, 20, NULL));
    rig_become(rig, 1);
    int64_t first = SUBMIT(rig, .reservation = "course", .exclusive = true);
    int64_t second = SUBMIT(rig, .reservation = "course");
    rig_restart(rig);
    assert_status(rig, first, "PENDING Reservation");
    rig_advance(rig, 10 * MS_PER_MINUTE);
    assert_status(rig, first, "RUNNING n2");
    assert_status(rig, second, "PENDING Resources");
    rig_advance(rig, 10 * MS_PER_MINUTE);
    rig_obey(rig);
    assert_status(rig, first, "TIMEOUT n2");
    assert_status(rig, second, "PENDING ReservationDeleted");
    ck_assert_int_eq(arrlen(rig->stored.reservations), 0);
}

TEST(job_that_would_overlap_maintenance_starts_after_it) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    ck_assert(reserve(rig, "upgrade", "ALL", 60, 120, "MAINT"));
    int64_t job = SUBMIT(rig, .time_limit_minutes = 61);
    assert_status(rig, job, "PENDING ReqNodeNotAvail, Reserved for maintenance");
    assert_status(rig, SUBMIT(rig, .time_limit_minutes = 60), "RUNNING n1");
    ck_assert_int_eq(
        rig_job(rig, SUBMIT(rig, .time_limit_minutes = 600, .time_min_minutes = 5))->request.time_limit_minutes, 60);
    AUTO_RECORD(job_row) row = rig_row(rig, job);
    ck_assert_int_eq(row.start_time_ms, rig->now_ms + 120 * MS_PER_MINUTE);
    rig_advance(rig, 120 * MS_PER_MINUTE);
    ck_assert_int_eq(rig_job(rig, job)->start_time_ms, row.start_time_ms);
}

TEST(job_behind_a_standing_reservation_holds_nobody_up) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    ck_assert(reserve(rig, "theirs", "n2", 0, 30 * 24 * 60, NULL));
    assert_status(rig, SUBMIT(rig, .min_nodes = 2), "PENDING ReqNodeNotAvail, May be reserved for other job");
    assert_status(rig, SUBMIT(rig, .tasks = 1), "RUNNING n1");
}

TEST(daily_reservation_comes_again) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    ck_assert(reserve(rig, "mornings", "ALL", 0, 60, "DAILY"));
    rig_advance(rig, 60 * MS_PER_MINUTE);
    ck_assert_int_eq(rig->stored.reservations[0].start_time_ms, rig->now_ms + 23LL * 60 * MS_PER_MINUTE);
    assert_status(rig, SUBMIT(rig, .time_limit_minutes = 23 * 60), "RUNNING n1");
    ck_assert_int_eq(rig_job(rig, SUBMIT(rig, .time_limit_minutes = 23 * 60 + 1))->state, JOB_PENDING);
}

TEST(reservation_avoids_running_jobs_and_other_reservations) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    SUBMIT(rig, .time_limit_minutes = 30);
    ck_assert(!reserve(rig, "a", "n1", 29, 60, NULL));
    ck_assert_int_eq(rig->problem.code, PROBLEM_NODES_BUSY);
    ck_assert(reserve(rig, "a", NULL, 0, 60, NULL));
    ck_assert_str_eq(rig->stored.reservations[0].nodes, "n2");
    ck_assert(!reserve(rig, "b", "n2", 59, 90, NULL));
    ck_assert_int_eq(rig->problem.code, PROBLEM_RESERVATION_OVERLAP);
    ck_assert(reserve(rig, "b", "ALL", 0, 90, "overlap,ignore_jobs"));
}

TEST(magnetic_reservation_draws_only_its_own_users) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    ck_assert(reserve(rig, "team", "n1", 0, 60, "MAGNETIC"));
    assert_status(rig, SUBMIT(rig, .time_limit_minutes = 5), "RUNNING n2");
    ck_assert(!rig_try_submit(rig, (submission_t){.request.reservation = "team"}));
    ck_assert_int_eq(rig->problem.code, PROBLEM_RESERVATION_ACCESS);
    rig_become(rig, 1);
    ck_assert_str_eq(rig_job(rig, SUBMIT(rig, .time_limit_minutes = 5))->reservation, "team");
}
