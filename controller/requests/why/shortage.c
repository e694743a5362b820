// What a job needs, what its nodes have of that, and who has the rest.
#include <inttypes.h>

#include "controller/requests/why/telling.h"
#include "controller/sched/standing.h"
#include "controller/state/licenses.h"
#include "controller/state/privacy.h"

enum { MOST_NODES_TOLD = 4, MOST_HOLDERS_TOLD = 3 };

typedef struct {
    node_entry_t *node;
    lack_t lack;
    const reservation_entry_t *reservation;
    double nearness; // to being of use
} sighting_t;

static const char *say_amount(telling_t *telling, const lack_t *lack, int64_t count) {
    if (lack->kind == LACKS_MEMORY) {
        return keep(telling, text_format("%" PRId64 " MB of memory", count));
    }
    if (lack->kind != LACKS_GRES) {
        return say_count(telling, count, "CPU");
    }
    bool is_gpu = text_equal(lack->name, GPU);
    AUTO_FREE char *kind =
        text_format("%s%s%s", text_or(lack->type, ""), lack->type ? " " : "", is_gpu ? "GPU" : lack->name);
    return is_gpu ? say_count(telling, count, kind) : keep(telling, text_format("%" PRId64 " %s", count, kind));
}

static int64_t held_of(const node_entry_t *node, const claim_t *claim, const lack_t *lack) {
    if (lack->kind != LACKS_GRES) {
        return lack->kind == LACKS_MEMORY ? claim->load.memory_mb : claim->suspended ? 0 : claim->load.cpus;
    }
    need_t need = {.name = (char *)lack->name, .type = (char *)lack->type};
    int64_t count = 0;
    EACH(kind, node->ledger.kinds) {
        count += need_matches(&need, kind) ? claim->load.gres[kind - node->ledger.kinds] : 0;
    }
    return count;
}

static const char *say_holding(telling_t *telling, const job_t *job, int64_t count) {
    return keep(telling,
                text_format("%s holds %" PRId64 " %s", say_blocker(telling, job), count, say_how_long(telling, job)));
}

// " (job 7 holds 3 until 14:20)"
static const char *say_holders(telling_t *telling, const sighting_t *sighting) {
    AUTO_ARRAY const char **phrases = NULL;
    int64_t untold = 0;
    EACH(claim, sighting->node->ledger.claims) {
        int64_t count = held_of(sighting->node, claim, &sighting->lack);
        const job_t *job = claim->job;
        if (count && arrlen(phrases) < MOST_HOLDERS_TOLD) {
            arrput(phrases, say_holding(telling, job, count));
        } else {
            untold += count > 0;
        }
    }
    if (untold) {
        arrput(phrases, keep(telling, text_format("%" PRId64 " more the rest", untold)));
    }
    return phrases ? keep(telling, text_format(" (%s)", say_list(telling, phrases))) : "";
}

static char *describe_reserved(telling_t *telling, const sighting_t *sighting) {
    const reservation_t *record = &sighting->reservation->record;
    if (!may_see(telling->cluster, telling->call->sender, PRIVATE_RESERVATIONS, NO_UID)) {
        return text_copy("is reserved");
    }
    return text_format("is reserved for %s%s from %s until %s", record->name,
                       reservation_has(record, RESERVED_FOR_MAINTENANCE) ? " (maintenance)" : "",
                       say_time(telling, record->start_time_ms), say_time(telling, record->end_time_ms));
}

static char *describe_node(telling_t *telling, const sighting_t *sighting, bool with_unit) {
    const node_t *record = &sighting->node->record;
    const lack_t *lack = &sighting->lack;
    if (!node_takes_work(sighting->node)) {
        const char *state = record->down ? "down" : record->drain ? "drained" : "not responding";
        return text_format("is %s%s%s", state, text_is_empty(record->reason) ? "" : ": ", text_or(record->reason, ""));
    }
    if (sighting->reservation) {
        return describe_reserved(telling, sighting);
    }
    if (lack->kind == LACKS_SOCKETS) {
        return text_format("has the CPUs free, but not on the sockets that it needs%s", say_holders(telling, sighting));
    }
    int64_t available = MAX(lack->available, 0);
    const char *amount =
        with_unit ? say_amount(telling, lack, available) : keep(telling, text_format("%" PRId64, available));
    return text_format("has %s %s%s", amount, lack->kind == LACKS_PARTITION_CPUS ? "left under MaxCPUsPerNode" : "free",
                       say_holders(telling, sighting));
}

static int compare_sightings(const void *a, const void *b) {
    const sighting_t *first = a;
    const sighting_t *second = b;
    return first->nearness != second->nearness ? COMPARE(second->nearness, first->nearness)
                                               : COMPARE(first->node->position, second->node->position);
}

