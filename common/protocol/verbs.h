// Every request that a client can make of the controller.
#pragma once

#include "common/protocol/accounts.h"
#include "common/protocol/envelope.h"
#include "common/protocol/examination.h"
#include "common/protocol/explanation.h"
#include "common/protocol/history.h"
#include "common/protocol/job_requests.h"
#include "common/protocol/node.h"
#include "common/protocol/output.h"
#include "common/protocol/partition.h"
#include "common/protocol/reservation.h"
#include "common/protocol/statistics.h"
#include "common/protocol/step_requests.h"
#include "common/protocol/usage_query.h"

// Its name in C, its name in messages, the records of its request and reply, and whether it can change anything.
#define VERBS(V)                                                                     \
    V(account_list, "account.list", nothing, account_listing, false)                 \
    V(account_change, "account.change", account_change, nothing, true)               \
    V(account_shares, "account.shares", nothing, share_listing, false)               \
    V(cluster_info, "cluster.info", nothing, cluster_info, false)                    \
    V(cluster_configuration, "cluster.configuration", nothing, configuration, false) \
    V(cluster_reconfigure, "cluster.reconfigure", nothing, configuration, true)      \
    V(cluster_statistics, "cluster.statistics", nothing, statistics, false)          \
    V(cluster_recount, "cluster.recount", nothing, nothing, true)                    \
    V(event_snapshot, "event.snapshot", snapshot_request, snapshot_reply, false)     \
    V(event_replay, "event.replay", replay_request, replay_reply, false)             \
    V(history_list, "history.list", history_query, history_listing, false)           \
    V(job_submit, "job.submit", submission, submit_reply, true)                      \
    V(job_list, "job.list", job_query, job_listing, false)                           \
    V(job_priorities, "job.priorities", job_filter, priority_listing, false)         \
    V(job_script, "job.script", script_query, script_reply, false)                   \
    V(job_why, "job.why", question, explanation, false)                              \
    V(job_cancel, "job.cancel", cancel_request, job_outcome, true)                   \
    V(job_update, "job.update", job_update, job_outcome, true)                       \
    V(job_hold, "job.hold", job_action, job_outcome, true)                           \
    V(job_release, "job.release", job_action, job_outcome, true)                     \
    V(job_requeue, "job.requeue", job_action, job_outcome, true)                     \
    V(job_suspend, "job.suspend", job_action, job_outcome, true)                     \
    V(job_resume, "job.resume", job_action, job_outcome, true)                       \
    V(job_top, "job.top", job_action, job_outcome, true)                             \
    V(job_notify, "job.notify", job_action, job_outcome, true)                       \
    V(license_list, "license.list", nothing, license_listing, false)                 \
    V(job_run, "job.run", run_request, run_reply, true)                              \
    V(job_await, "job.await", job_wait, job_news, false)                             \
    V(job_finish, "job.finish", job_finish, nothing, true)                           \
    V(step_create, "step.create", step_request, step_grant, true)                    \
    V(step_await, "step.await", step_wait, step_news, false)                         \
    V(step_list, "step.list", step_query, step_listing, false)                       \
    V(step_cancel, "step.cancel", step_cancel, nothing, true)                        \
    V(node_list, "node.list", node_query, node_listing, false)                       \
    V(node_update, "node.update", node_update, nothing, true)                        \
    V(node_delete, "node.delete", node_deletion, nothing, true)                      \
    V(reservation_list, "reservation.list", nothing, reservation_listing, false)     \
    V(reservation_create, "reservation.create", reservation, reservation, true)      \
    V(reservation_update, "reservation.update", reservation, reservation, true)      \
    V(reservation_delete, "reservation.delete", reservation, nothing, true)          \
    V(partition_list, "partition.list", nothing, partition_listing, false)           \
    V(partition_create, "partition.create", partition_change, nothing, true)         \
    V(partition_update, "partition.update", partition_change, nothing, true)         \
    V(partition_delete, "partition.delete", partition_change, nothing, true)

// Likewise those that the controller passes on to a node's agent; see common/protocol/referral.h.
#define REFERRED_VERBS(V)                                          \
    V(job_output, "job.output", output_query, output_piece, false) \
    V(step_usage, "step.usage", usage_query, live_usage, false)    \
    V(node_examine, "node.examine", examination, diagnosis, false)

typedef struct {
    const char *name;
    const record_type_t *(*request)(void);
    const record_type_t *(*reply)(void);
    bool changes;
} verb_t;

#define DECLARE_VERB(name, ...) extern const verb_t verb_##name;
VERBS(DECLARE_VERB)
REFERRED_VERBS(DECLARE_VERB)

bool verb_is_referred(const char *name);
