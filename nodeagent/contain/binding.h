// Which of a step's processors each of its tasks runs on. It is pure.
#pragma once

#include "common/notation/cpu_bind.h"
#include "nodeagent/contain/enclosure.h"

// The kernel's numbers, as a growing array, for the task that is `local_rank` among the step's on this node.
// NULL, with an error, if `bind` names a CPU or a domain that the step does not have.
int64_t *binding_of_task(const processor_t *processors, const bounds_t *bounds, const cpu_bind_t *bind,
                         int64_t local_rank, char **error);

// The same for all of them.
int64_t *binding_of_all(const processor_t *processors);

// 0xF0
char *binding_mask(const int64_t *ids);
