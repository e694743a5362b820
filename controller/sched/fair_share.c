#include "controller/sched/fair_share.h"

#include <math.h>

#include "controller/state/accounts.h"

static bool is_account(const association_entry_t *entry) {
    return association_is_account(&entry->record);
}

static bool follows_parent(const association_entry_t *entry) {
    return entry->record.shares == SHARES_OF_PARENT;
}

// Those that compete for the account's share. An account with Fairshare=parent stands aside for those beneath it.
static void add_rivals(const association_entry_t *account, association_entry_t ***rivals) {
    EACH(child, account->children) {
        if (is_account(*child) && follows_parent(*child)) {
            add_rivals(*child, rivals);
        } else {
            arrput(*rivals, *child);
        }
    }
}

static double part(double some, double all) {
    return all > 0 ? some / all : 0;
}

// `among_siblings` is its part of their shares.
static void weigh_in_tree(fairness_t *own, const fairness_t *above, double among_siblings) {
    own->share = among_siblings;
    own->effective_usage = part(own->usage, above->usage);
    own->level = own->share == 0 ? 0 : own->effective_usage == 0 ? INFINITY : own->share / own->effective_usage;
}

// An association is blamed for its own usage, and for a part of its siblings'.
static void weigh_classically(const cluster_t *cluster, fairness_t *own, const association_entry_t *account,
                              double among_siblings) {
    const fairness_t *above = &account->fairness;
    double overall = part(own->usage, cluster->accounts.root->fairness.usage);
    own->share = among_siblings * (account->parent ? above->share : 1);
    own->effective_usage = overall + (account->parent ? (above->effective_usage - overall) * among_siblings : 0);
    double dampening = (double)MAX(1, cluster->conf.settings.priority.dampening);
    own->factor = own->share > 0 ? exp2(-own->effective_usage / own->share / dampening) : 0;
}

static void weigh_rivals(const cluster_t *cluster, const association_entry_t *account) {
    AUTO_ARRAY association_entry_t **rivals = NULL;
    add_rivals(account, &rivals);
    double shares = 0;
    EACH(rival, rivals) {
        shares += follows_parent(*rival) ? 0 : (double)(*rival)->record.shares;
    }
    EACH(rival, rivals) {
        fairness_t *own = &(*rival)->fairness;
        double among_siblings = part((double)(*rival)->record.shares, shares);
        if (follows_parent(*rival)) {
            fairness_t above = account->fairness;
            *own = (fairness_t){own->usage, above.share, above.effective_usage, INFINITY, above.factor};
        } else if (cluster->conf.settings.priority.flags & PRIORITY_NO_FAIR_TREE) {
            weigh_classically(cluster, own, account, among_siblings);
        } else {
            weigh_in_tree(own, &account->fairness, among_siblings);
        }
        weigh_rivals(cluster, *rival);
    }
}

// The highest level first, and users before accounts.
static int compare_levels(const void *a, const void *b) {
    const association_entry_t *first = *(association_entry_t *const *)a;
    const association_entry_t *second = *(association_entry_t *const *)b;
    int order = COMPARE(second->fairness.level, first->fairness.level);
    return order ? order : COMPARE(is_account(first), is_account(second));
}

typedef struct {
    int64_t user_count;
    int64_t users_left;
    int64_t rank; // of the last user
    bool tied;    // the next user shares that rank
} ranking_t;

// Users of one level share a rank, with each other and with the first of the users beneath accounts of that level. The
// children of such accounts are ranked together.
static void rank_users(association_entry_t **rivals, ranking_t *ranking) {
    array_sort(rivals, compare_levels);
    for (ptrdiff_t next = 0; next < arrlen(rivals);) {
        double level = rivals[next]->fairness.level;
        AUTO_ARRAY association_entry_t **beneath = NULL;
        int64_t users_left = ranking->users_left;
        for (; next < arrlen(rivals) && rivals[next]->fairness.level == level; next++) {
            if (is_account(rivals[next])) {
                add_rivals(rivals[next], &beneath);
                continue;
            }
            ranking->rank = ranking->tied ? ranking->rank : ranking->users_left;
            ranking->tied = true;
            ranking->users_left--;
            rivals[next]->fairness.factor = (double)ranking->rank / (double)ranking->user_count;
        }
        rank_users(beneath, ranking);
        ranking->tied &= ranking->users_left == users_left;
    }
}

void fair_share_reckon(cluster_t *cluster) {
    account_table_t *table = &cluster->accounts;
    AUTO_ARRAY association_entry_t **entries = association_branch(table->root);
    ranking_t ranking = {0};
    EACH(entry, entries) {
        (*entry)->fairness =
            (fairness_t){.usage = meter_used(accounts_advance(cluster, &(*entry)->meter), FLOW_BILLED)};
        ranking.user_count += !is_account(*entry);
    }
    table->root->fairness.effective_usage = 1;
    weigh_rivals(cluster, table->root);
    if (!(cluster->conf.settings.priority.flags & PRIORITY_NO_FAIR_TREE)) {
        AUTO_ARRAY association_entry_t **rivals = NULL;
        add_rivals(table->root, &rivals);
        ranking.users_left = ranking.user_count;
        rank_users(rivals, &ranking);
    }
    table->usage_moved = false;
    table->reckoned_ms = cluster->now_ms;
    table->reckonings++;
}
