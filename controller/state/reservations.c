#include "controller/state/reservations.h"

#include "common/limits.h"
#include "controller/state/lifecycle.h"
#include "controller/state/partitions.h"

reservation_entry_t *reservation_find(const cluster_t *cluster, const char *name) {
    EACH(reservation, cluster->reservations) {
        if (text_equal((*reservation)->record.name, name)) {
            return *reservation;
        }
    }
    return NULL;
}

reservation_entry_t *reservation_add(cluster_t *cluster, reservation_t *record) {
    reservation_entry_t *reservation = reservation_find(cluster, record->name);
    if (!reservation) {
        reservation = NEW(reservation_entry_t);
        arrput(cluster->reservations, reservation);
    }
    reservation_clear(&reservation->record);
    arrfree(reservation->occurrences);
    reservation->record = TAKE(*record);
    reservation->occurrences = reservation_occurrences(&reservation->record);
    return reservation;
}

void reservation_set(cluster_t *cluster, reservation_t *record) {
    reservation_entry_t *reservation = reservation_add(cluster, record);
    cluster->world.save_reservation(cluster->world.context, TOPIC_RESERVATION_UPDATED, &reservation->record);
    cluster_layout_changed(cluster);
}

static void reservation_free(reservation_entry_t *reservation) {
    reservation_clear(&reservation->record);
    arrfree(reservation->nodes);
    arrfree(reservation->occurrences);
    free(reservation);
}

void reservation_delete(cluster_t *cluster, reservation_entry_t *reservation) {
    ptrdiff_t index = 0;
    while (cluster->reservations[index] != reservation) {
        index++;
    }
    arrdel(cluster->reservations, index);
    cluster->world.save_reservation(cluster->world.context, TOPIC_RESERVATION_DELETED, &reservation->record);
    reservation_free(reservation);
    cluster_layout_changed(cluster);
}

void reservations_clear(cluster_t *cluster) {
    EACH(reservation, cluster->reservations) {
        reservation_free(*reservation);
    }
    arrfree(cluster->reservations);
}

node_entry_t **reservation_find_nodes(cluster_t *cluster, const reservation_t *record) {
    node_entry_t **nodes = NULL;
    if (!text_equal(record->nodes, ALL_NODES)) {
        AUTO_FREE char *about_unknown_names = NULL;
        node_table_find_list(&cluster->nodes, record->nodes, &nodes, &about_unknown_names);
        return nodes;
    }
    const partition_entry_t *partition = partition_find(cluster, record->partition);
    node_entry_t **all = text_is_empty(record->partition) ? cluster->nodes.all : partition ? partition->nodes : NULL;
    EACH(node, all) {
        arrput(nodes, *node);
    }
    return nodes;
}

span_t *reservation_occurrences(const reservation_t *record) {
    span_t *spans = NULL;
    int64_t length_ms = record->end_time_ms - record->start_time_ms;
    for (int64_t start_ms = record->start_time_ms; start_ms; start_ms = reservation_next_start_ms(record, start_ms)) {
        bool last = arrlen(spans) == MAX_OCCURRENCES;
        arrput(spans, ((span_t){start_ms, last ? FOREVER_MS : start_ms + length_ms}));
        if (last) {
            break;
        }
    }
    return spans;
}

void reservations_gather_nodes(cluster_t *cluster) {
    EACH(node, cluster->nodes.all) {
        arrfree((*node)->reservations);
    }
    EACH(reservation, cluster->reservations) {
        arrfree((*reservation)->nodes);
        (*reservation)->nodes = reservation_find_nodes(cluster, &(*reservation)->record);
        EACH(node, (*reservation)->nodes) {
            arrput((*node)->reservations, *reservation);
        }
    }
}

// `list` has names that are let in, or names after a minus that are kept out.
static bool list_admits(char *const *list, char *const *names) {
    bool keeps_out = list && list[0][0] == '-';
    EACH(entry, list) {
        if (texts_contain(names, *entry + keeps_out)) {
            return !keeps_out;
        }
    }
    return !list || keeps_out;
}

static bool list_admits_one(char *const *list, char *name) {
    AUTO_ARRAY char **names = NULL;
    arrput(names, name);
    return list_admits(list, names);
}

bool reservation_admits(const cluster_t *cluster, const reservation_t *record, const job_t *job) {
    const world_t *world = &cluster->world;
    return list_admits_one(record->users, job->user) && list_admits_one(record->accounts, job->request.account) &&
           (!record->groups ||
            list_admits(record->groups, world->identify(world->context, job->uid, job->gid)->groups));
}

bool reservation_is_used_by(const reservation_t *record, const job_t *job) {
    AUTO_TEXTS char **names = text_split(job->shares ? job->reservation : job->request.reservation, ",");
    return !job_is_finished(job) && texts_contain(names, record->name);
}

reservation_entry_t **reservations_of_job(const cluster_t *cluster, const job_t *job) {
    reservation_entry_t **found = NULL;
    AUTO_TEXTS char **names = text_split(job->request.reservation, ",");
    EACH(reservation, cluster->reservations) {
        const reservation_t *record = &(*reservation)->record;
        bool wanted = names ? texts_contain(names, record->name) : reservation_has(record, RESERVED_MAGNETICALLY);
        if (wanted && reservation_admits(cluster, record, job)) {
            arrput(found, *reservation);
        }
    }
    if (!names) {
        arrput(found, NULL);
    }
    return found;
}

// The first that overlaps `span`, or NULL.
static const span_t *occurrence_during(const reservation_entry_t *reservation, span_t span) {
    EACH(occurrence, reservation->occurrences) {
        if (occurrence->until_ms > span.from_ms) {
            return spans_overlap(*occurrence, span) ? occurrence : NULL;
        }
    }
    return NULL;
}

