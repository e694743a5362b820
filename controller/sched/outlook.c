#include "controller/sched/outlook.h"

#include "controller/sched/sifter.h"
#include "controller/state/licenses.h"

span_t bid_span(const cluster_t *cluster, const bid_t *bid, int64_t start_ms, int64_t limit_minutes) {
    int64_t cutoff_ms = bid->reservation ? reservation_cutoff_ms(cluster, bid->reservation, start_ms) : FOREVER_MS;
    return (span_t){start_ms, MIN(start_ms + planned_length_ms(limit_minutes), cutoff_ms)};
}

static bool has_cpus(const room_t *room) {
    return room->cpus > 0 || room->open_cpus > 0;
}

static bool has_suspended_job(const node_entry_t *node) {
    EACH(claim, node->ledger.claims) {
        if (claim->suspended) {
            return true;
        }
    }
    return false;
}

static void remove_victims(const outlook_t *outlook, const node_entry_t *node, int64_t time_ms, room_t *room) {
    EACH(claim, node->ledger.claims) {
        const victim_t *victim = victims_get(outlook->victims, claim->job->id);
        if (!victim || !victim->taken ||
            job_leaves_at_ms(outlook->timeline->cluster, job_record(victim->job)) <= time_ms) {
            continue;
        }
        load_t load = claim_kept_load(claim, job_record(victim->job));
        room_give(room, &load);
        if (victim->mode == PREEMPT_SUSPEND) {
            load = load_when_suspended(&claim->load);
            room_take(room, &load);
        }
    }
    outlook->timeline->effort += arrlen(node->ledger.claims);
}

// Room shrinks only where a booking begins.
static room_t room_through_span(const outlook_t *outlook, const node_entry_t *node) {
    const partition_t *partition = outlook->bid->candidates->partition;
    const stretch_t *first = timeline_stretch_at(outlook->timeline, node, partition, outlook->span.from_ms);
    room_t least = {0};
    for (const stretch_t *stretch = first; stretch->from_ms < outlook->span.until_ms; stretch++) {
        if (stretch != first && !stretch->bookings_begun) {
            continue;
        }
        room_t room = stretch->room;
        if (outlook->victims && outlook->victims->by_id) {
            remove_victims(outlook, node, MAX(stretch->from_ms, outlook->span.from_ms), &room);
        }
        if (stretch != first) {
            room_narrow(&room, &least);
        }
        least = room;
        outlook->timeline->effort++;
        if (!has_cpus(&least)) {
            break;
        }
    }
    return least;
}

room_t outlook_room(const outlook_t *outlook, const node_entry_t *node) {
    const bid_t *bid = outlook->bid;
    outlook->timeline->effort++;
    if ((outlook->round && node->promised_in_round == outlook->round) ||
        ((node->reservations || bid->reservation) && reservation_in_the_way(node, bid->reservation, outlook->span))) {
        return (room_t){0};
    }
    if (!outlook->at_once) {
        return room_through_span(outlook, node);
    }
    if (!node->ledger.free_cpus && partition_most_holders(bid->candidates->partition) == 1) {
        return (room_t){0};
    }
    room_t room = room_now(node, bid->candidates->partition, NULL);
    if (has_cpus(&room) && (timeline_has_bookings(outlook->timeline, node) || has_suspended_job(node))) {
        room_t later = room_through_span(outlook, node);
        room_narrow(&room, &later);
    }
    return room;
}

static room_t room_on(const node_entry_t *node, const partition_t *partition, const void *outlook) {
    return outlook_room(outlook, node);
}

// Those that are held now are not counted on, as in Slurm: a job that lacks them is not planned.
static int64_t licenses_free(const char *name, const void *context) {
    const outlook_t *outlook = context;
    const cluster_t *cluster = outlook->timeline->cluster;
    return licenses_total(cluster, name) - licenses_held(cluster, name) -
           timeline_booked_licenses(outlook->timeline, name, outlook->span);
}

view_t outlook_view(const outlook_t *outlook) {
    return (view_t){room_on, outlook, licenses_free,
                    outlook->at_once ? outlook->timeline->cluster->nodes.vacancies : NULL};
}

bool outlook_has_room(const outlook_t *outlook) {
    return placement_exists(outlook->bid->demand, outlook->bid->candidates, outlook_view(outlook));
}

static int compare_choices(const void *a, const void *b) {
    const choice_t *first = a;
    const choice_t *second = b;
    int order = COMPARE(first->node->record.weight, second->node->record.weight);
    for (size_t key = 0; !order && key < COUNT_OF(first->keys); key++) {
        order = COMPARE(first->keys[key], second->keys[key]);
    }
    return order ? order : COMPARE(first->index, second->index);
}

portion_t *outlook_place_among(const outlook_t *outlook, choice_t *choices) {
    candidates_t some = *outlook->bid->candidates;
    AUTO_ARRAY node_entry_t **nodes = NULL;
    for (ptrdiff_t index = 0; index < some.required_count; index++) {
        arrput(nodes, some.nodes[index]);
    }
    array_sort(choices, compare_choices);
    EACH(choice, choices) {
        if (choice->index >= some.required_count) {
            arrput(nodes, choice->node);
        }
    }
    some.nodes = nodes;
    some.positions = NULL;
    return place(outlook->bid->demand, &some, outlook_view(outlook));
}

int64_t outlook_next_booking_ms(const outlook_t *outlook, const node_entry_t *node) {
    if (!timeline_has_bookings(outlook->timeline, node)) {
        return FOREVER_MS;
    }
    const partition_t *partition = outlook->bid->candidates->partition;
    const stretch_t *stretch = timeline_stretch_at(outlook->timeline, node, partition, outlook->span.from_ms) + 1;
    while (stretch->from_ms < FOREVER_MS && !stretch->bookings_begun) {
        stretch++;
    }
    return stretch->from_ms;
}

portion_t *outlook_place(const outlook_t *outlook) {
    const bid_t *bid = outlook->bid;
    if (!outlook->timeline->agendas && !outlook->planned) {
        return place(bid->demand, bid->candidates, outlook_view(outlook));
    }
    AUTO_ARRAY choice_t *choices = NULL;
    sifter_t sifter = sifter_of(bid->demand, bid->candidates, outlook_view(outlook));
    for (ptrdiff_t index = 0; (index = sifter_next(&sifter, index)) < arrlen(bid->candidates->nodes); index++) {
        node_entry_t *node = bid->candidates->nodes[index];
        room_t room = outlook_room(outlook, node);
        if (has_cpus(&room)) {
            choice_t choice = {
                node, {!portions_include(outlook->planned, node), outlook_next_booking_ms(outlook, node)}, index};
            arrput(choices, choice);
        }
    }
    return outlook_place_among(outlook, choices);
}
