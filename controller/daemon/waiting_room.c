#include "controller/daemon/waiting_room.h"

#include "common/limits.h"

struct bench {
    awaited_t key;
    waiter_t *value;
};

static void charge(waiting_room_t *room, const message_t *request, int64_t count) {
    int64_t uid = request->envelope.sender.uid;
    int64_t bytes = hmget(room->bytes, uid) + count * ((int64_t)request->body.size + KIB);
    hmput(room->bytes, uid, bytes);
}

void waiting_room_clear(waiting_room_t *room) {
    AUTO_ARRAY waiter_t *everyone = NULL;
    waiting_room_call_due(room, INT64_MAX, &everyone);
    EACH(waiter, everyone) {
        message_clear(&waiter->request);
    }
    hmfree(room->benches);
    hmfree(room->bytes);
}

bool waiting_room_admit(waiting_room_t *room, awaited_t awaited, const message_t *request, int64_t due_ms) {
    waiter_t *waiters = hmget(room->benches, awaited);
    EACH(waiter, waiters) {
        if (text_equal(waiter->request.envelope.key, request->envelope.key)) {
            return true;
        }
    }
    if (hmget(room->bytes, request->envelope.sender.uid) > MAX_USER_WAITING_BYTES) {
        return false;
    }
    message_t copy = {envelope_copy(&request->envelope), bytes_copy(request->body.data, request->body.size)};
    arrput(waiters, ((waiter_t){copy, due_ms}));
    hmput(room->benches, awaited, waiters);
    charge(room, request, 1);
    return true;
}

static void call_from(waiting_room_t *room, awaited_t awaited, int64_t due_by_ms, waiter_t **called) {
    AUTO_ARRAY waiter_t *waiters = hmget(room->benches, awaited);
    waiter_t *staying = NULL;
    EACH(waiter, waiters) {
        if (waiter->due_ms <= due_by_ms) {
            charge(room, &waiter->request, -1);
            arrput(*called, *waiter);
        } else {
            arrput(staying, *waiter);
        }
    }
    if (staying) {
        hmput(room->benches, awaited, staying);
    } else {
        (void)hmdel(room->benches, awaited);
    }
}

void waiting_room_call(waiting_room_t *room, awaited_t awaited, waiter_t **called) {
    call_from(room, awaited, INT64_MAX, called);
}

// Backwards, as deleting from the map moves its last entry.
void waiting_room_call_due(waiting_room_t *room, int64_t now_ms, waiter_t **called) {
    for (ptrdiff_t index = hmlen(room->benches) - 1; index >= 0; index--) {
        call_from(room, room->benches[index].key, now_ms, called);
    }
}
