// An agent that speaks the whole of its side of the protocol, and runs nothing.
#pragma once

#include "common/bus/message.h"
#include "common/protocol/agent.h"

typedef struct {
    char *node;
    void *socket;
    bool remote; // it is its host's broker too; else its socket is to the head's, by ipc
    char *session;
    int64_t last_order; // 0 until it is welcomed
    step_id_t *running;
    step_result_t *ended;   // and not yet forgotten
    int64_t seconds;        // that have passed
    int64_t unanswered_s;   // since it registered
    int64_t report_pause_s; // what is left of the pauses that it was granted, as an agent
    int64_t beat_pause_s;   // and as a member
    bool awaits_head;
} pretender_t;

void pretender_clear(pretender_t *agent);

// For a new connection: what is sent waits in the socket until there is one.
void pretender_greet(pretender_t *agent);
// To be called each second. False if it has sent nothing since it was last answered.
bool pretender_tick(pretender_t *agent);

// Takes all that the socket has. A prolog ends at once, and so does every other step unless `holds`.
void pretender_listen(pretender_t *agent, bool holds);

// Reports up to `most` of its running steps as having ended well, and returns how many.
int64_t pretender_end_steps(pretender_t *agent, int64_t most);
