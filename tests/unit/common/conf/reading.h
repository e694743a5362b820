// Shorthands for tests of the slurm.conf reader.
#pragma once

#include "common/conf/conf.h"
#include "tests/unit/test.h"

// A piece of a configuration, and what is expected of it.
typedef struct {
    const char *text;
    const char *expected;
} example_t;

// Reads `text` as t.conf, with a partition named last after it, so that the lack of one is not warned about.
conf_t read_good(const char *text);
// The error that `text` gets.
char *read_bad(const char *text);

// One to a line.
char *warnings_of(const conf_t *conf);
// NULL if scontrol would not show the key.
const char *shown_value(const conf_t *conf, const char *key);
// The partition's nodes, as a host list.
char *members_of(const conf_t *conf, const partition_t *partition);
