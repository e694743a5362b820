// Folded records, for those of which very many are kept and few looked at. Most fields are empty, so a folded record
// holds only the others, with their texts, in one small block. It stays in the process: it is no format.
#pragma once

#include "common/record/record.h"

typedef struct folded folded_t;

// Takes what `record` holds, and leaves it zeroed.
folded_t *record_fold(const record_type_t *type, void *record);
// The reverse, into a zeroed record. The block is then good only for free(), but texts borrowed from it last until
// then.
void record_unfold(const folded_t *folded, void *record);
// The same without allocating. The record borrows all that it points to, and must be neither changed nor cleared.
void record_glance(const folded_t *folded, void *record);
