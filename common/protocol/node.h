// Nodes, and the bodies of the node.* requests that commands send.
#pragma once

#include "common/protocol/containment.h"
#include "common/protocol/job.h"

#define HARDWARE_FIELDS(F)                                                \
    F(INT, cpus, "Handed out: one for each thread, or one for each core") \
    F(INT, boards, "At least 1")                                          \
    F(INT, sockets, "In all")                                             \
    F(INT, cores_per_socket, "At least 1")                                \
    F(INT, threads_per_core, "At least 1")                                \
    F(INT, memory_mb, "RealMemory")                                       \
    F(INT, gpus, "The NVIDIA device files that an agent has found")       \
    F(INT, tmp_disk_mb, "TmpDisk")
RECORD_TYPE(hardware, HARDWARE_FIELDS);

// One kind of generic resource on a node. GPUs are always devices; others are if gres.conf gives them files.
#define NODE_GRES_FIELDS(F)                                                                             \
    F(TEXT, name, "gpu")                                                                                \
    F(TEXT, type, "a100; empty if it has none")                                                         \
    F(INT, count, "How many")                                                                           \
    F(BOOL, unconsumed, "no_consume: jobs can ask for it, and do not use it up")                        \
    F(INTS, indices, "For devices: their numbers among all of the node's of that name, counted from 0") \
    F(TEXTS, files, "For each of those, its path; empty if gres.conf names none")                       \
    F(INTS, sockets, "For each of those, the socket that it is near, or -1; empty if gres.conf has no Cores")
RECORD_TYPE(node_gres, NODE_GRES_FIELDS);

// What a NodeName line says of one node, or what a node that no line names said of itself.
#define NODE_SPEC_FIELDS(F)                                              \
    F(TEXT, name, "NodeName")                                            \
    F(RECORD(hardware), hardware, "With every field filled in")          \
    F(INT, reserved_memory_mb, "MemSpecLimit: kept back for the system") \
    F(INT, weight, "Lighter nodes are used first")                       \
    F(TEXTS, features, "Features")                                       \
    F(TEXT, gres, "Gres, as Slurm shows it")                             \
    F(RECORDS(node_gres), resources, "What that and gres.conf come to")  \
    F(BOOL, starts_future, "State=FUTURE")                               \
    F(BOOL, starts_down, "State=DOWN")                                   \
    F(BOOL, starts_drained, "State=DRAIN, FAIL or FAILING")              \
    F(TEXT, reason, "Reason, for those")
RECORD_TYPE(node_spec, NODE_SPEC_FIELDS);

#define AGENT_INFO_FIELDS(F)                                               \
    F(TEXT, version, "Jitney's")                                           \
    F(TEXT, host_name, "Of the machine")                                   \
    F(TEXT, architecture, "uname -m")                                      \
    F(TEXT, system, "uname -srv")                                          \
    F(INT, pid, "The agent's")                                             \
    F(INT, boot_time_ms, "On the machine's own clock")                     \
    F(INT, start_time_ms, "The agent's, likewise")                         \
    F(RECORD(means), means, "By which it holds jobs to their allocations") \
    F(BOOL, pretend, "It claims whatever hardware its node is said to have")
RECORD_TYPE(agent_info, AGENT_INFO_FIELDS);

