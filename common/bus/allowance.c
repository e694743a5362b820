#include "common/bus/allowance.h"

#include <inttypes.h>

enum { MOST_DEBT_US = 1000 * 1000, SWEEP_INTERVAL_US = 100 * 1000 };

void allowances_clear(allowances_t *allowances) {
    shfree(allowances->debtors);
}

char *sender_party(const sender_t *sender) {
    return text_format("%" PRId64 "@%s", sender->uid, text_or(sender->host, ""));
}

static void sweep(allowances_t *allowances, int64_t now_us) {
    allowances->swept_us = now_us;
    allowances->heavy_count = 0;
    for (ptrdiff_t index = shlen(allowances->debtors) - 1; index >= 0; index--) {
        int64_t debt_us = allowances->debtors[index].value - now_us;
        allowances->heavy_count += debt_us > MOST_DEBT_US / 2;
        if (debt_us <= 0) {
            AUTO_FREE char *party = text_copy(allowances->debtors[index].key);
            (void)shdel(allowances->debtors, party);
        }
    }
}

void allowance_charge(allowances_t *allowances, const sender_t *sender, int64_t cost_us, int64_t now_us) {
    if (sender->role >= ROLE_ADMIN) {
        return;
    }
    if (!allowances->debtors) {
        sh_new_strdup(allowances->debtors);
    }
    if (now_us - allowances->swept_us >= SWEEP_INTERVAL_US) {
        sweep(allowances, now_us);
    }
    AUTO_FREE char *party = sender_party(sender);
    int64_t paid_us = shget(allowances->debtors, party);
    shput(allowances->debtors, party, MAX(paid_us, now_us) + cost_us);
}

bool allowance_is_spent(allowances_t *allowances, const sender_t *sender, int64_t now_us) {
    if (shlen(allowances->debtors) == 0) {
        return false;
    }
    AUTO_FREE char *party = sender_party(sender);
    return shget(allowances->debtors, party) - now_us > MOST_DEBT_US;
}
