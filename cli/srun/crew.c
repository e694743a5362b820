#include "cli/srun/crew.h"

#include "common/host/clock.h"

crew_t crew_new(client_t *client, const step_t *step) {
    crew_t crew = {.client = client, .step = step_id_of_tasks(step)};
    EACH(part, step->parts) {
        hand_t hand = {.part = part};
        for (int name = 0; name < LANE_COUNT; name++) {
            hand.lanes[name].window = lane_window_among(arrlen(step->parts));
        }
        hand.lanes[LANE_TASKS].owes_receipt = true; // so that its first output need not ask for credit
        arrput(crew.hands, hand);
    }
    EACH(hand, crew.hands) {
        shput(crew.by_node, hand->part->share.node, hand);
    }
    return crew;
}

void crew_clear(crew_t *crew) {
    EACH(hand, crew->hands) {
        for (int name = 0; name < LANE_COUNT; name++) {
            lane_clear(&hand->lanes[name]);
        }
    }
    arrfree(crew->hands);
    shfree(crew->by_node);
}

void crew_hear(crew_t *crew, const message_t *message) {
    const sender_t *sender = &message->envelope.sender;
    hand_t *hand = sender->role == ROLE_NODE ? shget(crew->by_node, text_or(sender->node, "")) : NULL;
    AUTO_RECORD(parcel) parcel = {0};
    AUTO_FREE char *error = NULL;
    if (hand && record_unpack(parcel_type(), message->body, &parcel, &error) &&
        step_ids_equal(parcel.step, crew->step)) {
        lane_hear(&hand->lanes[parcel.lane], &parcel);
    }
}

// One that is done is only answered, since it may have missed its last receipt.
int64_t crew_flush(crew_t *crew) {
    int64_t now_ms = clock_steady_ms();
    int64_t next_ms = INT64_MAX;
    EACH(hand, crew->hands) {
        for (int name = 0; name < LANE_COUNT; name++) {
            lane_t *lane = &hand->lanes[name];
            for (parcel_t parcel; (!hand->is_done || lane->owes_receipt) && lane_next_parcel(lane, now_ms, &parcel);) {
                parcel.step = crew->step;
                parcel.lane = name;
                AUTO(bytes_free) bytes_t packed = record_pack(parcel_type(), &parcel);
                client_send_parcel(crew->client, hand->part->share.node, packed);
            }
            next_ms = lane->probe_time_ms && !hand->is_done ? MIN(next_ms, lane->probe_time_ms) : next_ms;
        }
    }
    return next_ms;
}

void hand_command(hand_t *hand, const task_command_t *command) {
    lane_put(&hand->lanes[LANE_CONTROL], record_pack(task_command_type(), command));
}

void crew_command(crew_t *crew, task_command_t command) {
    EACH(hand, crew->hands) {
        if (!hand->is_done) {
            hand_command(hand, &command);
        }
    }
}

bool crew_is_done(const crew_t *crew) {
    EACH(hand, crew->hands) {
        if (!hand->is_done) {
            return false;
        }
    }
    return true;
}
