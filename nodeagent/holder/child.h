// Signals and children, for the single-threaded processes of jitney-holder.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/base/bytes.h"

#define NO_DEADLINE INT64_MAX

// Blocks every signal, and returns a descriptor that is readable when SIGCHLD or SIGTERM has come.
int signals_divert(void);
// Empties that descriptor. True if SIGTERM was there.
bool signals_take(int signals);
// Gives each signal its default action, which all descendants inherit.
void signals_reset(void);
void signals_unblock(void);

// The time left until a deadline on the steady clock, as poll takes it.
int deadline_wait_ms(int64_t deadline_ms);

// Reaps `child`, unless it still runs at the deadline. It may swallow another child's SIGCHLD.
bool child_wait(pid_t child, int64_t deadline_ms, int *status);

// A program to run with this process's environment and no input.
typedef struct {
    const char *program;
    char *const *arguments; // from the name on, ending with NULL
    bytes_t *output;        // where to collect it; NULL discards it
    bool shows_errors;      // on this process's standard error
    int64_t deadline_ms;    // when it is killed; 0 for never
    int exit_code;          // set by child_run, and not 0 if that fails
} child_t;

// Runs it to its end. True if it succeeded.
bool child_run(child_t *child, char **error);

// "exited with code 3", "was killed by signal 9"
char *child_describe_end(int status);

// And makes it -1.
void close_if_open(int *descriptor);
