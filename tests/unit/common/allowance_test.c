#include "common/bus/allowance.h"

#include "tests/unit/test.h"

enum { SECOND_US = 1000 * 1000, COST_US = 1000 };

static const sender_t user = {.role = ROLE_USER, .uid = 7};

// How many requests get through when each is repeated until one is turned away.
static int64_t flood(allowances_t *allowances, const sender_t *sender, int64_t now_us) {
    int64_t count = 0;
    for (; count < SECOND_US && !allowance_is_spent(allowances, sender, now_us); count++) {
        allowance_charge(allowances, sender, COST_US, now_us);
    }
    return count;
}

TEST(a_flood_gets_a_burst_and_then_the_steady_rate) {
    AUTO(allowances_clear) allowances_t allowances = {0};
    ck_assert_int_eq(flood(&allowances, &user, SECOND_US), SECOND_US / COST_US + 1);
    ck_assert_int_eq(flood(&allowances, &user, SECOND_US + 10 * COST_US), 10);
    ck_assert_int_eq(flood(&allowances, &user, 100 * SECOND_US), SECOND_US / COST_US + 1);
}

TEST(a_debt_is_one_users_on_one_host_and_never_an_administrators) {
    AUTO(allowances_clear) allowances_t allowances = {0};
    flood(&allowances, &user, SECOND_US);
    ck_assert(!allowance_is_spent(&allowances, &(sender_t){.role = ROLE_USER, .uid = 8}, SECOND_US));
    ck_assert(!allowance_is_spent(&allowances, &(sender_t){.role = ROLE_USER, .uid = 7, .host = "w1"}, SECOND_US));
    allowance_charge(&allowances, &(sender_t){.role = ROLE_ADMIN}, 100 * SECOND_US, SECOND_US);
    ck_assert(!allowance_is_spent(&allowances, &(sender_t){.role = ROLE_ADMIN}, SECOND_US));
}

TEST(paid_debts_are_forgotten) {
    AUTO(allowances_clear) allowances_t allowances = {0};
    for (int64_t uid = 1; uid <= 100; uid++) {
        allowance_charge(&allowances, &(sender_t){.role = ROLE_USER, .uid = uid}, COST_US, SECOND_US);
    }
    allowance_charge(&allowances, &user, COST_US, 2 * SECOND_US);
    ck_assert_int_eq(shlen(allowances.debtors), 1);
}
