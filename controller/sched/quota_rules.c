#include "controller/sched/quota_rules.h"

#include "common/protocol/tres.h"
#include "controller/sched/demand.h"
#include "controller/state/accounts.h"
#include "controller/state/billing.h"

enum { S_PER_MINUTE = 60, MINUTES_OF_UNLIMITED_JOB = 365 * 24 * 60 };

static bool is_overridden(const rule_t *rules, const cap_t *cap) {
    EACH(rule, rules) {
        if (rule->qos && rule->cap->kind == cap->kind && text_equal(rule->cap->tres, cap->tres)) {
            return true;
        }
    }
    return false;
}

static meter_t *find_meter(named_meter_t *meters, const char *name) {
    return meters && name ? shget(meters, name) : NULL;
}

static void add_qos_rules(qos_entry_t *qos, const association_entry_t *payer, rule_t **rules) {
    if (!qos) {
        return;
    }
    meter_t *const meters[SCOPE_COUNT] = {
        [SCOPE_GROUP] = &qos->meter,
        [SCOPE_ACCOUNT] = find_meter(qos->by_account, payer ? payer->record.account : NULL),
        [SCOPE_USER] = find_meter(qos->by_user, payer ? payer->record.user : NULL),
    };
    EACH(cap, qos->record->caps) {
        if (!is_overridden(*rules, cap)) {
            arrput(*rules, ((rule_t){cap, cap->value, meters[cap_scope(cap->kind)], qos->record, NULL}));
        }
    }
}

static void add_association_rules(association_entry_t *payer, int64_t limit_factor, rule_t **rules) {
    for (association_entry_t *entry = payer; entry; entry = entry->parent) {
        EACH(cap, entry->record.caps) {
            bool scales = limit_factor && (cap->kind == CAP_GROUP_TRES || cap->kind == CAP_JOB_TRES);
            double value = (double)cap->value * (scales ? (double)limit_factor / MILLIONTHS : 1);
            if ((entry == payer || cap_scope(cap->kind) == SCOPE_GROUP) && !is_overridden(*rules, cap)) {
                arrput(*rules, ((rule_t){cap, (int64_t)MIN(value, 0x1p62), &entry->meter, NULL, entry}));
            }
        }
    }
}

rule_t *rules_for(const cluster_t *cluster, const job_t *job, const partition_t *partition) {
    const account_table_t *table = &cluster->accounts;
    if (!accounts_enforce(cluster, ENFORCE_LIMITS)) {
        return NULL;
    }
    association_entry_t *payer = account_table_payer(table, job, partition->name);
    qos_entry_t *own = account_table_qos(table, job->request.qos);
    qos_entry_t *partitions = account_table_qos(table, partition->qos);
    bool own_first = own && qos_has_flag(own->record, QOS_OVER_PARTITION_QOS);
    rule_t *rules = NULL;
    add_qos_rules(own_first ? own : partitions, payer, &rules);
    add_qos_rules(own_first ? partitions : own, payer, &rules);
    int64_t limit_factor = partitions && !own_first ? partitions->record->limit_factor : 0;
    add_association_rules(payer, limit_factor || !own ? limit_factor : own->record->limit_factor, &rules);
    return rules;
}

char *rule_owner(const rule_t *rule) {
    return rule->qos ? text_format("QOS %s", rule->qos->name) : association_title(&rule->association->record);
}

static void raise_to(amount_t **most, const amount_t *tres, int64_t divisor) {
    EACH(amount, tres) {
        int64_t excess = howmany(amount->count, divisor) - amounts_count(*most, amount->name, NULL);
        tres_add(most, amount->name, MAX(excess, 0));
    }
}

appetite_t appetite_of(const cluster_t *cluster, const job_t *job, const partition_t *partition,
                       const share_t *shares) {
    const qos_entry_t *qos = account_table_qos(&cluster->accounts, job->request.qos);
    demand_t demand = demand_of(cluster, &job->request, partition);
    int64_t minutes = demand.time_limit_minutes;
    appetite_t appetite = {
        .shares = shares,
        .minutes = minutes > 0 ? minutes : MINUTES_OF_UNLIMITED_JOB,
        .usage_factor = qos ? (double)qos->record->usage_factor / MILLIONTHS : 1,
        .task_count = MAX(1, job->array.count),
    };
    EACH(share, shares) {
        AUTO_AMOUNTS *on_node = NULL;
        tres_add_share(&on_node, share);
        billing_add(cluster, partition, &on_node);
        raise_to(&appetite.most_on_node, on_node, 1);
        tres_add_share(&appetite.tres, share);
    }
    if (shares) {
        tres_add_licenses(&appetite.tres, job->request.licenses);
        billing_add(cluster, partition, &appetite.tres);
    } else {
        appetite.tres = demand_tres(&demand);
        billing_add(cluster, partition, &appetite.tres);
        raise_to(&appetite.most_on_node, appetite.tres, demand.max_nodes);
    }
    return appetite;
}

