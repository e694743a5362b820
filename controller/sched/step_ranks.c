#include "controller/sched/step_ranks.h"

// One to each node, and then in rounds that bring each up to a multiple of `hand`.
static int64_t *count_tasks(const step_part_t *parts, int64_t count, int64_t hand) {
    int64_t *counts = NULL;
    for (ptrdiff_t index = 0; index < arrlen(parts); index++) {
        arrput(counts, 1);
    }
    int64_t left = count - arrlen(parts);
    for (int64_t level = hand; left > 0; level += hand) {
        for (ptrdiff_t index = 0; index < arrlen(counts); index++) {
            int64_t more = MIN(MIN(level, parts[index].share.tasks) - counts[index], left);
            counts[index] += more;
            left -= more;
        }
    }
    return counts;
}

static void deal_in_turn(step_part_t *parts, int64_t count, int64_t hand) {
    for (int64_t rank = 0; rank < count;) {
        EACH(part, parts) {
            for (int64_t dealt = 0; dealt < hand && arrlen(part->ranks) < part->share.tasks; dealt++) {
                arrput(part->ranks, rank++);
            }
        }
    }
}

static void deal_as_listed(step_part_t *parts, char *const *task_nodes) {
    struct {
        char *key;
        step_part_t *value;
    } *by_node = NULL;
    EACH(part, parts) {
        shput(by_node, part->share.node, part);
    }
    EACH(node, task_nodes) {
        step_part_t *part = shget(by_node, *node);
        arrput(part->ranks, node - task_nodes);
        part->share.tasks = arrlen(part->ranks);
    }
    shfree(by_node);
}

void ranks_deal(step_part_t *parts, int64_t count, const step_wishes_t *wishes) {
    if (wishes->distribution == DISTRIBUTE_ARBITRARY) {
        deal_as_listed(parts, wishes->task_nodes);
        return;
    }
    int64_t hand = wishes->distribution == DISTRIBUTE_PLANE ? wishes->plane_size : 1;
    AUTO_ARRAY int64_t *counts = count_tasks(parts, count, wishes->pack ? count : hand);
    EACH(part, parts) {
        part->share.tasks = counts[part - parts];
    }
    deal_in_turn(parts, count, wishes->distribution == DISTRIBUTE_BLOCK ? count : hand);
}
