// One stream of one task, on its way to the outlet: in whole lines where tasks share a file, and perhaps labelled.
#pragma once

#include "cli/srun/outlet.h"

typedef struct {
    int descriptor;
    char *label;   // "3: ", or NULL
    bool is_eager; // it does not wait for the ends of lines
    char *held;    // the start of a line, as a growing array
    bool is_mid_line;
} lines_t;

void lines_clear(lines_t *lines);
void lines_add(lines_t *lines, outlet_t *outlet, bytes_t data);

// Puts out what is held. A labelled line is ended, so that the next label starts one.
void lines_end(lines_t *lines, outlet_t *outlet);
