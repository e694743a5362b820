// Reads a file, and those that it includes, line by line.
#pragma once

#include "common/conf/syntax.h"

typedef struct source source_t;

struct source {
    findings_t *findings;
    void (*take_line)(source_t *source, const line_t *line); // gets every line but blank ones and Include
    void *context;                                           // for `take_line`
    char *cluster_name;                                      // for %c in an Include; `take_line` keeps it up to date

    // Zeroed at first.
    char **paths; // of every file so far; places point into these
    size_t bytes_read;
    int64_t lines_read;
    int depth;
    bool gave_up;
};

void source_read_file(source_t *source, const char *path);
// With no I/O: an Include is a mistake here.
void source_read_text(source_t *source, const char *name, const char *text);
void source_clear(source_t *source);

// `name` as seen from the folder of the file `path`.
char *source_path_beside(const char *path, const char *name);