// The nodes that could take a part of it but cannot now, the nearest first. Those that can go into `*ready`.
static sighting_t *survey(telling_t *telling, line_t *line, node_entry_t ***ready) {
    bid_t bid = ticket_bid(line_head(line));
    span_t span = bid_span(telling->cluster, &bid, telling->cluster->now_ms, bid_shortest_minutes(&bid));
    sighting_t *sightings = NULL;
    EACH(node, line->form->candidates.nodes) {
        if (!node_suits(&line->form->demand, &line->form->candidates, *node)) {
            continue;
        }
        room_t room = room_now(*node, line->form->candidates.partition, NULL);
        sighting_t sighting = {
            .node = *node, .reservation = reservation_in_the_way(*node, line->reservation, span), .nearness = -1};
        if (sighting.reservation && sighting.reservation == line->reservation) {
            continue;
        }
        if (node_takes_work(*node) && !sighting.reservation) {
            sighting.lack = node_lack(&line->form->demand, &line->form->candidates, *node, &room);
            sighting.nearness = (double)MAX(sighting.lack.available, 0) / (double)MAX(sighting.lack.needed, 1);
        }
        if (sighting.nearness >= 0 && sighting.lack.kind == LACKS_NOTHING) {
            arrput(*ready, *node);
        } else {
            arrput(sightings, sighting);
        }
    }
    array_sort(sightings, compare_sightings);
    return sightings;
}

// What the nearest node lacks, or else what it asks for above all.
static lack_t chief_need(const line_t *line, const sighting_t *sightings) {
    if (sightings && sightings[0].nearness >= 0 && sightings[0].lack.kind != LACKS_SOCKETS) {
        return sightings[0].lack;
    }
    int64_t nodes = line->form->demand.min_nodes;
    AUTO_AMOUNTS *tres = demand_tres(&line->form->demand);
    int64_t gpus = amounts_count(tres, "gres/" GPU, NULL);
    return gpus ? (lack_t){.kind = LACKS_GRES, .name = GPU, .needed = howmany(gpus, nodes)}
                : (lack_t){.kind = LACKS_CPUS, .needed = howmany(demand_cpu_count(&line->form->demand), nodes)};
}

static void tell_need(telling_t *telling, const line_t *line, const lack_t *need) {
    const demand_t *demand = &line->form->demand;
    const char *name = telling->reply->job;
    bool of_cpus = need->kind != LACKS_GRES && need->kind != LACKS_MEMORY;
    if (demand->exclusive && of_cpus) {
        say(telling, "job %s needs %s", name, say_count(telling, demand->min_nodes, "whole node"));
    } else if (demand->max_nodes == 1 || demand_task_count(demand) == 1) {
        say(telling, "job %s needs %s on one node", name, say_amount(telling, need, need->needed));
    } else if (demand->max_nodes > demand->min_nodes && demand->tasks && of_cpus) {
        say(telling, "job %s needs %s, on %s or more", name, say_count(telling, demand_cpu_count(demand), "CPU"),
            say_count(telling, demand->min_nodes, "node"));
    } else {
        say(telling, "job %s needs %s with %s each", name, say_count(telling, demand->min_nodes, "node"),
            say_amount(telling, need, need->needed));
    }
}

static void tell_nodes(telling_t *telling, const sighting_t *sightings, node_entry_t *const *ready,
                       const lack_t *need) {
    AUTO_TEXTS char **phrases = NULL;
    if (ready) {
        arrput(phrases,
               text_format("%s %s room", keep(telling, nodes_fold(ready)), arrlen(ready) == 1 ? "has" : "have"));
    }
    for (ptrdiff_t index = 0; index < MIN(arrlen(sightings), MOST_NODES_TOLD); index++) {
        const sighting_t *sighting = &sightings[index];
        bool with_unit = sighting->lack.kind != need->kind || !text_equal(sighting->lack.name, need->name) ||
                         (sighting->lack.kind == LACKS_CPUS && telling->job->request.exclusive);
        arrput(phrases, text_format("%s %s", node_name(sighting->node),
                                    keep(telling, describe_node(telling, sighting, with_unit))));
    }
    if (arrlen(sightings) > MOST_NODES_TOLD) {
        arrput(phrases, text_format("it can have no more of %s",
                                    say_count(telling, arrlen(sightings) - MOST_NODES_TOLD, "other node")));
    }
    say(telling, "%s", keep(telling, texts_join(phrases, "; ")));
}

void tell_shortage(telling_t *telling, line_t *line) {
    AUTO_ARRAY node_entry_t **ready = NULL;
    AUTO_ARRAY sighting_t *sightings = survey(telling, line, &ready);
    bool fits = placement_exists(&line->form->demand, &line->form->candidates, view_now(telling->cluster)) &&
                !line->kept_out_by;
    lack_t need = chief_need(line, fits ? NULL : sightings);
    tell_need(telling, line, &need);
    if (!ready && !sightings) {
        say(telling, "No node that it may use in partition %s has that", line->form->demand.partition);
    } else if (may_see(telling->cluster, telling->call->sender, PRIVATE_NODES, NO_UID)) {
        tell_nodes(telling, fits && ready ? NULL : sightings, ready, &need);
    }
}

void tell_licenses(telling_t *telling, line_t *line) {
    cluster_t *cluster = telling->cluster;
    const amount_t *license = license_lacking(&line->form->candidates, view_now(cluster));
    int64_t total = licenses_total(cluster, license->name);
    AUTO_ARRAY const char **holders = NULL;
    EACH_JOB(job, &cluster->jobs) {
        int64_t count = amounts_count(job->licenses, license->name, NULL);
        if (count && arrlen(holders) < MOST_HOLDERS_TOLD) {
            arrput(holders, say_holding(telling, job_record(job), count));
        }
    }
    say(telling, "job %s needs %s of %s, and %" PRId64 " of the %" PRId64 " are free%s%s", telling->reply->job,
        say_count(telling, license->count, "license"), license->name,
        MAX(total - licenses_held(cluster, license->name), 0), total, holders ? ": " : "", say_list(telling, holders));
}
