// The cluster's state as one set of packed records, however it was come by, so that two can be compared.
#pragma once

#include "controller/state/cluster.h"

typedef struct {
    struct named_record {
        char *key; // "job 7", "node n1"
        bytes_t value;
    } * by_name;
} records_t;

#define AUTO_RECORDS AUTO(records_clear) records_t

void records_clear(records_t *records);
// A step that has ended is removed.
void records_put(records_t *records, const record_type_t *type, const void *record);

records_t records_of_cluster(cluster_t *cluster);
records_t records_of_snapshot(const snapshot_t *snapshot);
// `events` is a growing array.
records_t records_of_events(const event_t *events);

// The name of one of `some` that `all` lacks or has otherwise; NULL if there is none.
const char *records_first_difference(const records_t *some, records_t *all);