void appetite_clear(appetite_t *appetite) {
    amounts_free(&appetite->tres);
    amounts_free(&appetite->most_on_node);
}

static double amount_of(const amount_t *tres, const char *name) {
    return text_equal(name, FLOW_WALL) ? 1 : (double)amounts_count(tres, name, NULL);
}

double meter_run_minutes(const cluster_t *cluster, const meter_t *meter, const char *name) {
    double sum = 0;
    for (ptrdiff_t index = 0; meter && index < hmlen(meter->active); index++) {
        const job_entry_t *job = meter->active[index].key;
        int64_t limit = job_record(job)->request.time_limit_minutes;
        double minutes_run = (double)job_run_time_ms(job_record(job), cluster->now_ms) / MS_PER_MINUTE;
        double minutes_left = (double)(limit > 0 ? limit : MINUTES_OF_UNLIMITED_JOB) - minutes_run;
        if (!job_record(job)->end_time_ms && minutes_left > 0) {
            sum += minutes_left * job->charge.usage_factor * amount_of(job->charge.held, name);
        }
    }
    return sum;
}

double meter_used_minutes(cluster_t *cluster, meter_t *meter, const char *name) {
    return meter ? meter_used(accounts_advance(cluster, meter), name) / S_PER_MINUTE : 0;
}

// A node counts once, however many of the jobs share it.
static balance_t count_nodes(const meter_t *meter, const appetite_t *appetite) {
    struct {
        char *key;
        bool value;
    } *names = NULL;
    for (ptrdiff_t index = 0; meter && index < hmlen(meter->active); index++) {
        EACH(share, job_record(meter->active[index].key)->shares) {
            shput(names, share->node, true);
        }
    }
    double taken = (double)shlen(names);
    EACH(share, appetite->shares) {
        shput(names, share->node, true);
    }
    double all = appetite->shares ? (double)shlen(names) : MAX(taken, amount_of(appetite->tres, TRES_NODE));
    shfree(names);
    return (balance_t){taken, all - taken};
}

// With `safe`, a job starts only if it and those that run can all use their whole time. Without, any minute will do.
static balance_t count_minutes(cluster_t *cluster, const rule_t *rule, const appetite_t *appetite) {
    const char *name = text_or(rule->cap->tres, FLOW_WALL);
    double asked = amount_of(appetite->tres, name) * (double)appetite->minutes;
    if (cap_scope(rule->cap->kind) == SCOPE_JOB) {
        return (balance_t){0, asked};
    }
    asked *= appetite->usage_factor;
    if (cap_measure(rule->cap->kind) == MEASURE_RUN_MINUTES) {
        return (balance_t){meter_run_minutes(cluster, rule->meter, name), asked};
    }
    double used = meter_used_minutes(cluster, rule->meter, name);
    return accounts_enforce(cluster, ENFORCE_SAFE)
               ? (balance_t){used + meter_run_minutes(cluster, rule->meter, name), asked}
               : (balance_t){used, MIN(asked, 1)};
}

balance_t rule_balance(cluster_t *cluster, const rule_t *rule, const appetite_t *appetite) {
    static const meter_t unused = {0};
    const meter_t *meter = rule->meter && cap_scope(rule->cap->kind) != SCOPE_JOB ? rule->meter : &unused;
    const char *tres = rule->cap->tres;
    switch (cap_measure(rule->cap->kind)) {
    case MEASURE_RUNNING:
        return (balance_t){(double)hmlen(meter->active), 1};
    case MEASURE_SUBMITTED:
        return (balance_t){(double)meter->submitted, (double)appetite->task_count};
    case MEASURE_ACCRUING:
        return (balance_t){(double)meter->accruing, 1};
    case MEASURE_TRES:
        return text_equal(tres, TRES_NODE) ? count_nodes(meter, appetite)
                                           : (balance_t){amount_of(meter->held, tres), amount_of(appetite->tres, tres)};
    case MEASURE_TRES_ON_NODE:
        return (balance_t){0, amount_of(appetite->most_on_node, tres)};
    case MEASURE_LEAST_TRES:
        return (balance_t){0, amount_of(appetite->tres, tres)};
    case MEASURE_WALL:
    case MEASURE_MINUTES:
    case MEASURE_RUN_MINUTES:
        return count_minutes(cluster, rule, appetite);
    case MEASURE_PRIORITY:
        break;
    }
    return (balance_t){0};
}

// A job that takes none of a resource is not held back by those that have too much of it.
bool rule_is_broken(const rule_t *rule, balance_t balance) {
    return cap_measure(rule->cap->kind) == MEASURE_LEAST_TRES
               ? balance.asked < (double)rule->value
               : balance.asked > 0 && balance.taken + balance.asked > (double)rule->value;
}
