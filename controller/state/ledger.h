// Which jobs hold each CPU and megabyte of one node. Nothing else records this.
#pragma once

#include "common/protocol/job.h"

typedef struct {
    int64_t job_id;
    const int64_t *cpus; // the share's own growing array
    int64_t memory_mb;
    bool suspended; // it keeps its memory, and others may use its CPUs
} claim_t;

typedef struct {
    claim_t *claims;
    int64_t cpu_count;
    int64_t core_size; // CPUs are handed out in aligned groups of this many

    // These follow from the claims.
    int32_t *running_holders; // for each CPU
    int64_t busy_cpus;
    int64_t free_cpus; // in wholly free cores
    int64_t held_memory_mb;
} ledger_t;

// Claims on CPUs that the node no longer has are kept, and do not count.
void ledger_resize(ledger_t *ledger, int64_t cpu_count, int64_t core_size);
void ledger_clear(ledger_t *ledger);

// Adds the job as a holder of all that is in `share`, which must outlive the claim.
void ledger_claim(ledger_t *ledger, int64_t job_id, const share_t *share, bool suspended);
void ledger_release(ledger_t *ledger, int64_t job_id);

// The lowest `count` CPUs of free cores, as a growing array. There must be that many.
int64_t *ledger_pick_cpus(const ledger_t *ledger, int64_t count);

// A growing array of the ids of the jobs that hold anything here.
int64_t *ledger_holders(const ledger_t *ledger);
