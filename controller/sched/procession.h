// The queue's tickets one by one in the order of their ranks, across all lines. It is good until the queue changes.
#pragma once

#include "controller/sched/queue.h"

typedef struct {
    line_t *next_line;
    ticket_t **followers; // the next of each line that has begun to pass, with the first to go last
} procession_t;

void procession_begin(procession_t *procession, queue_t *queue);
void procession_clear(procession_t *procession);

// NULL at the end.
ticket_t *procession_first(const procession_t *procession);

// Lets the first ticket pass, and with it the rest of its line if `whole_line`.
void procession_pass(procession_t *procession, bool whole_line);
