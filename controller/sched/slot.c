// A sweep through time. A node is looked at again only when something leaves it, and placement is asked only when the
// nodes could take all of the tasks between them.
#include "controller/sched/slot.h"

#include "controller/state/tree.h"

typedef struct prospect {
    node_entry_t *node;
    int64_t capacity; // in tasks, when last looked at; it can only have fallen since
    int64_t since_ms; // when that last rose
    int64_t next_look_ms;
    RB_ENTRY(prospect) link;
} prospect_t;

typedef struct {
    outlook_t outlook;
    prospect_t *prospects; // for each candidate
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
    for (ptrdiff_t index = 0; may_suffice(sweep) && index < arrlen(sweep->prospects); index++) {
        const prospect_t *prospect = &sweep->prospects[index];
        if (prospect->capacity) {
            choice_t choice = {prospect->node,
                               {!was_on(former, outlook->span.from_ms, prospect->node), -prospect->since_ms,
                                outlook_next_booking_ms(outlook, prospect->node)},
                               index};
            arrput(choices, choice);
        }
    }
    return choices ? outlook_place_among(outlook, choices) : NULL;
}

static void move_to(sweep_t *sweep, int64_t time_ms) {
    outlook_t *outlook = &sweep->outlook;
    const bid_t *bid = outlook->bid;
    outlook->span = bid_span(outlook->timeline->cluster, bid, time_ms, bid->demand->time_limit_minutes);
    for (prospect_t *due; (due = RB_MIN(prospects, &sweep->by_next_look)) && due->next_look_ms <= time_ms;) {
        RB_REMOVE(prospects, &sweep->by_next_look, due);
        look_at(sweep, due);
    }
}

static int64_t next_chance_ms(sweep_t *sweep) {
    const outlook_t *outlook = &sweep->outlook;
    const prospect_t *first = RB_MIN(prospects, &sweep->by_next_look);
    int64_t licenses_ms = outlook->bid->candidates->licenses
                              ? timeline_next_license_return_ms(outlook->timeline, outlook->span.from_ms)
                              : FOREVER_MS;
    return first ? MIN(first->next_look_ms, licenses_ms) : licenses_ms;
}

slot_t slot_find(timeline_t *timeline, const bid_t *bid, int64_t not_before_ms, const slot_t *former) {
    AUTO(victims_clear) victims_t victims = victims_find(timeline->cluster, bid);
    AUTO_ARRAY prospect_t *prospects = NULL;
    arrsetcap(prospects, arrlenu(bid->candidates->nodes));
    EACH(node, bid->candidates->nodes) {
        arrput(prospects, (prospect_t){.node = *node});
    }
    sweep_t sweep = {.outlook = {.timeline = timeline, .bid = bid, .victims = &victims}, .prospects = prospects};
    move_to(&sweep, not_before_ms);
    EACH(prospect, prospects) {
        look_at(&sweep, prospect);
    }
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
