// Waiting for other processes: soon after a quick one, at little cost for a slow one, and not for ever.
//
//     for (patience_t patience = patience_new(5000); !done(); ) {
//         if (!patience_pause(&patience)) { return fail(...); }
//     }
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t start_ms;
    int64_t limit_ms;
} patience_t;

patience_t patience_new(int64_t limit_ms);
int64_t patience_waited_ms(const patience_t *patience);

// Sleeps for a small part of the time waited so far. False, at once, when the limit has passed.
bool patience_pause(const patience_t *patience);
