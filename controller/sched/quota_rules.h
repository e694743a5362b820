// Which limits hold for a job, and how it stands against each.
#pragma once

#include "common/accounts/caps.h"
#include "controller/state/cluster.h"

typedef struct {
    const cap_t *cap;
    int64_t value;                          // the cap's, after LimitFactor
    meter_t *meter;                         // of the jobs that count against it; NULL if there have been none
    const qos_t *qos;                       // whose it is
    const association_entry_t *association; // otherwise
} rule_t;

// A growing array. Of the limits of one kind the first of these holds: the partition's QOS's, the job's QOS's (the
// other way round under OverPartQOS), the association's. The limits on a group hold at every level above that too.
rule_t *rules_for(const cluster_t *cluster, const job_t *job, const partition_t *partition);

// "QOS short", "account physics"
char *rule_owner(const rule_t *rule);

// What a job would take.
typedef struct {
    amount_t *tres;
    amount_t *most_on_node;
    const share_t *shares; // NULL if it has not been placed
    int64_t minutes;       // its time limit, or a year
    double usage_factor;
    int64_t task_count;
} appetite_t;

appetite_t appetite_of(const cluster_t *cluster, const job_t *job, const partition_t *partition, const share_t *shares);
void appetite_clear(appetite_t *appetite);

// In the limit's unit.
typedef struct {
    double taken; // by others
    double asked;
} balance_t;

balance_t rule_balance(cluster_t *cluster, const rule_t *rule, const appetite_t *appetite);
bool rule_is_broken(const rule_t *rule, balance_t balance);

// What the meter's active jobs may yet use of a resource, or of FLOW_WALL, in minutes.
double meter_run_minutes(const cluster_t *cluster, const meter_t *meter, const char *name);
// What has been used of it, likewise.
double meter_used_minutes(cluster_t *cluster, meter_t *meter, const char *name);
