// Copies of the database. These run in a process of their own, and not in the controller.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Writes the database of the cluster in `dir` to one file, as it is at one moment. The controller may be running, and
// is not held up. `path` keeps its old content unless all goes well.
bool backup_take(const char *dir, const char *path, char **error);

typedef struct {
    int64_t unfinished_jobs; // records, so a range of an array's tasks counts once
    int64_t last_job_id;     // given out by the backup or by the database that it replaces
    char *replaced_path;     // where that now is, if there was one; the caller's to free
} restoration_t;

// Makes a copy of the file the cluster's database. No controller may be running. The jobs that the backup has as
// unfinished may have run since; with `hold`, none of them starts again until it is released.
bool backup_restore(const char *dir, const char *path, bool hold, restoration_t *outcome, char **error);
