// Lists of jobs and steps: 7, 7.batch, 8_3.0, 9_[1-4]
#pragma once

#include "cli/history/entry.h"
#include "common/notation/index_set.h"

typedef struct {
    int64_t id;
    index_set_t tasks; // empty for all
    bool has_step;
    int64_t step;
} named_id_t;

// Adds to a growing array.
bool named_ids_add(named_id_t **ids, const char *list, char **error);
void named_ids_free(named_id_t **ids);

// The jobs that they name, as a filter takes them.
char **named_ids_of_jobs(const named_id_t *ids);

// Whether the id is that of the entry's job, whatever steps the two have.
bool named_id_has_job(const named_id_t *id, const entry_t *entry);
// Whether one of them is the entry, or the whole of its job.
bool named_ids_cover(const named_id_t *ids, const entry_t *entry);
