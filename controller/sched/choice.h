// Which of the nodes that could each take a part of a demand are to have it, and how much each gets.
#pragma once

#include "controller/sched/fit.h"

typedef struct {
    node_entry_t *node;
    ptrdiff_t index; // among the candidates, whose order settles ties
    part_t capacity;
    bool required;
    int64_t preference; // among nodes of one weight, the lower goes first
    double worth;       // for choice.c
} offer_t;

// Whether nodes with this capacity in all can take the whole demand.
bool capacity_covers(const sizing_t *sizing, const part_t *capacity);
void capacity_add(const sizing_t *sizing, part_t *sum, const part_t *capacity);

// Moves the offers to take to the front of the growing array, and returns how many they are; 0 if none will do. The
// required ones must come first.
ptrdiff_t choose_offers(const sizing_t *sizing, const constraint_t *constraint, offer_t *offers);

// Puts the chosen offers in the order of their names, and cuts each one's capacity down to its part.
void divide_demand(const sizing_t *sizing, offer_t *offers, ptrdiff_t count);
