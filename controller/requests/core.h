// The controller without its plumbing: messages and the time go in, and effects come out through a world_t.
// The daemon and the tests drive this same core.
#pragma once

#include "common/protocol/verbs.h"
#include "controller/requests/call.h"
#include "controller/sched/scheduler.h"

typedef struct {
    cluster_t *cluster;
    scheduler_t scheduler;
    bool paused;
} core_t;

// Takes what `snapshot` and `conf` hold.
core_t *core_new(world_t world, snapshot_t *snapshot, conf_t *conf, int64_t now_ms);
void core_destroy(core_t **core);

typedef struct {
    problem_t problem;
    bytes_t *pages;            // a growing array of packed replies; empty if there is a problem
    awaited_t awaited;         // as in call_t
    long_answer_t *unfinished; // if there is one, there are no pages yet: see core_continue
} answer_t;

void answer_clear(answer_t *answer);

// NULL if there is none of that name.
const verb_t *core_find_verb(const char *name);
role_t core_least_role(const verb_t *verb);

// The answer may be sent once the effects so far have taken hold.
answer_t core_request(core_t *core, int64_t now_ms, const sender_t *sender, const verb_t *verb, bytes_t body);

// Works a little more on an answer to `sender` that is unfinished. Any other input may come between two calls.
void core_continue(core_t *core, int64_t now_ms, const sender_t *sender, answer_t *answer);

// Its two halves, for a request whose `reply` the loop must partly fill in between them.
bool core_read_request(const verb_t *verb, bytes_t body, void *request, problem_t *problem);
answer_t core_answer(core_t *core, int64_t now_ms, const sender_t *sender, const verb_t *verb, const void *request,
                     void *reply);

// A notice from an agent or a broker. Fails if it is malformed, or not from one.
bool core_notice(core_t *core, int64_t now_ms, const sender_t *sender, const char *verb, bytes_t body, char **error);

// Schedules nothing until core_resume, core_wake or a request of another kind, so that submissions and agents' notices
// count as happening together, and cost one pass.
void core_pause(core_t *core);
void core_resume(core_t *core);

// To be called once a second.
void core_tick(core_t *core, int64_t now_ms);

// To be called at core_next_alarm_ms, unless that is 0.
void core_wake(core_t *core, int64_t now_ms);
int64_t core_next_alarm_ms(core_t *core);
