// The terminal on srun's standard input.
#pragma once

#include <termios.h>

#include "common/protocol/task_io.h"

// Zeroed, it is as it was found.
typedef struct {
    bool is_raw;
    struct termios usual;
} terminal_t;

// From now on every key goes to the task, Ctrl-C too.
void terminal_make_raw(terminal_t *terminal);
void terminal_restore(terminal_t *terminal);

window_size_t terminal_window(void);

// Whether reading `descriptor` would stop srun, as it is a terminal and srun runs in the background.
bool terminal_is_anothers(int descriptor);
