// The file of --multi-prog: lines of RANKS PROGRAM [ARGUMENT...], where RANKS is 3, 0-7,9 or * for all others. In the
// words, which may be quoted as in a shell, %t is the task's rank and %o its place among the line's ranks.
#pragma once

#include "common/base/text.h"

typedef struct multi_prog multi_prog_t;

// `command` is the file's path, and then arguments for every line. NULL, with an error that names the line, if it is
// broken.
multi_prog_t *multi_prog_read(char *const *command, char **error);
multi_prog_t *multi_prog_parse(const char *text, char *const *command, char **error);
void multi_prog_destroy(multi_prog_t **programs);

// One more than the highest rank that it names; 0 if it has a line for all others.
int64_t multi_prog_rank_count(const multi_prog_t *programs);

bool multi_prog_covers(const multi_prog_t *programs, int64_t task_count, char **error);

// A list of texts, for a rank that it covers.
char **multi_prog_words(const multi_prog_t *programs, int64_t rank);