static const span_t *occurrence_at(const reservation_entry_t *reservation, int64_t time_ms) {
    return occurrence_during(reservation, (span_t){time_ms, time_ms + 1});
}

static int64_t next_change_ms(const reservation_entry_t *reservation, int64_t time_ms) {
    const span_t *next = occurrence_during(reservation, (span_t){time_ms, FOREVER_MS});
    return !next ? FOREVER_MS : next->from_ms > time_ms ? next->from_ms : next->until_ms;
}

int64_t reservations_next_change_ms(const node_entry_t *node, int64_t time_ms) {
    int64_t soonest_ms = FOREVER_MS;
    EACH(reservation, node->reservations) {
        soonest_ms = MIN(soonest_ms, next_change_ms(*reservation, time_ms));
    }
    return soonest_ms;
}

static bool overrules(const reservation_t *own, const reservation_t *other) {
    return reservation_has(own, RESERVED_FOR_MAINTENANCE) ||
           (reservation_has(own, RESERVED_OVERLAPPING) && !reservation_has(other, RESERVED_FOR_MAINTENANCE));
}

const reservation_entry_t *reservation_in_the_way(const node_entry_t *node, const reservation_entry_t *own,
                                                  span_t span) {
    bool inside = false;
    EACH(reservation, node->reservations) {
        inside |= *reservation == own && occurrence_at(own, span.from_ms);
    }
    if (own && !inside && !reservation_has(&own->record, RESERVED_FLEXIBLY)) {
        return own;
    }
    EACH(other, node->reservations) {
        if (*other != own && occurrence_during(*other, span) &&
            !(inside && overrules(&own->record, &(*other)->record))) {
            return *other;
        }
    }
    return NULL;
}

static int64_t overrun_ms(const cluster_t *cluster) {
    return MAX(cluster->conf.settings.scheduling.reservation_overrun_minutes, 0) * MS_PER_MINUTE;
}

static bool stops_its_jobs(const cluster_t *cluster, const reservation_t *record) {
    return cluster->conf.settings.scheduling.reservation_overrun_minutes != UNLIMITED &&
           !reservation_has(record, RESERVED_FLEXIBLY);
}

int64_t reservation_cutoff_ms(const cluster_t *cluster, const reservation_entry_t *reservation, int64_t start_ms) {
    const span_t *occurrence = reservation ? occurrence_during(reservation, (span_t){start_ms, FOREVER_MS}) : NULL;
    return occurrence && stops_its_jobs(cluster, &reservation->record) ? occurrence->until_ms + overrun_ms(cluster)
                                                                       : FOREVER_MS;
}

// A job that was meant for it is held, so that it does not surprise its owner by running elsewhere.
static void turn_away(cluster_t *cluster, const reservation_t *record, job_entry_t *job) {
    job_t *waiting = job_record(job);
    AUTO_TEXTS char **names = text_split(waiting->request.reservation, ",");
    AUTO_ARRAY char **others = NULL;
    EACH(name, names) {
        if (!text_equal(*name, record->name)) {
            arrput(others, *name);
        }
    }
    free(waiting->request.reservation);
    waiting->request.reservation = others ? texts_join(others, ",") : NULL;
    if (!others && waiting->hold == HOLD_NONE && !reservation_has(record, RESERVED_WITHOUT_HOLD)) {
        waiting->hold = HOLD_RESERVATION_ENDED;
    }
    job_announce(cluster, job, TOPIC_JOB_UPDATED);
}

static void close_occurrence(cluster_t *cluster, reservation_entry_t *reservation) {
    AUTO_RECORD(reservation) next = reservation_copy(&reservation->record);
    int64_t length_ms = next.end_time_ms - next.start_time_ms;
    do {
        next.start_time_ms = reservation_next_start_ms(&next, next.start_time_ms);
        next.end_time_ms = next.start_time_ms + length_ms;
    } while (next.start_time_ms && next.end_time_ms <= cluster->now_ms);
    EACH_JOB(job, &cluster->jobs) {
        job_t record = job_glance(job);
        if (!reservation_is_used_by(&next, &record)) {
            continue;
        }
        if (job_is_under_way(&record) && stops_its_jobs(cluster, &next) &&
            record.start_time_ms < reservation->record.end_time_ms) {
            job_stop(cluster, job, STOP_TIME_LIMIT);
        } else if (job->phase == PHASE_WAITING && !next.start_time_ms) {
            turn_away(cluster, &next, job);
        }
    }
    if (next.start_time_ms) {
        reservation_set(cluster, &next);
    } else {
        reservation_delete(cluster, reservation);
    }
}

void reservations_review(cluster_t *cluster) {
    for (ptrdiff_t index = arrlen(cluster->reservations) - 1; index >= 0; index--) {
        reservation_entry_t *reservation = cluster->reservations[index];
        bool active = occurrence_at(reservation, cluster->now_ms);
        cluster->availability_changes += active != reservation->active;
        reservation->active = active;
        if (reservation->record.end_time_ms + overrun_ms(cluster) <= cluster->now_ms) {
            close_occurrence(cluster, reservation);
        }
    }
}

int64_t reservations_next_alarm_ms(const cluster_t *cluster) {
    int64_t soonest_ms = FOREVER_MS;
    EACH(reservation, cluster->reservations) {
        soonest_ms = MIN(soonest_ms, (*reservation)->record.end_time_ms + overrun_ms(cluster));
        soonest_ms = MIN(soonest_ms, next_change_ms(*reservation, cluster->now_ms));
    }
    return soonest_ms == FOREVER_MS ? 0 : soonest_ms;
}
