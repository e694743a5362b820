#include "controller/sched/timeline.h"

static const int64_t UNLIMITED_JOBS_LIFE_MS = 365LL * 24 * 60 * MS_PER_MINUTE; // as Slurm assumes

typedef struct {
    span_t span;
    load_t load;
    int sign; // -1 undoes an earlier one
} stay_t;

// Rooms differ by partition, through MaxCPUsPerNode and OverSubscribe.
typedef struct {
    const partition_t *partition;
    stretch_t *stretches;
} profile_t;

typedef struct agenda {
    stay_t *bookings;
    profile_t *profiles;
} agenda_t;

struct clearances {
    int64_t key;
    clearance_t *value;
};

typedef struct license_booking {
    span_t span;
    amount_t *licenses;
    int sign;
} license_booking_t;

int64_t planned_length_ms(int64_t limit_minutes) {
    return limit_minutes > 0 ? limit_minutes * MS_PER_MINUTE : UNLIMITED_JOBS_LIFE_MS;
}

int64_t job_leaves_at_ms(const cluster_t *cluster, const job_t *job) {
    int64_t overtime_ms = MAX(cluster->conf.settings.over_time_limit_minutes, 0) * MS_PER_MINUTE;
    int64_t limit_ms = job_limit_time_ms(job, cluster->now_ms);
    int64_t end_ms = limit_ms ? limit_ms + overtime_ms : job->start_time_ms + UNLIMITED_JOBS_LIFE_MS;
    end_ms = job->grace_end_ms ? MIN(end_ms, job->grace_end_ms) : end_ms;
    if (job->reservation) {
        const reservation_entry_t *reservation = reservation_find(cluster, job->reservation);
        end_ms = MIN(end_ms, reservation_cutoff_ms(cluster, reservation, job->start_time_ms));
    }
    return MAX(job_is_under_way(job) ? end_ms : 0, cluster->now_ms + 1);
}

load_t claim_kept_load(const claim_t *claim, const job_t *job) {
    return claim->suspended && !job_awaits_its_cpus(job) ? load_when_suspended(&claim->load) : claim->load;
}

void timeline_clear(timeline_t *timeline) {
    EACH(agenda, timeline->agendas) {
        EACH(profile, agenda->profiles) {
            arrfree(profile->stretches);
        }
        arrfree(agenda->profiles);
        arrfree(agenda->bookings);
    }
    EACH(booking, timeline->licenses) {
        amounts_free(&booking->licenses);
    }
    arrfree(timeline->agendas);
    arrfree(timeline->licenses);
    for (ptrdiff_t index = 0; index < hmlen(timeline->clearances); index++) {
        arrfree(timeline->clearances[index].value);
    }
    hmfree(timeline->clearances);
}

static agenda_t *agenda_of(timeline_t *timeline, const node_entry_t *node) {
    while (arrlen(timeline->agendas) <= node->position) {
        arrput(timeline->agendas, (agenda_t){0});
    }
    return &timeline->agendas[node->position];
}

