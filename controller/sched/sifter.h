// Passes over the candidates that are too full for a demand without reading their entries, which on a large cluster
// would be most of the cost of starting a job.
#pragma once

#include "controller/sched/fit.h"

enum { NODES_SIFTED_IN_A_LOOK = 32 }; // in the time that it takes to look at one

// The least that must be free on each of its nodes.
vacancy_t least_vacancy(const demand_t *demand, const candidates_t *candidates);

typedef struct {
    const candidates_t *candidates;
    const vacancy_t *vacancies; // NULL if it lets all through
    vacancy_t least;
} sifter_t;

sifter_t sifter_of(const demand_t *demand, const candidates_t *candidates, view_t view);

// The index of the first candidate from `index` on that is required or may have room; past the last if there is none.
ptrdiff_t sifter_next(const sifter_t *sifter, ptrdiff_t index);
