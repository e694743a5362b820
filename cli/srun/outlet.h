// What srun has still to write, in one queue for all of its files so that their order is kept. Zeroed, it is empty.
#pragma once

#include "common/base/bytes.h"
#include "common/base/text.h"

typedef struct {
    struct portion *portions;
    size_t written; // of the first
    size_t size;
    int *broken; // descriptors whose writes have failed, and for which nothing is kept any more
} outlet_t;

void outlet_clear(outlet_t *outlet);
void outlet_put(outlet_t *outlet, int descriptor, const char *data, size_t size);

// Whether srun should take no more output from its nodes for now.
bool outlet_is_full(const outlet_t *outlet);

// The descriptor that is to be written to next; -1 if nothing waits.
int outlet_next(const outlet_t *outlet);

// Writes what can be written at once. False, with errno set, if a descriptor has broken.
bool outlet_write(outlet_t *outlet);