static ptrdiff_t index_at(const stretch_t *stretches, int64_t time_ms) {
    ptrdiff_t low = 0;
    for (ptrdiff_t high = arrlen(stretches) - 1; low < high;) {
        ptrdiff_t middle = (low + high + 1) / 2;
        if (stretches[middle].from_ms <= time_ms) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

// Makes a stretch begin at `time_ms`, and returns its index.
static ptrdiff_t split_at(profile_t *profile, int64_t time_ms) {
    ptrdiff_t index = index_at(profile->stretches, time_ms);
    if (profile->stretches[index].from_ms == time_ms) {
        return index;
    }
    stretch_t later = {.from_ms = time_ms, .room = profile->stretches[index].room};
    arrins(profile->stretches, index + 1, later);
    return index + 1;
}

static void add_stay(timeline_t *timeline, profile_t *profile, const stay_t *stay) {
    ptrdiff_t first = split_at(profile, stay->span.from_ms);
    ptrdiff_t end = split_at(profile, stay->span.until_ms);
    profile->stretches[first].bookings_begun += first ? stay->sign : 0;
    for (ptrdiff_t index = first; index < end; index++) {
        (stay->sign > 0 ? room_take : room_give)(&profile->stretches[index].room, &stay->load);
    }
    timeline->effort += end - first;
}

static stay_t stay_of_claim(cluster_t *cluster, const claim_t *claim) {
    const job_t *job = claim->job;
    return (stay_t){{0, job_leaves_at_ms(cluster, job)}, claim_kept_load(claim, job), +1};
}

static int compare_later_first(const void *a, const void *b) {
    return COMPARE(((const stay_t *)b)->span.until_ms, ((const stay_t *)a)->span.until_ms);
}

// Claims all begin in the past, so going back from the last to leave takes each load just once.
static profile_t profile_of_claims(timeline_t *timeline, const node_entry_t *node, const partition_t *partition) {
    AUTO_ARRAY stay_t *stays = NULL;
    EACH(claim, node->ledger.claims) {
        arrput(stays, stay_of_claim(timeline->cluster, claim));
    }
    array_sort(stays, compare_later_first);
    profile_t profile = {.partition = partition};
    stretch_t stretch = {.from_ms = FOREVER_MS, .room = room_when_idle(node, partition, NULL)};
    arrput(profile.stretches, stretch);
    EACH(stay, stays) {
        if (stay->span.until_ms < stretch.from_ms) {
            stretch.from_ms = stay->span.until_ms;
            arrput(profile.stretches, stretch);
        }
        room_take(&stretch.room, &stay->load);
    }
    stretch.from_ms = 0;
    arrput(profile.stretches, stretch);
    for (stretch_t *low = profile.stretches, *high = &arrlast(profile.stretches); low < high; low++, high--) {
        stretch = *low;
        *low = *high;
        *high = stretch;
    }
    timeline->effort += 2 * arrlen(stays);
    return profile;
}

const stretch_t *timeline_stretch_at(timeline_t *timeline, const node_entry_t *node, const partition_t *partition,
                                     int64_t time_ms) {
    agenda_t *agenda = agenda_of(timeline, node);
    ptrdiff_t index = 0;
    while (index < arrlen(agenda->profiles) && agenda->profiles[index].partition != partition) {
        index++;
    }
    if (index == arrlen(agenda->profiles)) {
        arrput(agenda->profiles, profile_of_claims(timeline, node, partition));
        EACH(booking, agenda->bookings) {
            add_stay(timeline, &agenda->profiles[index], booking);
        }
    }
    const stretch_t *stretches = agenda->profiles[index].stretches;
    return &stretches[index_at(stretches, time_ms)];
}

static void count_booking(timeline_t *timeline, span_t span, const portion_t *portions, const amount_t *licenses,
                          int sign) {
    EACH(portion, portions) {
        agenda_t *agenda = agenda_of(timeline, portion->node);
        arrput(agenda->bookings, ((stay_t){span, portion->load, sign}));
        EACH(profile, agenda->profiles) {
            add_stay(timeline, profile, &arrlast(agenda->bookings));
        }
    }
    if (licenses) {
        license_booking_t booking = {.span = span, .sign = sign};
        EACH(license, licenses) {
            arrput(booking.licenses, amount_copy(license));
        }
        arrput(timeline->licenses, booking);
    }
}

void timeline_book(timeline_t *timeline, span_t span, const portion_t *portions, const amount_t *licenses) {
    count_booking(timeline, span, portions, licenses, +1);
}

void timeline_cancel(timeline_t *timeline, span_t span, const portion_t *portions, const amount_t *licenses) {
    count_booking(timeline, span, portions, licenses, -1);
}

void timeline_note_start(timeline_t *timeline, const job_t *job) {
    for (ptrdiff_t index = 0; timeline->agendas && index < arrlen(job->shares); index++) {
        const node_entry_t *node = node_table_find(&timeline->cluster->nodes, job->shares[index].node);
        EACH(profile, agenda_of(timeline, node)->profiles) {
            stay_t stay = stay_of_claim(timeline->cluster, &arrlast(node->ledger.claims));
            add_stay(timeline, profile, &stay);
        }
    }
}

bool timeline_has_bookings(const timeline_t *timeline, const node_entry_t *node) {
    return node->position < arrlen(timeline->agendas) && timeline->agendas[node->position].bookings;
}

static int compare_clearances(const void *a, const void *b) {
    return COMPARE(((const clearance_t *)a)->time_ms, ((const clearance_t *)b)->time_ms);
}

typedef struct {
    int64_t time_ms;
    int64_t cpus;
} departure_t;

static int compare_departures(const void *a, const void *b) {
    return COMPARE(((const departure_t *)a)->time_ms, ((const departure_t *)b)->time_ms);
}

// `departures` is room to work in.
static int64_t clearance_ms(const cluster_t *cluster, const ledger_t *ledger, int64_t cpus, departure_t **departures) {
    if (!cpus || ledger->free_cpus >= cpus) {
        return 0;
    }
    int64_t missing = cpus - ledger->shape.cpu_count;
    arrsetlen(*departures, arrlenu(ledger->claims));
    EACH(claim, ledger->claims) {
        int64_t held = claim->suspended ? 0 : claim->load.cpus;
        (*departures)[claim - ledger->claims] = (departure_t){job_leaves_at_ms(cluster, claim->job), held};
        missing += held;
    }
    array_sort(*departures, compare_departures);
    int64_t time_ms = 0;
    for (ptrdiff_t index = 0; missing > 0 && index < arrlen(*departures); index++) {
        time_ms = (*departures)[index].time_ms;
        missing -= (*departures)[index].cpus;
    }
    return missing > 0 ? FOREVER_MS : time_ms;
}

// Counts are rounded down to a power of two, so that few such lists are made.
const clearance_t *timeline_clearances(timeline_t *timeline, int64_t cpus) {
    while (cpus & (cpus - 1)) {
        cpus &= cpus - 1;
    }
    if (hmgeti(timeline->clearances, cpus) < 0) {
        clearance_t *clearances = NULL;
        AUTO_ARRAY departure_t *departures = NULL;
        EACH(node, timeline->cluster->nodes.all) {
            clearance_t clearance = {clearance_ms(timeline->cluster, &(*node)->ledger, cpus, &departures),
                                     (*node)->position};
            if (clearance.time_ms < FOREVER_MS) {
                arrput(clearances, clearance);
            }
        }
        array_sort(clearances, compare_clearances);
        hmput(timeline->clearances, cpus, clearances);
        timeline->effort += 2 * arrlen(clearances);
    }
    return hmget(timeline->clearances, cpus);
}

static int64_t licenses_booked_at(const timeline_t *timeline, const char *name, int64_t time_ms) {
    int64_t count = 0;
    EACH(booking, timeline->licenses) {
        if (spans_overlap(booking->span, (span_t){time_ms, time_ms + 1})) {
            count += booking->sign * amounts_count(booking->licenses, name, NULL);
        }
    }
    return count;
}

int64_t timeline_booked_licenses(const timeline_t *timeline, const char *name, span_t span) {
    int64_t most = licenses_booked_at(timeline, name, span.from_ms);
    EACH(booking, timeline->licenses) {
        if (booking->span.from_ms > span.from_ms && booking->span.from_ms < span.until_ms) {
            int64_t count = licenses_booked_at(timeline, name, booking->span.from_ms);
            most = MAX(most, count);
        }
    }
    return most;
}

int64_t timeline_next_license_return_ms(const timeline_t *timeline, int64_t time_ms) {
    int64_t next_ms = FOREVER_MS;
    EACH(booking, timeline->licenses) {
        next_ms = booking->span.until_ms > time_ms ? MIN(next_ms, booking->span.until_ms) : next_ms;
    }
    return next_ms;
}
