// Requests whose answers wait for a change to a job or step, so that srun and salloc need neither poll nor hear of
// others' jobs. Nothing here is stored: a client asks again after a silence.
#pragma once

#include "common/bus/message.h"
#include "controller/requests/call.h"

// Zeroed, it is empty.
typedef struct {
    struct bench *benches; // by what is awaited
    struct {
        int64_t key; // a uid
        int64_t value;
    } * bytes;
} waiting_room_t;

typedef struct {
    message_t request;
    int64_t due_ms; // when it is answered whatever the news
} waiter_t;

void waiting_room_clear(waiting_room_t *room);

// Keeps a copy, unless one of that key is there. False if its user has too many there.
bool waiting_room_admit(waiting_room_t *room, awaited_t awaited, const message_t *request, int64_t due_ms);

// These move waiters to the end of a growing array, in the order in which they came: those who wait for this, and those
// who are due.
void waiting_room_call(waiting_room_t *room, awaited_t awaited, waiter_t **called);
void waiting_room_call_due(waiting_room_t *room, int64_t now_ms, waiter_t **called);
