// Output that is held back until it is whole: a slow reader cannot stall a listing, and none sees half of one.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream; // write here
    char *memory;
    size_t size;
    FILE *file; // takes the overflow
    int cause;  // of a failure, as errno gave it
} spool_t;

// The spool must not move afterwards.
void spool_open(spool_t *spool);
// To be called now and then: moves what has been written to a temporary file, once it is much.
void spool_spill(spool_t *spool);
bool spool_pour(spool_t *spool, FILE *target, char **error);
void spool_clear(spool_t *spool);
