// Trackable resources, as Slurm lists them.
#pragma once

#include "common/notation/amount.h"

typedef struct {
    int64_t cpus;
    int64_t memory_mb;
    int64_t nodes;
    int64_t billing;
    const amount_t *others; // as common/protocol/tres.h lists them; its cpu, mem and node are passed over
} tres_t;

// cpu=8,mem=4G,node=2,billing=8,gres/gpu=2, without those that are 0.
char *show_tres(tres_t tres);
