// The two ways in which PMI is written. Both are lists of KEY=VALUE that start with cmd.
//
//     PMI-1:  cmd=put kvsname=space key=a value=b, and a newline
//     PMI-2:  its length in six columns, and cmd=kvs-put;key=a;value=b; in which a semicolon of the text is doubled
#pragma once

#include "common/base/bytes.h"
#include "common/base/text.h"

typedef enum { PMI_1, PMI_2 } dialect_t;

// A command is a list of texts: key, value, key, value.
// Takes the first from `*pending`, a growing array. False if no whole one has come or, with an error, if none can.
bool pmi_command_take(dialect_t dialect, char **pending, char ***command, char **error);

// NULL if it has no such key.
const char *pmi_command_value(char *const *command, const char *key);

// `words` are keys and values too, up to a NULL key. A key whose value is NULL is left out.
char *pmi_command_write(dialect_t dialect, const char *const *words);
