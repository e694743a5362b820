// Jobs as a user names them: 7 (a job, or all of an array), 7_3, 7_[1-4,9].
#pragma once

#include "common/notation/index_set.h"
#include "common/protocol/job.h"

typedef struct {
    int64_t id;
    index_set_t tasks; // empty if none is named
} job_name_t;

// Appends those of a list with commas to a growing array.
bool job_names_parse(const char *list, job_name_t **names, char **error);
void job_names_free(job_name_t **names);

// As a filter's `ids` takes it.
char *job_name_format(const job_name_t *name);

// Whether the name takes in any of the record with this id and array part.
bool job_name_matches(const job_name_t *name, int64_t id, const array_part_t *array);
