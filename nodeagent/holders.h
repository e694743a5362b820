// The agent's links to the holders of its running steps, and to the launcher that forks them.
#pragma once

#include <uv.h>

#include "common/bus/message.h"
#include "nodeagent/wire.h"

#define HOLDER_PROGRAM "jitney-holder"

typedef struct holders holders_t;

// Called once for each step that was launched or attached, perhaps before that call returns.
typedef void step_ended_t(void *context, const outcome_t *outcome);

// A holder has a parcel for its srun, or the answer to an inquiry.
typedef void dispatch_ready_t(void *context, const dispatch_t *dispatch);

// `spool_lock` is lent to each launcher. The first starts with the first launch.
holders_t *holders_new(uv_loop_t *loop, int spool_lock, step_ended_t *ended, dispatch_ready_t *dispatch_ready,
                       void *context);

// The steps run on.
void holders_destroy(holders_t **holders);

void holders_launch(holders_t *holders, const assignment_t *assignment);

// Follows a step that is claimed in the spool.
void holders_attach(holders_t *holders, const step_id_t *step);

// For a step that has ended.
void holders_forget(holders_t *holders, const step_id_t *step);

// Kept until the holder can be reached.
void holders_instruct(holders_t *holders, const step_id_t *step, const instruction_t *instruction);

// The same for a parcel from srun; but that is dropped if much is waiting for the holder already.
void holders_pass_parcel(holders_t *holders, const message_t *message);

// Likewise a step.usage, whose answer comes back as a dispatch. If it is dropped, its asker sends it again.
void holders_pass_inquiry(holders_t *holders, bytes_t packed_referral);

// Tries again to reach the holders that could not be, as when the agent had no descriptor left.
void holders_retry(holders_t *holders);
