#include "controller/sched/choice.h"

#include "common/notation/hostlist.h"

bool capacity_covers(const sizing_t *sizing, const part_t *capacity) {
    for (int which = 0; which < sizing->size; which++) {
        if (capacity->of[which] < sizing->total.of[which]) {
            return false;
        }
    }
    return true;
}

void capacity_add(const sizing_t *sizing, part_t *sum, const part_t *capacity) {
    for (int which = 0; which < sizing->size; which++) {
        sum->of[which] += capacity->of[which];
    }
}

static int compare_preferences(const void *a, const void *b) {
    const offer_t *first = a;
    const offer_t *second = b;
    int order = COMPARE(first->node->record.weight, second->node->record.weight);
    order = order ? order : COMPARE(first->preference, second->preference);
    return order ? order : COMPARE(first->index, second->index);
}

static int compare_worths(const void *a, const void *b) {
    int order = COMPARE(((const offer_t *)b)->worth, ((const offer_t *)a)->worth);
    return order ? order : compare_preferences(a, b);
}

static int compare_positions(const void *a, const void *b) {
    return COMPARE(((const offer_t *)a)->node->position, ((const offer_t *)b)->node->position);
}

static int compare_names(const void *a, const void *b) {
    return hostlist_compare_names(node_name(((const offer_t *)a)->node), node_name(((const offer_t *)b)->node));
}

static void swap_offers(offer_t *a, offer_t *b) {
    offer_t kept = *a;
    *a = *b;
    *b = kept;
}

static ptrdiff_t count_required(const offer_t *offers) {
    ptrdiff_t count = 0;
    while (count < arrlen(offers) && offers[count].required) {
        count++;
    }
    return count;
}

static int64_t count_terms_met(const constraint_t *constraint, const offer_t *offer) {
    int64_t count = 0;
    EACH(term, constraint->counted) {
        count += term_is_met(constraint, term, offer->node->record.active_features);
    }
    return count;
}

// Moves the first offers that meet the term up behind the `*fixed` ones. Those that another term could use come last.
static bool fix_counted(const constraint_t *constraint, const term_t *term, offer_t *offers, ptrdiff_t *fixed) {
    int64_t missing = term->count;
    for (ptrdiff_t index = count_required(offers) - 1; index >= 0; index--) {
        missing -= term_is_met(constraint, term, offers[index].node->record.active_features);
    }
    for (int last_resort = false; last_resort <= true; last_resort++) {
        for (ptrdiff_t index = *fixed; index < arrlen(offers) && missing > 0; index++) {
            if (term_is_met(constraint, term, offers[index].node->record.active_features) &&
                (last_resort || count_terms_met(constraint, &offers[index]) == 1)) {
                swap_offers(&offers[index], &offers[(*fixed)++]);
                missing--;
            }
        }
    }
    return missing <= 0;
}

// With the offers in that order, how many of the first are needed, which is at least `count`; 0 if too many are.
static ptrdiff_t count_needed(const sizing_t *sizing, const constraint_t *constraint, offer_t *offers,
                              int (*compare)(const void *, const void *), ptrdiff_t count) {
    ptrdiff_t offered = arrlen(offers);
    ptrdiff_t fixed = count_required(offers);
    qsort(offers + fixed, offered - fixed, sizeof *offers, compare);
    EACH(term, constraint->counted) {
        if (!fix_counted(constraint, term, offers, &fixed)) {
            return 0;
        }
        qsort(offers + fixed, offered - fixed, sizeof *offers, compare);
    }
    part_t sum = {0};
    for (ptrdiff_t taken = 1; taken <= MIN(offered, sizing->demand->max_nodes); taken++) {
        capacity_add(sizing, &sum, &offers[taken - 1].capacity);
        if (taken >= MAX(count, fixed) && capacity_covers(sizing, &sum)) {
            return taken;
        }
    }
    return 0;
}

// By the fraction of the demand that each could take: of one of its numbers, or of all if `which` is past them.
static void appraise(const sizing_t *sizing, offer_t *offers, int which) {
    EACH(offer, offers) {
        offer->worth = 0;
        for (int index = 0; index < sizing->size; index++) {
            double fraction = (double)offer->capacity.of[index] / (double)MAX(1, sizing->total.of[index]);
            offer->worth += which == sizing->size || which == index ? fraction : fraction / (2.0 * MAX_TASKS);
        }
    }
}

// The fewest nodes that will do: the preferred ones if so many of them will, else the roomiest.
static ptrdiff_t choose_fewest(const sizing_t *sizing, const constraint_t *constraint, offer_t *offers) {
    const demand_t *demand = sizing->demand;
    ptrdiff_t least = demand->spread ? MIN(arrlen(offers), demand->max_nodes) : demand->min_nodes;
    for (int which = sizing->size; which >= (sizing->size > 1 ? 0 : 1); which--) {
        appraise(sizing, offers, which);
        ptrdiff_t count = count_needed(sizing, constraint, offers, compare_worths, least);
        if (count) {
            bool preferred_will_do = count_needed(sizing, constraint, offers, compare_preferences, count) == count;
            return preferred_will_do ? count : count_needed(sizing, constraint, offers, compare_worths, count);
        }
    }
    return 0;
}

