// squeue's options and variables.
#pragma once

#include "cli/table/table.h"

// A list is kept as typed, and is NULL if it was not given.
typedef struct {
    table_options_t table;
    char *jobs;
    char *steps;
    char *users;
    char *names;
    char *partitions;
    char *accounts;
    char *qos;
    char *states;
    char *nodes;
    char *licenses;
    char *reservation;
    bool jobs_follow;  // -j had no value, so the operand is its list
    bool steps_follow; // likewise
    bool step_view;
    bool unfold_arrays;
    bool keep_records_apart;
    bool by_partition;
    bool start_view;
    bool state_view;
    bool no_convert;
} squeue_options_t;

extern const command_line_t squeue_command_line;

// Reads the variables, then the command line. After a failure without an error, getopt has named the cause.
bool squeue_options_read(squeue_options_t *options, int argc, char **argv, char **error);
void squeue_options_clear(squeue_options_t *options);
