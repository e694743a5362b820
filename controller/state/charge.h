// What one job has been entered as on the meters.
#pragma once

#include "controller/state/account_table.h"

typedef struct {
    association_entry_t *payer; // NULL once the job has finished
    qos_entry_t **qos;          // its own, and its partitions'
    meter_t **meters;           // all that follow from those
    int64_t submitted;
    int64_t accruing;
    amount_t *held; // NULL unless it is active
    bool running;
    double usage_factor;
    double billing; // with its fraction
} charge_t;

// Forgets it, leaving the meters as they are.
static inline void charge_clear(charge_t *charge) {
    arrfree(charge->qos);
    arrfree(charge->meters);
    amounts_free(&charge->held);
    *charge = (charge_t){0};
}
