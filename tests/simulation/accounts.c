#include "tests/simulation/accounts.h"

#include "common/protocol/tres.h"
#include "tests/simulation/clients.h"
#include "tests/simulation/head.h"

static cap_t *some_caps(simulation_t *simulation) {
    static const cap_t choices[] = {
        {CAP_GROUP_JOBS, NULL, 2},     {CAP_USER_JOBS, NULL, 1},       {CAP_USER_SUBMITTED, NULL, 5},
        {CAP_USER_ACCRUING, NULL, 1},  {CAP_JOB_WALL, NULL, 2},        {CAP_GROUP_MINUTES, TRES_CPU, 8},
        {CAP_GROUP_TRES, TRES_CPU, 6}, {CAP_GROUP_TRES, TRES_NODE, 2}, {CAP_GROUP_RUN_MINUTES, TRES_CPU, 12},
        {CAP_JOB_TRES, TRES_CPU, 4}};
    cap_t *caps = NULL;
    for (size_t row = 0; row < COUNT_OF(choices); row++) {
        if (chance(simulation, 3 * COUNT_OF(choices))) {
            arrput(caps, cap_copy(&choices[row]));
        }
    }
    return caps;
}

static association_t association_in(simulation_t *simulation, const char *account, const char *user) {
    return (association_t){.account = text_copy(account),
                           .user = text_copy(user),
                           .parent = text_copy(user ? NULL : ROOT_ACCOUNT),
                           .shares = between(simulation, 1, 3),
                           .qos = text_split(USUAL_QOS " " FAST_QOS, " "),
                           .caps = some_caps(simulation)};
}

static qos_t rolled_qos(simulation_t *simulation, const char *name, const char *preempted) {
    return (qos_t){.name = text_copy(name),
                   .preempts = text_split(preempted, " "),
                   .usage_factor = between(simulation, 1, 2) * MILLIONTHS,
                   .caps = some_caps(simulation)};
}

// The last user stays outside the book.
void accounts_change(simulation_t *simulation) {
    static const char *const accounts[] = {"lab", "shop"};
    const clerk_t *clerk = head_at_rest(simulation);
    AUTO_RECORD(account_change) change = {.edition = clerk ? clerk->core->cluster->accounts.edition : 0};
    arrput(change.put.qos, rolled_qos(simulation, USUAL_QOS, ""));
    arrput(change.put.qos, rolled_qos(simulation, FAST_QOS, USUAL_QOS));
    for (size_t row = 0; row < COUNT_OF(accounts); row++) {
        arrput(change.put.associations, association_in(simulation, accounts[row], NULL));
    }
    for (int uid = FIRST_UID; uid < FIRST_UID + USER_COUNT - 1; uid++) {
        account_user_t user = {text_format("u%d", uid), .default_account = text_copy(ANY_OF(simulation, accounts))};
        arrput(change.put.associations, association_in(simulation, user.default_account, user.name));
        arrput(change.put.users, user);
    }
    if (chance(simulation, 4)) {
        arrput(change.forgive.associations, association_copy(&change.put.associations[0]));
    }
    clients_ask(simulation, (caller_t){0}, &verb_account_change, &change);
}

static bool lift(cap_t **caps) {
    bool had_some = arrlen(*caps);
    EACH(cap, *caps) {
        cap_clear(cap);
    }
    arrfree(*caps);
    return had_some;
}

void accounts_lift_limits(simulation_t *simulation, const account_story_t *stored) {
    AUTO_RECORD(account_change) change = {stored->edition, .put = book_copy(&stored->book)};
    bool had_some = false;
    EACH(association, change.put.associations) {
        had_some |= lift(&association->caps);
    }
    EACH(qos, change.put.qos) {
        had_some |= lift(&qos->caps);
    }
    if (had_some) {
        clients_ask(simulation, (caller_t){0}, &verb_account_change, &change);
    }
}
