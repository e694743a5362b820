#include "controller/sched/preemption.h"

// The search for a smaller choice grows fast, so it is given up after this many looks at a node.
enum { SEARCH_EFFORT = 200000 };

static void take_only_spent(victims_t *victims) {
    EACH_VICTIM(victim, victims) {
        victim->taken = victim->spent;
    }
}

static ptrdiff_t count_costly(const victims_t *victims) {
    ptrdiff_t count = 0;
    EACH_VICTIM(victim, victims) {
        count += victim->taken && !victim->spent;
    }
    return count;
}

// How dear it is to clear the node: by the number of its victims, and then by the dearest of them.
static choice_t price_node(const victims_t *victims, node_entry_t *node, ptrdiff_t index) {
    choice_t choice = {.node = node, .index = index};
    EACH(claim, node->ledger.claims) {
        const victim_t *victim = victims_get(victims, claim->job->id);
        if (victim && !victim->spent) {
            choice.keys[0]++;
            choice.keys[1] = MAX(choice.keys[1], victim - victims->by_id);
        }
    }
    return choice;
}

static portion_t *place_on_cheapest(const outlook_t *outlook) {
    const candidates_t *candidates = outlook->bid->candidates;
    AUTO_ARRAY choice_t *choices = NULL;
    EACH(node, candidates->nodes) {
        arrput(choices, price_node(outlook->victims, *node, node - candidates->nodes));
    }
    return outlook_place_among(outlook, choices);
}

// Takes the victims on the portions' nodes, and then spares each that can be spared there, the dearest first.
static void clear_nodes(const outlook_t *outlook, const portion_t *portions, victims_t *victims) {
    AUTO_ARRAY choice_t *choices = NULL;
    take_only_spent(victims);
    EACH(node, outlook->bid->candidates->nodes) {
        if (portions_include(portions, *node)) {
            arrput(choices, ((choice_t){.node = *node, .index = node - outlook->bid->candidates->nodes}));
        }
    }
    EACH(portion, portions) {
        EACH(claim, portion->node->ledger.claims) {
            victim_t *victim = victims_get(victims, claim->job->id);
            if (victim) {
                victim->taken = true;
            }
        }
    }
    for (ptrdiff_t index = hmlen(victims->by_id) - 1; index >= 0; index--) {
        victim_t *victim = &victims->by_id[index];
        if (victim->taken && !victim->spent) {
            victim->taken = false;
            AUTO_ARRAY portion_t *without = outlook_place_among(outlook, choices);
            victim->taken = !without;
        }
    }
}

// Steps an ascending choice of indices below `total` to the next. Those that keep the last index low come first.
static bool next_combination(ptrdiff_t *indices, ptrdiff_t first, ptrdiff_t total) {
    ptrdiff_t count = arrlen(indices);
    for (ptrdiff_t at = 0; at < count; at++) {
        if (++indices[at] < (at + 1 < count ? indices[at + 1] : total)) {
            return true;
        }
        indices[at] = first + at;
    }
    return false;
}

// Tries every choice of `count` victims that are not spent, and leaves the first that makes room taken.
static bool find_choice(const outlook_t *outlook, victims_t *victims, ptrdiff_t count, int64_t effort_limit) {
    ptrdiff_t first = 0;
    while (victims->by_id[first].spent) {
        first++;
    }
    AUTO_ARRAY ptrdiff_t *indices = NULL;
    for (ptrdiff_t at = 0; at < count; at++) {
        arrput(indices, first + at);
    }
    do {
        take_only_spent(victims);
        EACH(index, indices) {
            victims->by_id[*index].taken = true;
        }
        if (outlook_has_room(outlook)) {
            return true;
        }
    } while (outlook->timeline->effort < effort_limit && next_combination(indices, first, hmlen(victims->by_id)));
    return false;
}

// A job that is on its way out is waited for only if its room is needed.
static void spare_needless_spent(const outlook_t *outlook, victims_t *victims) {
    EACH_VICTIM(victim, victims) {
        if (victim->spent && victim->mode != PREEMPT_SUSPEND) {
            victim->taken = false;
            victim->taken = !outlook_has_room(outlook);
        }
    }
}

static int64_t longest_notice_ms(const cluster_t *cluster, const victims_t *victims) {
    int64_t longest_s = 0;
    EACH_VICTIM(victim, victims) {
        if (!victim->spent && victim->mode != PREEMPT_SUSPEND) {
            longest_s = MAX(longest_s, victim->grace_s + cluster->conf.settings.node.kill_wait_s);
        }
    }
    return longest_s * MS_PER_S;
}

static bool choose_costly(const outlook_t *outlook, victims_t *victims) {
    EACH_VICTIM(victim, victims) {
        victim->taken = true;
    }
    AUTO_ARRAY portion_t *portions = place_on_cheapest(outlook);
    if (!portions) {
        return false;
    }
    clear_nodes(outlook, portions, victims);
    ptrdiff_t enough = count_costly(victims);
    int64_t effort_limit = outlook->timeline->effort + SEARCH_EFFORT;
    for (ptrdiff_t count = 1; count <= enough && outlook->timeline->effort < effort_limit; count++) {
        if (find_choice(outlook, victims, count, effort_limit)) {
            return true;
        }
    }
    clear_nodes(outlook, portions, victims);
    return true;
}

bool preemption_choose(outlook_t outlook, victims_t *victims) {
    outlook.victims = victims;
    outlook.at_once = false;
    take_only_spent(victims);
    if (!outlook_has_room(&outlook)) {
        // The room must last for a start that is as late as the victims can make it.
        outlook.span.until_ms += longest_notice_ms(outlook.timeline->cluster, victims);
        if (!choose_costly(&outlook, victims)) {
            return false;
        }
    }
    spare_needless_spent(&outlook, victims);
    return true;
}
