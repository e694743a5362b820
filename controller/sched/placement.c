#include "controller/sched/placement.h"

#include "controller/sched/choice.h"
#include "controller/sched/sifter.h"

// One try at placing a demand.
typedef struct {
    sizing_t sizing;
    const candidates_t *candidates;
    view_t view;
    bool preferred_only;       // by --prefer
    const term_t *alternative; // of the constraint, or NULL
} search_t;

static bool make_offer(const search_t *search, ptrdiff_t index, offer_t *offer) {
    const candidates_t *candidates = search->candidates;
    node_entry_t *node = candidates->nodes[index];
    char *const *features = node->record.active_features;
    if ((search->preferred_only && !constraint_is_met(&candidates->preference, features)) ||
        (search->alternative && !term_is_met(&candidates->constraint, search->alternative, features))) {
        return false;
    }
    room_t room = search->view.room_on(node, candidates->partition, search->view.context);
    if (!fit_capacity(&(fit_t){&search->sizing, node, &room}, &offer->capacity)) {
        return false;
    }
    offer->node = node;
    offer->index = index;
    offer->required = index < candidates->required_count;
    offer->preference = search->sizing.may_join ? -room.seats : search->sizing.demand->least_loaded ? -room.cpus : 0;
    return true;
}

// Whether any of the first offers that cover the demand are as good as any that may follow.
static bool takes_first_come(const search_t *search) {
    const demand_t *demand = search->sizing.demand;
    return !demand->least_loaded && !search->sizing.may_join && !demand->contiguous &&
           !search->candidates->constraint.counted;
}

// What the offers so far come to.
typedef struct {
    part_t sum;
    part_t best;        // the greatest of each number
    int64_t full_count; // of the offers that take as many tasks as any candidate could
} stock_t;

static int64_t most_tasks_on_a_node(const search_t *search) {
    const demand_t *demand = search->sizing.demand;
    int64_t most = search->sizing.most.of[PART_TASKS];
    return demand->overcommit ? most : MIN(most, search->candidates->most_cpus / demand->cpus_per_task);
}

// Whether the demand wants only tasks, on the fewest nodes, and no later offer could make those fewer.
static bool cannot_be_bettered(const search_t *search, const stock_t *stock) {
    const demand_t *demand = search->sizing.demand;
    return takes_first_come(search) && !demand->spread && search->sizing.size == 1 &&
           !search->candidates->required_count && stock->full_count >= demand->min_nodes &&
           stock->full_count * most_tasks_on_a_node(search) >= demand->tasks;
}

static void take_stock(const search_t *search, stock_t *stock, const part_t *capacity) {
    const sizing_t *sizing = &search->sizing;
    stock->full_count += capacity->of[PART_TASKS] == most_tasks_on_a_node(search);
    capacity_add(sizing, &stock->sum, capacity);
    for (int which = 0; which < sizing->size; which++) {
        stock->best.of[which] = MAX(stock->best.of[which], capacity->of[which] * sizing->demand->max_nodes);
    }
}

// Returns how many of `*offers`, the first, are chosen. It looks no further if the first offers will do, nor at heavier
// nodes if the lighter ones will.
static ptrdiff_t gather_and_choose(const search_t *search, offer_t **offers) {
    const sizing_t *sizing = &search->sizing;
    const demand_t *demand = sizing->demand;
    const candidates_t *candidates = search->candidates;
    ptrdiff_t ideal_count = !takes_first_come(search) ? 0 : demand->spread ? demand->max_nodes : demand->min_nodes;
    bool by_weight = !demand->spread && !demand->contiguous;
    stock_t stock = {0};
    ptrdiff_t tried_count = 0;
    sifter_t sifter = sifter_of(demand, candidates, search->view);
    ptrdiff_t end = arrlen(candidates->nodes);
    for (ptrdiff_t next = sifter_next(&sifter, 0); next < end && arrlen(*offers) + end - next >= demand->min_nodes;) {
        ptrdiff_t index = next;
        offer_t offer = {0};
        if (make_offer(search, index, &offer)) {
            if (ideal_count == 1 && capacity_covers(sizing, &offer.capacity) && !candidates->required_count) {
                arrfree(*offers);
                stock = (stock_t){0};
            }
            arrput(*offers, offer);
            take_stock(search, &stock, &offer.capacity);
        } else if (index < candidates->required_count) {
            return 0;
        }
        bool suffices = arrlen(*offers) > tried_count && index + 1 >= candidates->required_count &&
                        capacity_covers(sizing, &stock.sum);
        if (suffices && arrlen(*offers) == ideal_count) {
            return ideal_count;
        }
        next = sifter_next(&sifter, index + 1);
        bool due = next == end || cannot_be_bettered(search, &stock) ||
                   (by_weight && candidates->nodes[next]->record.weight != candidates->nodes[index]->record.weight);
        if (suffices && due && capacity_covers(sizing, &stock.best)) {
            tried_count = arrlen(*offers);
            ptrdiff_t count = choose_offers(sizing, &candidates->constraint, *offers);
            if (count) {
                return count;
            }
        }
    }
    return 0;
}

