// What passes between the agent, its launcher and the holders: records, framed on unix stream sockets.
// Holders outlive an upgrade of the agent, so fields may be added here, but none may change its meaning.
#pragma once

#include "common/host/wire_stream.h"
#include "common/protocol/agent.h"
#include "common/protocol/envelope.h"
#include "common/protocol/referral.h"
#include "nodeagent/contain/enclosure.h"

// The launcher starts in the spool, with these two descriptors.
enum { LAUNCHER_CHANNEL = 3, LAUNCHER_SPOOL_LOCK = 4 };

// Agent to launcher: all that a holder needs to run a step.
#define ASSIGNMENT_FIELDS(F)                                                               \
    F(RECORD(step_id), step, "Which")                                                      \
    F(RECORD(launch), launch, "As the controller sent it")                                 \
    F(RECORD(node_settings), settings, "Those in force")                                   \
    F(RECORD(enclosure), enclosure, "The launch's bounds on this machine")                 \
    F(TEXT, node, "The node's name")                                                       \
    F(TEXT, dir, "The cluster's folder on this host")                                      \
    F(INTS, groups, "The owner's on this host, if the launcher has lately looked them up") \
    F(INT, descriptor_limit, "The soft NOFILE limit, before the agent raised its own")
RECORD_TYPE(assignment, ASSIGNMENT_FIELDS);

// Launcher to agent: the answer to an assignment.
#define RECEIPT_FIELDS(F)             \
    F(RECORD(step_id), step, "Which") \
    F(TEXT, failure, "Why it has no holder; empty if it has one")
RECORD_TYPE(receipt, RECEIPT_FIELDS);

// Agent to holder.
#define INSTRUCTION_FIELDS(F)                                      \
    F(ENUM(order_kind), kind, "Stop, signal or notify")            \
    F(ENUM(stop_cause), cause, "For stop")                         \
    F(INT, grace_ms, "For stop: the time from SIGTERM to SIGKILL") \
    F(INT, signal, "For signal")                                   \
    F(ENUM(signal_target), target, "For signal")                   \
    F(TEXT, text, "For notify")                                    \
    F(BOOL, abandoned, "For stop, as in an order")                 \
    F(BOOL, has_sruns, "Likewise")                                 \
    F(RECORD(referral), inquiry, "With no kind: a step.usage")     \
    F(BYTES, parcel, "With no kind: from srun, packed")            \
    F(RECORD(sender), sender, "Who sent that")                     \
    F(TEXTS, route, "The way back")
RECORD_TYPE(instruction, INSTRUCTION_FIELDS);

// How a step ended, as its holder leaves it in the spool.
#define OUTCOME_FIELDS(F)                             \
    F(RECORD(step_result), result, "Without its age") \
    F(INT, end_time_ms, "On this host's wall clock")
RECORD_TYPE(outcome, OUTCOME_FIELDS);

// Holder to agent.
#define DISPATCH_FIELDS(F)                                            \
    F(RECORD(outcome), outcome, "While the spool is too full for it") \
    F(RECORD(referral), inquiry, "Or one that has been answered")     \
    F(BYTES, parcel, "Or else this: for srun, packed")                \
    F(TEXTS, route, "The way there")
RECORD_TYPE(dispatch, DISPATCH_FIELDS);
