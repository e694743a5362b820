// The groups of the users whose steps follow one another quickly, so that not each of those need look them up. A child
// does the looking: a name service can hang, and its libraries would make every later fork dearer.
#pragma once

#include <sys/types.h>

#include "nodeagent/wire.h"

// Zeroed, it knows nobody.
typedef struct {
    struct regular *all;
    pid_t inquirer; // that child, or 0
    int answer;     // the file in memory that it writes to
} regulars_t;

void regulars_clear(regulars_t *regulars);

// Fills in the assignment's groups if they were looked up in the last two seconds. It may fork.
void regulars_greet(regulars_t *regulars, assignment_t *assignment);

// To be called for each child that has been reaped.
void regulars_note_exit(regulars_t *regulars, pid_t child, int status);