// The first run of neighbours that will do, with as few of them as will; or, for a range, the longest.
static ptrdiff_t choose_neighbours(const sizing_t *sizing, offer_t *offers) {
    const demand_t *demand = sizing->demand;
    ptrdiff_t required_count = count_required(offers);
    array_sort(offers, compare_positions);
    ptrdiff_t best_first = 0;
    ptrdiff_t best_count = 0;
    ptrdiff_t required_in_run = 0;
    part_t sum = {0};
    for (ptrdiff_t first = 0, end = 0; first < arrlen(offers) && (demand->spread || !best_count); first++) {
        bool enough =
            end - first >= demand->min_nodes && required_in_run == required_count && capacity_covers(sizing, &sum);
        while ((demand->spread || !enough) && end < arrlen(offers) && end - first < demand->max_nodes &&
               offers[end].node->position - offers[first].node->position == end - first) {
            required_in_run += offers[end].required;
            capacity_add(sizing, &sum, &offers[end++].capacity);
            enough =
                end - first >= demand->min_nodes && required_in_run == required_count && capacity_covers(sizing, &sum);
        }
        if (enough && end - first > best_count) {
            best_first = first;
            best_count = end - first;
        }
        required_in_run -= offers[first].required;
        for (int which = 0; which < sizing->size; which++) {
            sum.of[which] -= offers[first].capacity.of[which];
        }
    }
    for (ptrdiff_t index = 0; index < best_count; index++) {
        swap_offers(&offers[index], &offers[best_first + index]);
    }
    return best_count;
}

ptrdiff_t choose_offers(const sizing_t *sizing, const constraint_t *constraint, offer_t *offers) {
    if (!offers || arrlen(offers) < sizing->demand->min_nodes) {
        return 0;
    }
    return sizing->demand->contiguous ? choose_neighbours(sizing, offers) : choose_fewest(sizing, constraint, offers);
}

// The lowest level to which the offers must be filled to take `total` of one number.
static int64_t even_level(const offer_t *offers, ptrdiff_t count, int which, int64_t total, int64_t step) {
    int64_t low = 1;
    for (int64_t high = howmany(total, step); low < high;) {
        int64_t middle = (low + high) / 2;
        int64_t sum = 0;
        for (ptrdiff_t index = 0; index < count; index++) {
            sum += MIN(offers[index].capacity.of[which], middle * step);
        }
        if (sum < total) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low * step;
}

// The tasks that cost a node no more than its first does, as they run on the other threads of the same core.
static int64_t tasks_on_first_core(const demand_t *demand, const offer_t *offer) {
    bool any_thread = !demand->threads_per_core && !demand->tasks_per_core && !demand->tasks_per_gpu;
    return any_thread ? offer->node->ledger.shape.core_size / demand->cpus_per_task : 0;
}

// Each node gets a floor, and then what fills its first core. The rest goes to the first that can take it, up to a
// ceiling.
static void divide(const sizing_t *sizing, offer_t *offers, ptrdiff_t count, int which) {
    int64_t rest = sizing->total.of[which];
    int64_t floor = sizing->least.of[which];
    int64_t ceiling = sizing->most.of[which];
    if (rest && (sizing->demand->even || (sizing->demand->overcommit && which == PART_TASKS))) {
        int64_t step = floor;
        ceiling = even_level(offers, count, which, rest, step);
        floor = MAX(floor, ceiling - step);
    }
    enum { TO_FLOOR, TO_FIRST_CORE, TO_CEILING };
    AUTO_FREE int64_t *parts = memory_allocate(count * sizeof *parts);
    for (int round = TO_FLOOR; round <= TO_CEILING; round++) {
        for (ptrdiff_t index = 0; index < count; index++) {
            int64_t on_core = which == PART_TASKS ? tasks_on_first_core(sizing->demand, &offers[index]) : 0;
            const int64_t levels[] = {floor, MIN(on_core, ceiling), ceiling};
            int64_t more = MIN(levels[round], offers[index].capacity.of[which]) - parts[index];
            more = round == TO_FLOOR ? more : MAX(0, MIN(more, rest));
            parts[index] += more;
            rest -= more;
        }
    }
    for (ptrdiff_t index = 0; index < count; index++) {
        offers[index].capacity.of[which] = parts[index];
    }
}

void divide_demand(const sizing_t *sizing, offer_t *offers, ptrdiff_t count) {
    qsort(offers, count, sizeof *offers, compare_names);
    for (int which = 0; which < sizing->size; which++) {
        divide(sizing, offers, count, which);
    }
}
