// A sweep through time. A node is first looked at when it may have enough CPUs, and again only when something leaves
// it. Placement is asked only when the nodes could take all of the tasks between them.
#include "controller/sched/slot.h"

#include "controller/sched/sifter.h"
#include "controller/state/tree.h"

typedef struct prospect {
    node_entry_t *node;
    ptrdiff_t index;  // among the candidates
    int64_t capacity; // in tasks, when last looked at; it can only have fallen since
    int64_t since_ms; // when that last rose
    int64_t next_look_ms;
    RB_ENTRY(prospect) link;
} prospect_t;

typedef struct {
    outlook_t outlook;
    int32_t *numbers; // for each node by position, its index among the candidates plus one; 0 if it is none
    const clearance_t *clearances;
    ptrdiff_t cleared_count;
    prospect_t *prospects; // the candidates among those; it has room for all, so that they never move
    RB_HEAD(prospects, prospect) by_next_look;
    int64_t usable_count;
    int64_t capacity;
} sweep_t;

static int compare_looks(const prospect_t *a, const prospect_t *b) {
    return a->next_look_ms != b->next_look_ms ? COMPARE(a->next_look_ms, b->next_look_ms) : COMPARE(a, b);
}

DEFINE_TREE(prospects, prospect, link, compare_looks)

static void measure(sweep_t *sweep, prospect_t *prospect) {
    const bid_t *bid = sweep->outlook.bid;
    room_t room = outlook_room(&sweep->outlook, prospect->node);
    int64_t capacity = node_capacity(bid->demand, bid->candidates, prospect->node, &room);
    capacity = bid->demand->max_nodes == 1 && capacity < bid->demand->tasks ? 0 : capacity;
    prospect->since_ms = capacity > prospect->capacity ? sweep->outlook.span.from_ms : prospect->since_ms;
    sweep->usable_count += (capacity > 0) - (prospect->capacity > 0);
    sweep->capacity += capacity - prospect->capacity;
    prospect->capacity = capacity;
}

static void look_at(sweep_t *sweep, prospect_t *prospect) {
    const outlook_t *outlook = &sweep->outlook;
    const node_entry_t *node = prospect->node;
    int64_t time_ms = outlook->span.from_ms;
    measure(sweep, prospect);
    const stretch_t *stretch =
        timeline_stretch_at(outlook->timeline, node, outlook->bid->candidates->partition, time_ms);
    prospect->next_look_ms = MIN(stretch[1].from_ms, reservations_next_change_ms(node, time_ms));
    if (prospect->next_look_ms < FOREVER_MS) {
        RB_INSERT(prospects, &sweep->by_next_look, prospect);
    }
}

static bool may_suffice(const sweep_t *sweep) {
    const demand_t *demand = sweep->outlook.bid->demand;
    return sweep->usable_count >= demand->min_nodes && sweep->capacity >= demand->tasks;
}

static bool was_on(const slot_t *former, int64_t time_ms, const node_entry_t *node) {
    return former && former->span.from_ms <= time_ms && portions_include(former->portions, node);
}

static portion_t *try_to_place(sweep_t *sweep, const slot_t *former) {
    const outlook_t *outlook = &sweep->outlook;
    EACH(prospect, sweep->prospects) {
        if (prospect->capacity && timeline_has_bookings(outlook->timeline, prospect->node)) {
            measure(sweep, prospect);
        }
    }
    AUTO_ARRAY choice_t *choices = NULL;
    EACH(prospect, sweep->prospects) {
        if (prospect->capacity && may_suffice(sweep)) {
            choice_t choice = {prospect->node,
                               {!was_on(former, outlook->span.from_ms, prospect->node), -prospect->since_ms,
                                outlook_next_booking_ms(outlook, prospect->node)},
                               prospect->index};
            arrput(choices, choice);
        }
    }
    return choices ? outlook_place_among(outlook, choices) : NULL;
}

// Passes over the nodes that are no candidates.
static int64_t next_clearance_ms(sweep_t *sweep) {
    for (; sweep->cleared_count < arrlen(sweep->clearances); sweep->cleared_count++) {
        const clearance_t *next = &sweep->clearances[sweep->cleared_count];
        if (sweep->numbers[next->position]) {
            return next->time_ms;
        }
    }
    return FOREVER_MS;
}

static void move_to(sweep_t *sweep, int64_t time_ms) {
    outlook_t *outlook = &sweep->outlook;
    const bid_t *bid = outlook->bid;
    outlook->span = bid_span(outlook->timeline->cluster, bid, time_ms, bid->demand->time_limit_minutes);
    for (prospect_t *due; (due = RB_MIN(prospects, &sweep->by_next_look)) && due->next_look_ms <= time_ms;) {
        RB_REMOVE(prospects, &sweep->by_next_look, due);
        look_at(sweep, due);
    }
    while (next_clearance_ms(sweep) <= time_ms) {
        ptrdiff_t index = sweep->numbers[sweep->clearances[sweep->cleared_count++].position] - 1;
        arrput(sweep->prospects, ((prospect_t){.node = bid->candidates->nodes[index], .index = index}));
        look_at(sweep, &arrlast(sweep->prospects));
    }
}

static int64_t next_chance_ms(sweep_t *sweep) {
    const outlook_t *outlook = &sweep->outlook;
    const prospect_t *first = RB_MIN(prospects, &sweep->by_next_look);
    int64_t licenses_ms = outlook->bid->candidates->licenses
                              ? timeline_next_license_return_ms(outlook->timeline, outlook->span.from_ms)
                              : FOREVER_MS;
    int64_t clearance_ms = next_clearance_ms(sweep);
    return MIN(MIN(first ? first->next_look_ms : FOREVER_MS, clearance_ms), licenses_ms);
}

slot_t slot_find(timeline_t *timeline, const bid_t *bid, int64_t not_before_ms, const slot_t *former) {
    AUTO(victims_clear) victims_t victims = victims_find(timeline->cluster, bid);
    AUTO_ARRAY prospect_t *prospects = NULL;
    arrsetcap(prospects, arrlenu(bid->candidates->nodes));
    AUTO_FREE int32_t *numbers = memory_allocate(arrlenu(timeline->cluster->nodes.all) * sizeof *numbers);
    EACH(position, bid->candidates->positions) {
        numbers[*position] = (int32_t)(position - bid->candidates->positions) + 1;
    }
    timeline->effort += arrlen(bid->candidates->nodes) / NODES_SIFTED_IN_A_LOOK;
    sweep_t sweep = {
        .outlook = {.timeline = timeline, .bid = bid, .victims = &victims},
        .numbers = numbers,
        .clearances =
            timeline_clearances(timeline, victims.by_id ? 0 : least_vacancy(bid->demand, bid->candidates).cpus),
        .prospects = prospects,
    };
    move_to(&sweep, not_before_ms);
    for (;;) {
        portion_t *portions = may_suffice(&sweep) ? try_to_place(&sweep, former) : NULL;
        if (portions || next_chance_ms(&sweep) >= FOREVER_MS) {
            return (slot_t){sweep.outlook.span, portions};
        }
        move_to(&sweep, next_chance_ms(&sweep));
    }
}

void slot_clear(slot_t *slot) {
    arrfree(slot->portions);
}
