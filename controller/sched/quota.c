#include "controller/sched/quota.h"

#include <math.h>
#include <string.h>

#include "common/limits.h"
#include "controller/sched/qos.h"
#include "controller/sched/quota_rules.h"
#include "controller/state/accounts.h"
#include "controller/state/charges.h"
#include "controller/state/lifecycle.h"
#include "controller/state/partitions.h"

enum { PATROL_INTERVAL_MS = 30 * MS_PER_S };

void bar_clear(bar_t *bar) {
    free(TAKE(bar->reason));
    free(TAKE(bar->sentence));
}

// Fills in `bar`, unless that is NULL, and returns true.
PRINTF_LIKE(3) static bool barred(bar_t *bar, const char *reason, const char *format, ...) {
    if (bar) {
        va_list arguments;
        va_start(arguments, format);
        bar_clear(bar);
        *bar = (bar_t){text_copy(reason), text_format_list(format, arguments)};
        va_end(arguments);
    }
    return true;
}

static char *format_quantity(const rule_t *rule, double quantity) {
    return cap_format(rule->cap, (int64_t)ceil(MIN(quantity, 0x1p56)));
}

static bool barred_by_rule(const rule_t *rule, balance_t balance, bar_t *bar) {
    if (!bar) {
        return true;
    }
    static const char *const among[] = {
        [SCOPE_JOB] = "", [SCOPE_GROUP] = "", [SCOPE_ACCOUNT] = " for this account", [SCOPE_USER] = " for this user"};
    scope_t scope = cap_scope(rule->cap->kind);
    AUTO_FREE char *owner = rule_owner(rule);
    AUTO_FREE char *value = cap_format(rule->cap, rule->value);
    AUTO_FREE char *asked = format_quantity(rule, balance.asked);
    AUTO_FREE char *taken = format_quantity(rule, balance.taken);
    bar_clear(bar);
    bar->reason = cap_reason(rule->cap, rule->qos);
    bar->sentence =
        text_format("%s of %s is %s, and the job counts as %s", cap_kind_name(rule->cap->kind), owner, value, asked);
    if (scope != SCOPE_JOB) {
        text_append(&bar->sentence, " on top of %s%s", taken, rule->qos ? among[scope] : "");
    }
    text_append(&bar->sentence, ".");
    return true;
}

static bool is_within_any(const cluster_t *cluster, const char *account, char *const *accounts) {
    const book_t *book = &cluster->accounts.book;
    AUTO_FREE char *own = text_lower(account);
    EACH(typed, accounts) {
        AUTO_FREE char *listed = text_lower(*typed);
        if (text_equal(listed, own) || book_is_within(book, book_account(book, own), listed)) {
            return true;
        }
    }
    return false;
}

bool partition_bars_account(const cluster_t *cluster, const job_t *job, const partition_t *partition, bar_t *bar) {
    const char *account = job->request.account;
    bool allowed = partition->allow_accounts
                       ? is_within_any(cluster, account, partition->allow_accounts)
                       : !partition->deny_accounts || !is_within_any(cluster, account, partition->deny_accounts);
    return !allowed && barred(bar, "AccountNotAllowed", "%s of partition %s keeps out the account %s.",
                              partition->allow_accounts ? "AllowAccounts" : "DenyAccounts", partition->name,
                              text_or(account, "(null)"));
}

static bool names_qos(char *const *names, const char *qos) {
    EACH(name, names) {
        if (strcasecmp(*name, qos) == 0) {
            return true;
        }
    }
    return false;
}

bool partition_bars_qos(const job_t *job, const partition_t *partition, bar_t *bar) {
    const char *qos = text_or(job->request.qos, USUAL_QOS);
    bool allowed = partition->allow_qos ? names_qos(partition->allow_qos, qos) : !names_qos(partition->deny_qos, qos);
    return !allowed && barred(bar, "QOSNotAllowed", "%s of partition %s keeps out the QOS %s.",
                              partition->allow_qos ? "AllowQos" : "DenyQos", partition->name, qos);
}

