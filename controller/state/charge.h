// What one job has been entered as on the meters.
#pragma once

#include "controller/state/account_table.h"

typedef struct {
    association_entry_t *payer; // NULL once the job has finished
    const circuit_t *circuit;   // for its own QOS and its partitions'; NULL likewise
    int64_t submitted;
    int64_t accruing;
    amount_t *held; // NULL unless it is active
    bool running;
    double usage_factor;
    double billing; // with its fraction
} charge_t;

static inline meter_t **charge_meters(const charge_t *charge) {
    return charge->circuit ? charge->circuit->meters : NULL;
}

// Forgets it, leaving the meters as they are.
static inline void charge_clear(charge_t *charge) {
    amounts_free(&charge->held);
    *charge = (charge_t){0};
}
