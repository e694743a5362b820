// account.shares
#include <math.h>

#include "common/limits.h"
#include "common/protocol/tres.h"
#include "controller/requests/officers.h"
#include "controller/sched/fair_share.h"
#include "controller/sched/quota_rules.h"
#include "controller/state/billing.h"
#include "controller/state/privacy.h"

static int64_t whole(double value) {
    return llround(MIN(value, 0x1p62));
}

static share_row_t row_of(cluster_t *cluster, association_entry_t *entry, char *const *tres) {
    const fairness_t *fairness = &entry->fairness;
    double all_usage = cluster->accounts.root->fairness.usage;
    share_row_t row = {
        .association = association_copy(&entry->record),
        .usage_s = whole(fairness->usage / MS_PER_S),
        .share = whole(fairness->share * MILLIONTHS),
        .overall_usage = all_usage > 0 ? whole(fairness->usage / all_usage * MILLIONTHS) : 0,
        .effective_usage = whole(fairness->effective_usage * MILLIONTHS),
        .level = isinf(fairness->level) ? -1 : whole(fairness->level * MILLIONTHS),
        .factor = whole(fairness->factor * MILLIONTHS),
    };
    for (const association_entry_t *above = entry->parent; above; above = above->parent) {
        row.depth++;
    }
    EACH(name, tres) {
        tres_add(&row.used_minutes, *name, whole(floor(meter_used_minutes(cluster, &entry->meter, *name))));
        tres_add(&row.run_minutes, *name, whole(floor(meter_run_minutes(cluster, &entry->meter, *name))));
    }
    return row;
}

bool handle_account_shares(call_t *call, const nothing_t *request, share_listing_t *reply) {
    cluster_t *cluster = call->cluster;
    const account_table_t *table = &cluster->accounts;
    const private_kind_t kinds = PRIVATE_USAGE | PRIVATE_USERS | PRIVATE_ACCOUNTS;
    AUTO_FREE bool *seen = call_sees_associations(call, kinds);
    AUTO_FREE char *sender = sender_name(cluster, call->sender);
    AUTO_TEXTS char **tres = totals_names(cluster);
    AUTO_ARRAY association_entry_t **entries = association_branch(table->root);
    fair_share_reckon(cluster);
    EACH(entry, entries) {
        const association_t *record = &(*entry)->record;
        if (record->id ? seen[*entry - table->associations]
                       : text_equal(record->user, sender) || may_see(cluster, call->sender, kinds, NO_UID)) {
            arrput(reply->rows, row_of(cluster, *entry, tres));
        }
        if (arrlen(reply->rows) == ROWS_PER_PAGE) {
            call_turn_page(call, share_listing_type(), reply);
        }
    }
    reply->classic = cluster->conf.settings.priority.flags & PRIORITY_NO_FAIR_TREE;
    reply->cluster = text_copy(cluster->conf.settings.node.cluster_name);
    reply->tres = TAKE(tres);
    call_turn_page(call, share_listing_type(), reply);
    return true;
}