// For a job that was submitted before the book or AccountingStorageEnforce changed.
static bool lacks_standing(const cluster_t *cluster, const job_t *job, const partition_t *partition, bar_t *bar) {
    const job_request_t *request = &job->request;
    if (accounts_enforce(cluster, ENFORCE_ASSOCIATIONS)) {
        AUTO_FREE char *user = job_owner_name(job);
        if (!account_table_member(&cluster->accounts, user, request->account, partition->name)) {
            return barred(bar, "InvalidAccount", "%s has no association with the account %s in partition %s.", user,
                          text_or(request->account, "(null)"), partition->name);
        }
    }
    return accounts_enforce(cluster, ENFORCE_QOS) && !text_is_empty(request->qos) && !job_qos(cluster, job) &&
           barred(bar, "InvalidQOS", "There is no QOS %s.", request->qos);
}

// As in Slurm, the limits that need no placement come first, and within each group those of the QOS.
static int compare_rules(const void *a, const void *b) {
    const rule_t *first = a;
    const rule_t *second = b;
    int order = COMPARE(cap_counts_tres(first->cap->kind), cap_counts_tres(second->cap->kind));
    order = order ? order : COMPARE(!first->qos, !second->qos);
    order = order ? order : COMPARE(first->cap->kind, second->cap->kind);
    return order ? order : strcmp(text_or(first->cap->tres, ""), text_or(second->cap->tres, ""));
}

bool quota_bars(cluster_t *cluster, const job_t *job, const partition_t *partition, const share_t *shares, bar_t *bar) {
    if (lacks_standing(cluster, job, partition, bar) || partition_bars_account(cluster, job, partition, bar) ||
        partition_bars_qos(job, partition, bar)) {
        return true;
    }
    AUTO_ARRAY rule_t *rules = rules_for(cluster, job, partition);
    if (!rules) {
        return false;
    }
    array_sort(rules, compare_rules);
    AUTO(appetite_clear) appetite_t appetite = appetite_of(cluster, job, partition, shares);
    EACH(rule, rules) {
        measure_t measure = cap_measure(rule->cap->kind);
        balance_t balance = rule_balance(cluster, rule, &appetite);
        bool may_get_more =
            measure == MEASURE_LEAST_TRES && !shares && (job->request.exclusive || job->request.all_memory);
        if (measure != MEASURE_SUBMITTED && measure != MEASURE_ACCRUING && !may_get_more &&
            rule_is_broken(rule, balance)) {
            return barred_by_rule(rule, balance, bar);
        }
    }
    return false;
}

static bool is_charged_to(const job_entry_t *job, const meter_t *meter) {
    EACH(charged, charge_meters(&job->charge)) {
        if (*charged == meter) {
            return true;
        }
    }
    return false;
}

bool quota_refuses(cluster_t *cluster, const job_t *job, const job_entry_t *queued, const partition_t *partition,
                   bar_t *bar) {
    AUTO_ARRAY rule_t *rules = rules_for(cluster, job, partition);
    if (!rules) {
        return false;
    }
    array_sort(rules, compare_rules);
    bool denies = qos_has_flag(job_qos(cluster, job), QOS_DENY_ON_LIMIT) ||
                  qos_has_flag(book_qos(&cluster->accounts.book, partition->qos), QOS_DENY_ON_LIMIT);
    AUTO(appetite_clear) appetite_t appetite = appetite_of(cluster, job, partition, NULL);
    appetite.task_count = queued ? queued->task_count : appetite.task_count;
    EACH(rule, rules) {
        measure_t measure = cap_measure(rule->cap->kind);
        bool counts_jobs = measure == MEASURE_RUNNING || measure == MEASURE_ACCRUING;
        if (measure == MEASURE_SUBMITTED ? queued && is_charged_to(queued, rule->meter) : counts_jobs || !denies) {
            continue;
        }
        rule->meter = measure == MEASURE_SUBMITTED ? rule->meter : NULL;
        balance_t balance = rule_balance(cluster, rule, &appetite);
        if (rule_is_broken(rule, balance)) {
            return barred_by_rule(rule, balance, bar);
        }
    }
    return false;
}

