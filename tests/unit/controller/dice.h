// Seeded random choices, the same on every machine.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    unsigned short state[3];
} dice_t;

static inline dice_t dice_new(int seed) {
    return (dice_t){{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}};
}

// From `least` to `most`, both included.
static inline int64_t roll(dice_t *dice, int64_t least, int64_t most) {
    return least + (int64_t)(erand48(dice->state) * (double)(most - least + 1));
}

static inline bool one_in(dice_t *dice, int64_t count) {
    return roll(dice, 1, count) == 1;
}

// How many seeds a property is tried with. Build with -DSEEDS=N for more.
#ifndef SEEDS
#define SEEDS 20
#endif
