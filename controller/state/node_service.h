// Nodes entering and leaving the cluster, and going in and out of service.
#pragma once

#include "controller/state/cluster.h"

// Who took a node out, and why.
typedef struct {
    const char *text;
    int64_t uid;
} node_reason_t;

// Stores and announces a change to the node's record.
void node_announce(cluster_t *cluster, node_entry_t *node);

// Adds a node of this description, or gives it to the node of that name. What an administrator has changed stays,
// unless the description changes it too. cluster_layout_changed must follow.
node_entry_t *node_describe(cluster_t *cluster, const node_spec_t *spec, bool joined);

// The description of a node that slurm.conf does not name, under NodeName=DEFAULT.
node_spec_t node_joined_spec(const cluster_t *cluster, const char *name, const hardware_t *hardware, char **features);

// It must hold no job. cluster_layout_changed must follow.
void node_delete(cluster_t *cluster, node_entry_t *node);

// Brings the nodes into line with the configuration.
void nodes_configure(cluster_t *cluster);

// The rest change the record, and leave node_announce to the caller.
void node_set_reason(cluster_t *cluster, node_entry_t *node, node_reason_t reason);
// Its jobs are requeued or fail, and what is left of them there is killed.
void node_set_down(cluster_t *cluster, node_entry_t *node);
// The same, and listings leave it out until it arrives or is set down.
void node_set_future(cluster_t *cluster, node_entry_t *node);
// Puts a future node in service, and leaves any other as it is.
void node_arrive(node_entry_t *node);
// Drains it, with this reason unless it has one.
void node_drain_for(cluster_t *cluster, node_entry_t *node, const char *reason);
// Clears the reason of a node that is neither down nor drained.
void node_tidy_reason(node_entry_t *node);

// To be called once a second. Silence is counted in calls, so a controller that was stalled blames no node.
void nodes_count_second(cluster_t *cluster);
