// Applies KEY=VALUE pairs by the rows of a table: checks each, sorts it, and stores what it says.
#pragma once

#include "common/conf/syntax.h"
#include "common/protocol/settings.h"

// `target` is what the rows' offsets point into, or NULL if the pairs are only to be checked and sorted.
// Of two pairs with one key the later counts. If `in_force` is not NULL, each honoured key is added to that growing
// array, worded as scontrol shows it.
void apply_pairs(const key_table_t *table, const pair_t *pairs, void *target, findings_t *findings,
                 setting_t **in_force);

// Stores the presets of the table's keys, and adds them all to `in_force`, if that is not NULL.
void apply_presets(const key_table_t *table, void *target, setting_t **in_force);
