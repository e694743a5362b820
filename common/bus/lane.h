// One end of a lane: messages that arrive once and in order, over parcels that may be lost. The sender keeps each until
// its receipt, and sends no more than the receiver has given credit for, so a slow reader fills no queue on the way.
// It is pure. Times are on a steady clock.
#pragma once

#include "common/protocol/task_io.h"

typedef struct {
    int64_t window; // how many messages may wait here to be taken

    bytes_t *outbox; // from the first that has no receipt
    int64_t confirmed;
    int64_t sent;
    int64_t limit; // 0 until the peer is heard
    int64_t round;
    int64_t probe_time_ms; // 0 while nothing is awaited
    int64_t probe_wait_ms;

    bytes_t *inbox;
    int64_t received;
    int64_t peer_round;
    bool has_missed;
    bool owes_receipt;
} lane_t;

// `(lane_t){.window = N}` is a new one.
void lane_clear(lane_t *lane);

// The window that keeps all that is on its way to one reader, from so many senders, within a few megabytes.
int64_t lane_window_among(int64_t sender_count);

// Whether a further message would leave at once. One that is put anyway waits its turn.
bool lane_has_room(const lane_t *lane);
// The same, or nothing is on its way: a lane gets its first credit only once it has something to send.
bool lane_wants_more(const lane_t *lane);
// Takes `message`.
void lane_put(lane_t *lane, bytes_t message);
// Whether the peer has all that was put.
bool lane_is_settled(const lane_t *lane);

// The next message, which the caller frees. Taking it gives the peer credit for another.
bool lane_take(lane_t *lane, bytes_t *message);

// May take the parcel's data.
void lane_hear(lane_t *lane, parcel_t *parcel);

// Fills in the next parcel that is due, less its step and lane. Its data is lent. Call it until it returns false after
// any of the above, and at `probe_time_ms`.
bool lane_next_parcel(lane_t *lane, int64_t now_ms, parcel_t *parcel);
