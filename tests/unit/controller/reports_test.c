// How agents' reports are answered, and what their silence comes to.

#include "tests/unit/controller/rig.h"

static rig_t *rig_with_nodes(int count, int timeout_s) {
    AUTO_FREE char *conf =
        text_format("SlurmdTimeout=%d\nNodeName=n[1-%d]\nPartitionName=p Nodes=ALL Default=YES", timeout_s, count);
    return rig_new(conf);
}

static int64_t pause_granted_s(rig_t *rig, const char *node) {
    rig_report(rig, node, (report_t){.periodic = true});
    return rig->last_order.pause_s;
}

static void be_silent(rig_t *rig, int64_t seconds) {
    while (seconds--) {
        core_tick(rig->core, rig->now_ms += MS_PER_S);
    }
}

static const struct {
    int nodes;
    int timeout_s;
    int64_t first_s;
    int64_t second_s;
} pauses[] = {{15, 300, 1, 1}, {160, 300, 10, 9}, {160, 40, 4, 3},
              {160, 9, 1, 1},  {500, 0, 30, 29},  {500, 900, 30, 29}};

TEST_EACH(pause_grows_with_the_cluster_and_stays_well_within_the_timeout, COUNT_OF(pauses)) {
    AUTO_RIG *rig = rig_with_nodes(pauses[_i].nodes, pauses[_i].timeout_s);
    ck_assert_int_eq(pause_granted_s(rig, "n1"), pauses[_i].first_s);
    ck_assert_int_eq(pause_granted_s(rig, "n2"), pauses[_i].second_s);
}

TEST(silence_counts_against_new_work_from_the_pauses_end_and_against_old_from_its_start) {
    AUTO_RIG *rig = rig_with_nodes(160, 100);
    const node_entry_t *node = rig->core->cluster->nodes.all[0];
    int64_t patience_s = pause_granted_s(rig, "n1") + NOT_RESPONDING_AFTER_S;
    be_silent(rig, patience_s - 1);
    ck_assert(node_takes_work(node));
    be_silent(rig, 1);
    ck_assert(!node_takes_work(node));
    be_silent(rig, 100 - patience_s);
    ck_assert(!node->record.down);
    be_silent(rig, 1);
    ck_assert(node->record.down);
}

TEST(result_is_confirmed_by_the_nodes_next_launch_or_else_by_an_order_of_its_own) {
    AUTO_RIG *rig = rig_with_nodes(1, 300);
    int64_t first = SUBMIT(rig, .tasks = 1);
    int64_t second = SUBMIT(rig, .tasks = 1);
    int64_t number = rig->last_order.number;
    rig_finish(rig, first, 0);
    ck_assert_int_eq(rig->last_order.kind, ORDER_LAUNCH);
    ck_assert_int_eq(rig->last_order.number, number + 1);
    ck_assert_int_eq(arrlen(rig->last_order.forget), 1);
    ck_assert_int_eq(rig->last_order.forget[0].job_id, first);
    rig_finish(rig, second, 0);
    ck_assert_int_eq(rig->last_order.kind, ORDER_FORGET);
    ck_assert_int_eq(arrlen(rig->last_order.forget), 1);
    ck_assert_int_eq(rig->last_order.forget[0].job_id, second);
}