// The public record: stored, and the body of node.* events.
#define NODE_FIELDS(F)                                                                    \
    F(RECORD(node_spec), spec, "As configured")                                           \
    F(BOOL, joined, "No line of slurm.conf names it")                                     \
    F(TEXTS, features, "Those of `spec`, unless an administrator has changed them since") \
    F(TEXTS, active_features, "The ones that jobs can ask for")                           \
    F(INT, weight, "Likewise that of `spec`")                                             \
    F(BOOL, down, "It has no jobs and takes none")                                        \
    F(BOOL, future, "It is down because it is not there yet, and listings leave it out")  \
    F(BOOL, drain, "It takes no new jobs")                                                \
    F(BOOL, failing, "It is drained because it is expected to fail")                      \
    F(BOOL, unheard, "It is down because its agent fell silent")                          \
    F(BOOL, short_of_hardware, "It is drained because it has less than slurm.conf says")  \
    F(BOOL, short_of_spool, "It is drained until its spool has room")                     \
    F(TEXT, reason, "Why it is down or drained")                                          \
    F(INT, reason_uid, "Who said so")                                                     \
    F(TEXT, reason_user, "Their name")                                                    \
    F(INT, reason_time_ms, "When")                                                        \
    F(TEXT, comment, "An administrator's")                                                \
    F(TEXT, extra, "Likewise")                                                            \
    F(RECORD(agent_info), agent, "From its last registration; empty if it has never registered")
RECORD_TYPE(node, NODE_FIELDS);

#define NODE_ROW_FIELDS(F)                                                                 \
    F(RECORD(node), node, "As stored")                                                     \
    F(BOOL, responding, "Its agent is registered and has been heard lately")               \
    F(RECORD(means), containment, "Those of its agent's means that the site lets it use")  \
    F(BOOL, completing, "A job that has ended still holds some of it")                     \
    F(BOOL, reserved, "A reservation has it now")                                          \
    F(BOOL, in_maintenance, "One with the flag MAINT")                                     \
    F(INT, allocated_cpus, "Held by jobs that are not suspended")                          \
    F(INT, allocated_memory_mb, "Held by jobs")                                            \
    F(RECORDS(gres_share), allocated_gres, "Held by jobs: one for each of spec.resources") \
    F(TEXTS, partitions, "That it is in")                                                  \
    F(INT, load_hundredths, "The one-minute load average, as last reported")               \
    F(INT, free_memory_mb, "As last reported")                                             \
    F(INT, last_busy_time_ms, "When a job last left it, or the controller started")
RECORD_TYPE(node_row, NODE_ROW_FIELDS);

#define NODE_QUERY_FIELDS(F)                                                        \
    F(TEXT, nodes, "A host list, in which unknown names are skipped; all if empty") \
    F(TEXTS, fields, "Paths in a row; the whole row if empty")
RECORD_TYPE(node_query, NODE_QUERY_FIELDS);

#define NODE_LISTING_FIELDS(F) F(RECORDS(node_row), rows, "In the cluster's order, or that of the query's list")
RECORD_TYPE(node_listing, NODE_LISTING_FIELDS);

#define NODE_CHANGES(E)                                                  \
    E(NODE_KEEP_STATE, "keep")                                           \
    E(NODE_SET_DOWN, "down")                                             \
    E(NODE_SET_FUTURE, "future")                                         \
    E(NODE_DRAIN, "drain")                                               \
    E(NODE_FAIL, "fail") /* like drain, and shown apart */               \
    E(NODE_UNDRAIN, "undrain")                                           \
    E(NODE_RESUME, "resume") /* refused for a node that is in service */ \
    E(NODE_SET_IDLE, "idle") /* like resume, and never refused */
ENUMERATION(node_change, NODE_CHANGES);

static inline bool node_change_needs_reason(node_change_t change) {
    return change == NODE_SET_DOWN || change == NODE_DRAIN || change == NODE_FAIL;
}

#define NODE_UPDATE_FIELDS(F)                                                                                 \
    F(TEXT, nodes, "A host list, or ALL")                                                                     \
    F(ENUM(node_change), change, "Down, drain and fail need a reason")                                        \
    F(TEXTS, fields, "Those of `values` to apply: reason, features, active_features, weight, comment, extra") \
    F(RECORD(node), values, "The new values")
RECORD_TYPE(node_update, NODE_UPDATE_FIELDS);

#define NODE_DELETION_FIELDS(F) F(TEXT, nodes, "A host list of idle nodes that slurm.conf does not name")
RECORD_TYPE(node_deletion, NODE_DELETION_FIELDS);
