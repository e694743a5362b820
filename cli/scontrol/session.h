// One run of scontrol: what its options and mode commands have chosen, and how its commands report failure.
#pragma once

#include "common/bus/client.h"

#define SCONTROL "scontrol"
#define ERROR_LEAD SCONTROL ": error: "

typedef struct {
    client_t *client;
    char *clusters; // -M
    bool all;
    bool details;
    bool future;
    bool one_line;
    bool quiet;
    bool finished; // no more commands are to be read
} session_t;

void session_clear(session_t *session);

// A command gets the words after its own name, as a growing array. It prints why it failed, and returns false.
typedef bool scontrol_command_t(session_t *session, char **words);

// Each of these prints a line on standard error and returns false.
bool reject(const char *format, ...) PRINTF_LIKE(1);
bool reject_unsupported(const char *what);
// `lead` comes before the problem's message.
bool reject_problem(const session_t *session, const char *lead, const problem_t *problem);

// "Node n9 not found", which Slurm prints on standard output. Returns false.
bool report_missing(const session_t *session, const char *kind, const char *name);
// "No jobs in the system". Returns true.
bool report_none(const session_t *session, const char *kinds);
