// Commands under way. Each sends its request again until it is answered or its time is up, as a real one does.
#pragma once

#include "common/protocol/verbs.h"
#include "tests/simulation/simulation.h"

// `problem` is NULL if the request was granted with `reply`, and has the code timed_out if its outcome is unknown.
typedef void answered_t(simulation_t *simulation, int64_t tag, bytes_t reply, const problem_t *problem);

typedef struct {
    int64_t uid;
    int64_t pid;
    answered_t *answered; // may be NULL
    int64_t tag;
} caller_t;

void clients_create(simulation_t *simulation);
void clients_destroy(simulation_t *simulation);

void clients_ask(simulation_t *simulation, caller_t caller, const verb_t *verb, const void *request);
void clients_receive(simulation_t *simulation, const message_t *reply);

// Whether a request that can change something may still be carried out.
bool clients_may_change_things(const simulation_t *simulation);