int64_t quota_longest_minutes(const cluster_t *cluster, const job_t *job, const partition_t *partition) {
    AUTO_ARRAY rule_t *rules = rules_for(cluster, job, partition);
    int64_t longest = UNLIMITED;
    EACH(rule, rules) {
        int64_t rate = rule->cap->kind == CAP_JOB_WALL;
        if (rule->cap->kind == CAP_JOB_MINUTES) {
            AUTO(appetite_clear) appetite_t appetite = appetite_of(cluster, job, partition, NULL);
            rate = amounts_count(appetite.tres, rule->cap->tres, NULL);
        }
        int64_t minutes = rate ? MIN(MAX(1, rule->value / rate), MAX_TIME_LIMIT_MINUTES) : longest;
        longest = longest == UNLIMITED ? minutes : MIN(longest, minutes);
    }
    return longest;
}

static rule_t *rules_in_first_partition(const cluster_t *cluster, const job_t *job) {
    AUTO_FREE char *name = job_first_partition(job);
    const partition_entry_t *partition = partition_find(cluster, name);
    return partition ? rules_for(cluster, job, &partition->story.current) : NULL;
}

// Returns whether any limit on accruing jobs holds for it.
static bool judge_accruing(const cluster_t *cluster, const job_t *job, bool *has_room) {
    AUTO_ARRAY rule_t *rules = cluster->accounts.bounds_accruing ? rules_in_first_partition(cluster, job) : NULL;
    bool bounded = false;
    *has_room = true;
    EACH(rule, rules) {
        if (cap_measure(rule->cap->kind) == MEASURE_ACCRUING) {
            bounded = true;
            *has_room &= (rule->meter ? rule->meter->accruing : 0) < rule->value;
        }
    }
    return bounded;
}

bool quota_bounds_accruing(const cluster_t *cluster, const job_t *job) {
    bool has_room = false;
    return judge_accruing(cluster, job, &has_room);
}

static void let_accrue(cluster_t *cluster, job_entry_t *job) {
    bool has_room = false;
    job_t record = job_glance(job);
    if (record.eligible_time_ms && !record.accrue_time_ms && judge_accruing(cluster, &record, &has_room) && has_room) {
        job_record(job)->accrue_time_ms = cluster->now_ms;
        job_announce(cluster, job, TOPIC_JOB_UPDATED);
    }
}

static void stop_if_spent(cluster_t *cluster, job_entry_t *job) {
    AUTO_ARRAY rule_t *rules = rules_in_first_partition(cluster, job_record(job));
    EACH(rule, rules) {
        const char *name = text_or(rule->cap->tres, FLOW_WALL);
        bool draws_on_it = rule->cap->kind == CAP_GROUP_WALL ||
                           (rule->cap->kind == CAP_GROUP_MINUTES && amounts_count(job->charge.held, name, NULL));
        if (draws_on_it && job->charge.usage_factor > 0 &&
            meter_used_minutes(cluster, rule->meter, name) >= (double)rule->value) {
            job_stop(cluster, job, STOP_TIME_LIMIT);
            return;
        }
    }
}

void quota_patrol(cluster_t *cluster) {
    account_table_t *table = &cluster->accounts;
    if (!accounts_enforce(cluster, ENFORCE_LIMITS) ||
        llabs(cluster->now_ms - table->patrolled_ms) < PATROL_INTERVAL_MS) {
        return;
    }
    table->patrolled_ms = cluster->now_ms;
    EACH_JOB(job, &cluster->jobs) {
        if (job->phase == PHASE_WAITING && table->bounds_accruing) {
            let_accrue(cluster, job);
        } else if (job->phase == PHASE_ACTIVE && job_is_under_way(job_record(job)) &&
                   !accounts_enforce(cluster, ENFORCE_SAFE)) {
            stop_if_spent(cluster, job);
        }
    }
}
