// What the tests of squeue and sinfo share: command lines, and rows as the controller would send them.
#pragma once

#include "common/record/record.h"

// The words between blanks, then NULL, as a growing array that owns them.
char **listing_arguments(const char *command);

// Copies into `target` the fields of `source` that `paths` name, or all if that is NULL.
void listing_send(const record_type_t *type, void *target, const void *source, char *const *paths);

// Gives each field of an empty record a value of its own that is not zero.
void listing_fill(const record_type_t *type, void *record);
