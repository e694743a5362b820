#include "nodeagent/holder/tether.h"

#include "common/host/clock.h"
#include "common/limits.h"
#include "nodeagent/holder/child.h"

tether_t tether_new(const assignment_t *assignment, supervisor_t *supervisor) {
    tether_t tether = {.assignment = assignment, .supervisor = supervisor};
    for (int name = 0; name < LANE_COUNT; name++) {
        tether.lanes[name].window = lane_window_among(assignment->launch.tasks.node_count);
    }
    return tether;
}

void tether_clear(tether_t *tether) {
    texts_free(&tether->route);
    for (int name = 0; name < LANE_COUNT; name++) {
        lane_clear(&tether->lanes[name]);
    }
}

// The roots of members do not trust one another.
static bool is_owner(const launch_t *launch, const sender_t *sender) {
    return sender->uid == launch->uid &&
           (sender->role != ROLE_READER || text_equal(sender->host, launch->tasks.srun_host));
}

void tether_hear(tether_t *tether, const instruction_t *instruction) {
    AUTO_RECORD(parcel) parcel = {0};
    AUTO_FREE char *error = NULL;
    if (!is_owner(&tether->assignment->launch, &instruction->sender) || !instruction->route ||
        !record_unpack_bounded(parcel_type(), instruction->parcel, MAX_REQUEST_ITEMS, &parcel, &error)) {
        return;
    }
    if (!tether->route) {
        tether->route = texts_copy(instruction->route);
    }
    if (text_equal(tether->route[0], instruction->route[0])) {
        lane_hear(&tether->lanes[parcel.lane], &parcel);
    }
}

int64_t tether_flush(tether_t *tether) {
    int64_t now_ms = clock_steady_ms();
    int64_t next_ms = NO_DEADLINE;
    for (int name = 0; tether->route && name < LANE_COUNT; name++) {
        lane_t *lane = &tether->lanes[name];
        for (parcel_t parcel; lane_next_parcel(lane, now_ms, &parcel);) {
            parcel.step = tether->assignment->step;
            parcel.lane = name;
            AUTO(bytes_free) bytes_t packed = record_pack(parcel_type(), &parcel);
            supervisor_send(tether->supervisor, &(dispatch_t){.parcel = packed, .route = tether->route});
        }
        next_ms = lane->probe_time_ms ? MIN(next_ms, lane->probe_time_ms) : next_ms;
    }
    return next_ms;
}

void tether_tell(tether_t *tether, tiding_t tiding) {
    lane_put(&tether->lanes[LANE_TASKS], record_pack(tiding_type(), &tiding));
}

bool tether_is_settled(const tether_t *tether) {
    return lane_is_settled(&tether->lanes[LANE_TASKS]) && lane_is_settled(&tether->lanes[LANE_MPI]);
}
