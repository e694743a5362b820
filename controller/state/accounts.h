// Changes to the book of accounts, and the storing of it and of usage.
#pragma once

#include "controller/state/cluster.h"

// Takes what `story` holds, and charges the cluster's jobs.
void accounts_restore(cluster_t *cluster, account_story_t *story);

// Takes `book`, which must be sound, and gives ids to its new entries. The usage of what `forgiven` names becomes 0.
void accounts_replace(cluster_t *cluster, book_t *book, const book_t *forgiven);

// Whether jobs are given an account and a QOS: once sacctmgr or AccountingStorageEnforce has been used.
bool accounts_in_use(const cluster_t *cluster);
bool accounts_enforce(const cluster_t *cluster, enforced_t what);

// Brings the meter up to now, and returns it.
meter_t *accounts_advance(cluster_t *cluster, meter_t *meter);

// Stores what a user's association or a QOS has used. That and the running jobs give its usage at any later time.
void accounts_save_usage(cluster_t *cluster, association_entry_t *payer);
void accounts_save_qos_usage(cluster_t *cluster, qos_entry_t *qos);
