// Which jobs hold each CPU, megabyte and generic resource of one node. Nothing else records this.
#pragma once

#include "common/limits.h"
#include "common/protocol/job.h"
#include "common/protocol/node.h"
#include "common/protocol/settings.h"

// What a job takes of one node, in counts.
typedef struct {
    const char *partition;
    bool sharing; // its CPUs are open to other such jobs of that partition
    int64_t cpus;
    int64_t memory_mb;
    int64_t gres[MAX_GRES_KINDS];             // of each of the node's kinds
    int32_t socket_cpus[MAX_COUNTED_SOCKETS]; // how many of `cpus` are tied to each socket; perhaps none are
} load_t;

// What is left of a load while its job is suspended: the memory and the generic resources.
load_t load_when_suspended(const load_t *load);

typedef struct {
    const job_t *job; // its record, which is never folded while it is active
    char *partition;
    const int64_t *cpus;      // the share's own growing array
    const gres_share_t *gres; // likewise
    bool suspended;           // others may use its CPUs
    load_t load;              // as when it runs; valid for as long as the claim
} claim_t;

// CPUs are numbered by socket, then core, then thread.
typedef struct {
    int64_t cpu_count;
    int64_t socket_size; // in CPUs
    int64_t threads;     // the CPUs of one core
    int64_t core_size;   // CPUs are handed out in aligned groups of this many: a core's, unless the grain is another
    grain_t grain;
} cpu_shape_t;

typedef struct {
    claim_t *claims;
    cpu_shape_t shape;
    const node_gres_t *kinds; // the node's own growing array

    // These follow from the claims.
    int32_t *running_holders; // for each CPU
    int64_t busy_cpus;
    int64_t free_cpus; // in wholly free cores
    int32_t free_socket_cpus[MAX_COUNTED_SOCKETS];
    int64_t held_memory_mb;
    int64_t held_gres[MAX_GRES_KINDS];
} ledger_t;

// To be called whenever `spec` has been replaced. Claims on what the node no longer has are kept, and do not count.
void ledger_describe(ledger_t *ledger, const node_spec_t *spec, grain_t grain);
void ledger_clear(ledger_t *ledger);

// Adds the job as a holder of all that is in `share`, one of its own. Both must outlive the claim.
void ledger_claim(ledger_t *ledger, const job_t *job, const share_t *share);
void ledger_release(ledger_t *ledger, const job_t *job);

// The number of sockets whose free CPUs are counted apart: all, or none if there are more than MAX_COUNTED_SOCKETS.
int64_t ledger_counted_sockets(const ledger_t *ledger);

typedef struct {
    int64_t first_cpu;
    int64_t holders;  // that run
    bool has_sleeper; // a suspended job holds it too
} seat_t;

// A growing array of the cores that have fewer than `most_holders`, all of them sharing jobs of the partition.
seat_t *ledger_open_cores(const ledger_t *ledger, const char *partition, int64_t most_holders);

bool ledger_holds_device(const ledger_t *ledger, const char *name, int64_t index);

// A growing array of the ids of the jobs that hold anything here.
int64_t *ledger_holders(const ledger_t *ledger);
