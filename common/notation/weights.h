// Resources with numbers, as TRESBillingWeights and PriorityWeightTRES list them: CPU=1.0,Mem=0.25G,GRES/gpu=8
#pragma once

#include "common/base/text.h"

// The name that lists of resources have for what a person typed (mem for Mem); NULL if there can be no such resource.
char *tres_name_of(const char *typed);

typedef struct {
    char *tres;
    double value; // for each CPU, megabyte, GPU, ...
} weight_t;

#define AUTO_WEIGHTS AUTO(weights_free) weight_t
void weights_free(weight_t **weights);

// Appends to a growing array. K, M, G, T or P after a weight makes it the weight of so much of the resource.
bool weights_parse(const char *text, weight_t **weights, char **error);
// For text that has passed that.
weight_t *weights_of(const char *text);