static ptrdiff_t try_alternatives(search_t *search, offer_t **offers) {
    const term_t *alternatives = search->candidates->constraint.alternatives;
    for (ptrdiff_t index = 0; index < MAX(1, arrlen(alternatives)); index++) {
        search->alternative = alternatives ? &alternatives[index] : NULL;
        arrfree(*offers);
        ptrdiff_t count = gather_and_choose(search, offers);
        if (count) {
            return count;
        }
    }
    return 0;
}

// The best try that succeeds: preferred nodes before others, and for each, idle CPUs before shared ones.
static ptrdiff_t search_for_nodes(search_t *search, offer_t **offers) {
    if (search->candidates->lacks_required || license_lacking(search->candidates, search->view)) {
        return 0;
    }
    for (int preferring = search->candidates->preference.tokens != NULL; preferring >= 0; preferring--) {
        for (int joining = 0; joining <= search->sizing.demand->sharing; joining++) {
            search->preferred_only = preferring;
            search->sizing.may_join = joining;
            ptrdiff_t count = try_alternatives(search, offers);
            if (count) {
                return count;
            }
        }
    }
    return 0;
}

portion_t *place(const demand_t *demand, const candidates_t *candidates, view_t view) {
    search_t search = {.sizing = sizing_of(demand, candidates), .candidates = candidates, .view = view};
    AUTO_ARRAY offer_t *offers = NULL;
    ptrdiff_t count = search_for_nodes(&search, &offers);
    if (!count) {
        return NULL;
    }
    divide_demand(&search.sizing, offers, count);
    portion_t *portions = NULL;
    for (const offer_t *offer = offers; offer < offers + count; offer++) {
        room_t room = view.room_on(offer->node, candidates->partition, view.context);
        load_t load = fit_load(&(fit_t){&search.sizing, offer->node, &room}, &offer->capacity);
        arrput(portions, ((portion_t){offer->node, offer->capacity.of[PART_TASKS], load}));
    }
    return portions;
}

bool placement_exists(const demand_t *demand, const candidates_t *candidates, view_t view) {
    search_t search = {.sizing = sizing_of(demand, candidates), .candidates = candidates, .view = view};
    AUTO_ARRAY offer_t *offers = NULL;
    return search_for_nodes(&search, &offers);
}

const amount_t *license_lacking(const candidates_t *candidates, view_t view) {
    EACH(license, candidates->licenses) {
        if (view.licenses_free && license->count && view.licenses_free(license->name, view.context) < license->count) {
            return license;
        }
    }
    return NULL;
}

int64_t node_capacity(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node,
                      const room_t *room) {
    sizing_t sizing = sizing_of(demand, candidates);
    part_t capacity = {0};
    bool fits = fit_capacity(&(fit_t){&sizing, node, room}, &capacity);
    return fits && (demand->max_nodes > 1 || capacity_covers(&sizing, &capacity)) ? capacity.of[PART_TASKS] : 0;
}

lack_t node_lack(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node, const room_t *room) {
    if (!constraint_is_met(&candidates->constraint, node->record.active_features)) {
        return (lack_t){.kind = LACKS_FEATURES, .name = demand->features};
    }
    sizing_t sizing = sizing_of(demand, candidates);
    int64_t node_count = MAX(1, MIN(demand->max_nodes, MAX(demand->min_nodes, arrlen(candidates->nodes))));
    part_t part = sizing.least;
    for (int which = 0; which < sizing.size; which++) {
        part.of[which] = MAX(part.of[which], roundup(howmany(sizing.total.of[which], node_count), part.of[which]));
    }
    return fit_lack(&(fit_t){&sizing, node, room}, &part);
}

bool node_suits(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node) {
    room_t room = room_when_empty(node, candidates->partition, NULL);
    return node_capacity(demand, candidates, node, &room);
}
