// The controller's state. Each part has its own header, which says who may change it.
#pragma once

#include "common/protocol/statistics.h"
#include "common/protocol/step_requests.h"
#include "controller/state/account_table.h"
#include "controller/state/job_table.h"
#include "controller/state/node_table.h"
#include "controller/state/world.h"

typedef struct partition_entry partition_entry_t;
typedef struct reservation_entry reservation_entry_t;

typedef struct {
    int64_t job_id;
    int64_t number; // of a step, or NO_STEP
} lease_key_t;

typedef struct {
    world_t world;
    conf_t conf;
    int64_t now_ms; // set by whoever drives the core, before each input
    int64_t start_time_ms;
    statistics_t statistics;
    char *store_trouble; // why the last commit failed, until the store can be written again

    job_table_t jobs;
    node_table_t nodes;
    account_table_t accounts;
    partition_entry_t **partitions;     // a growing array
    reservation_entry_t **reservations; // likewise
    amount_t *held_licenses;            // the sum over the jobs
    step_news_t *step_ends;             // the latest, which are not stored
    struct {
        lease_key_t key;
        int64_t value; // in seconds
    } * lease_silences;
    amount_t *tres; // all that the nodes have, and the licenses
    struct {
        char *key;
        bool value;
    } * known_fits; // demands that this layout can meet, so that a submission need not search every node

    // For what the scheduler keeps between passes. Each counts changes that make more of it stale than the next.
    uint64_t layout_changes;       // which nodes and partitions there are, and what they are like
    uint64_t availability_changes; // which nodes take work
    uint64_t room_changes;         // resources given back
} cluster_t;

// What a store holds, from which a cluster is built.
#define SNAPSHOT_FIELDS(F)                                 \
    F(RECORDS(job), jobs, "Those in the queue, by id")     \
    F(RECORDS(step), steps, "Those that have not ended")   \
    F(RECORDS(node), nodes, "All")                         \
    F(RECORDS(partition_story), partitions, "All")         \
    F(RECORD(account_story), accounts, "With their usage") \
    F(RECORDS(reservation), reservations, "All")           \
    F(INT, last_job_id, "The greatest ever given out")
RECORD_TYPE(snapshot, SNAPSHOT_FIELDS);

// Takes what `snapshot` and `conf` hold. No node is registered yet.
cluster_t *cluster_new(world_t world, snapshot_t *snapshot, conf_t *conf, int64_t now_ms);
void cluster_destroy(cluster_t **cluster);

// Takes what `conf` holds, and brings nodes and partitions into line with it. No job is lost.
void cluster_configure(cluster_t *cluster, conf_t *conf);

// To be called after any change to a node's or partition's description.
void cluster_layout_changed(cluster_t *cluster);
