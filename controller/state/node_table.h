// The cluster's nodes, and what is known of each one's agent.
#pragma once

#include "common/protocol/agent.h"
#include "controller/state/ledger.h"

// The launches that have failed on a node since the last that did not, for causes that may be the node's.
typedef struct {
    int64_t count;
    int64_t since_ms;
    char *cause; // of the last
    struct {
        int64_t key;
        bool value;
    } * moved_jobs; // those requeued to run elsewhere
} bad_run_t;

void bad_run_clear(bad_run_t *run);

typedef struct {
    node_t record;
    ledger_t ledger;
    ptrdiff_t position;                      // in the cluster's order, as of the last change of layout
    struct partition_entry **partitions;     // those that it is in
    struct reservation_entry **reservations; // likewise
    bool unlisted; // slurm.conf has dropped it: it is in no partition, and goes when its jobs have

    // The agent's session. None of this is stored: a restarted controller has every agent register again.
    char *session; // NULL until it registers
    char *incarnation;
    hardware_t found;
    int64_t last_order;
    int64_t order_series;
    step_id_t *taken_results; // which its next order tells it to forget
    int64_t silent_s;
    int64_t pause_s; // the last that it was granted
    bool leaving;
    step_id_t *strays; // steps that were given up and still run there
    bad_run_t bad_run;
    int64_t load_hundredths;
    int64_t free_memory_mb;
    int64_t last_busy_time_ms;

    uint64_t promised_in_round; // the scheduler's
} node_entry_t;

// What a ledger has free, in brief. Counts stop at 0 and at the greatest that fits.
typedef struct {
    int32_t cpus;
    int32_t memory_mb;
} vacancy_t;

vacancy_t vacancy_of(int64_t cpus, int64_t memory_mb);
vacancy_t node_vacancy(const node_entry_t *node);

typedef struct {
    node_entry_t **all;       // in the order of slurm.conf, then of joining
    vacancy_t *vacancies;     // by position
    node_entry_t **reporters; // those that may have taken_results
    struct {
        char *key;
        node_entry_t *value;
    } * by_name;
} node_table_t;

// Silence for this long, beyond its pause, stops new work, well before SlurmdTimeout gives up the old.
enum { NOT_RESPONDING_AFTER_S = 5 * REPORT_INTERVAL_S };

// Takes what `record` holds.
node_entry_t *node_table_add(node_table_t *table, node_t *record, int64_t now_ms);
void node_table_remove(node_table_t *table, node_entry_t *node);
void node_table_clear(node_table_t *table);
// Gives each node its position, when they or their hardware have changed.
void node_table_number(node_table_t *table);
// To be called when the node's ledger has changed.
void node_table_note_vacancy(node_table_t *table, const node_entry_t *node);

// NULL if there is none.
node_entry_t *node_table_find(node_table_t *table, const char *name);

// Appends the nodes of a host list, each once, to a growing array. Fails, having added the rest, if a name is no
// node's.
bool node_table_find_list(node_table_t *table, const char *list, node_entry_t ***nodes, char **error);

const char *node_name(const node_entry_t *node);
// What jobs may have of its memory.
int64_t node_memory_mb(const node_entry_t *node);
bool node_is_responding(const node_entry_t *node);
bool node_takes_work(const node_entry_t *node);

// A growing array of nodes as a sorted host list; NULL if it is empty.
char *nodes_fold(node_entry_t *const *nodes);
