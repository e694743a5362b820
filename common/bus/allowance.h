// Keeps one user from taking more than a share of a daemon. Each request puts its sender in debt, time pays debts off,
// and one who owes too much is turned away. Commands then try again by themselves. Administrators are never charged.
#pragma once

#include "common/protocol/envelope.h"

// Zeroed, nobody owes anything. Times are on the steady clock.
typedef struct {
    struct debtor {
        char *key;
        int64_t value; // when the debt will have been paid
    } * debtors;
    int64_t swept_us;
    int64_t heavy_count; // of users who were half way to being turned away then
} allowances_t;

void allowances_clear(allowances_t *allowances);

// "UID@HOST": who counts as one user.
char *sender_party(const sender_t *sender);

void allowance_charge(allowances_t *allowances, const sender_t *sender, int64_t cost_us, int64_t now_us);
bool allowance_is_spent(allowances_t *allowances, const sender_t *sender, int64_t now_us);
