// The jobs that scancel's operands name.
#pragma once

#include "common/record/record.h"

#define TARGETS_FIELDS(F) F(TEXTS, jobs, "As a filter takes them") F(TEXTS, steps, "7.0")
RECORD_TYPE(targets, TARGETS_FIELDS);

// Adds those of one operand, which may list several with commas: 7,8_3,9_[1-4,6],10_*,11.0
bool targets_add(const char *operand, targets_t *targets, char **error);
