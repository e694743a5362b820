// Dependencies as users write and read them.
#pragma once

#include "common/protocol/job.h"

// afterok:7:8_2,after:9+10,singleton; or with ? between, for any one. Appends to a growing array.
bool dependencies_parse(const char *text, dependency_t **dependencies, bool *any, char **error);

// afterok:7(unfulfilled),afterok:8_*(failed); NULL if there are none.
char *dependencies_format(const job_t *job);
