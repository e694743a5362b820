// srun's lanes to the holders of its step, one on each node.
#pragma once

#include "common/bus/client.h"
#include "common/bus/lane.h"

typedef struct {
    const step_part_t *part;
    lane_t lanes[LANE_COUNT];
    bool wants_input;
    bool is_done; // it has said its last
} hand_t;

typedef struct {
    client_t *client;
    step_id_t step;
    hand_t *hands; // in the order of the step's parts
    struct {
        char *key;
        hand_t *value;
    } * by_node;
} crew_t;

// The client and the step must outlive it.
crew_t crew_new(client_t *client, const step_t *step);
void crew_clear(crew_t *crew);

// Takes in a parcel, if it comes from one of the step's nodes.
void crew_hear(crew_t *crew, const message_t *message);

// Sends what is due, and returns when more will be, on the steady clock.
int64_t crew_flush(crew_t *crew);

void hand_command(hand_t *hand, const task_command_t *command);
// To all that are not done.
void crew_command(crew_t *crew, task_command_t command);

bool crew_is_done(const crew_t *crew);
