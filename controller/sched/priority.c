#include "controller/sched/priority.h"

#include <inttypes.h>
#include <math.h>

#include "common/notation/weights.h"
#include "common/protocol/tres.h"
#include "controller/sched/demand.h"
#include "controller/sched/fair_share.h"
#include "controller/sched/qos.h"
#include "controller/sched/quota.h"
#include "controller/state/billing.h"

static const int64_t FIRST_JOBS_PRIORITY = 4294901759; // where Slurm starts
static const int64_t NOT_AGING = INT64_MAX;

// After a job has started or ended, fair shares are reckoned again within a millisecond for each so many associations.
enum { ASSOCIATIONS_PER_MS = 20 };

static const priority_rules_t *rules_of(const cluster_t *cluster) {
    return &cluster->conf.settings.priority;
}

static int64_t period_length_ms(const cluster_t *cluster) {
    return MAX(1, rules_of(cluster)->period_minutes) * MS_PER_MINUTE;
}

// Ages are whole periods, so that jobs which became eligible in one period go by their ids.
static int64_t aging_since_ms(const cluster_t *cluster, const job_t *job) {
    int64_t since_ms = job->eligible_time_ms;
    if (rules_of(cluster)->flags & PRIORITY_ACCRUE_ALWAYS) {
        since_ms = job->submit_time_ms;
    } else if (quota_bounds_accruing(cluster, job)) {
        since_ms = job->accrue_time_ms;
    }
    return since_ms ? roundup(since_ms, period_length_ms(cluster)) : NOT_AGING;
}

static double age_of(const cluster_t *cluster, int64_t since_ms) {
    int64_t most_minutes = rules_of(cluster)->max_age_minutes;
    double minutes = (double)MAX(0, cluster->accounts.period_ms - since_ms) / MS_PER_MINUTE;
    return most_minutes == UNLIMITED ? 0 : MIN(1, minutes / (double)MAX(1, most_minutes));
}

typedef struct {
    const cluster_t *cluster;
    const job_t *job;
    const partition_entry_t *partition;
    amount_t *tres; // found when first wanted
} weighing_t;

static void weighing_clear(weighing_t *weighing) {
    amounts_free(&weighing->tres);
}

static double asked(weighing_t *weighing, const char *tres) {
    if (!weighing->tres) {
        const partition_t *rules = &weighing->partition->story.current;
        demand_t demand = demand_of(weighing->cluster, &weighing->job->request, rules);
        weighing->tres = demand_tres(&demand);
        billing_add(weighing->cluster, rules, &weighing->tres);
    }
    return (double)amounts_count(weighing->tres, tres, NULL);
}

static double normalised(const weighing_t *weighing, priority_flag_t raw, double value, int64_t highest) {
    return rules_of(weighing->cluster)->flags & raw ? value : highest ? value / (double)highest : 0;
}

static const association_entry_t *payer_of(const weighing_t *weighing) {
    return account_table_payer(&weighing->cluster->accounts, weighing->job, weighing->partition->story.current.name);
}

static double age_factor(weighing_t *weighing) {
    return age_of(weighing->cluster, aging_since_ms(weighing->cluster, weighing->job));
}

static double association_factor(weighing_t *weighing) {
    const association_entry_t *payer = payer_of(weighing);
    return normalised(weighing, PRIORITY_RAW_ASSOCIATION, payer ? (double)payer->record.priority : 0,
                      weighing->cluster->accounts.highest_association_priority);
}

// A guest who has never had a job has used nothing.
static double fair_share_factor(weighing_t *weighing) {
    const association_entry_t *payer = payer_of(weighing);
    return payer ? payer->fairness.factor : 1;
}

static double size_factor(weighing_t *weighing) {
    const cluster_t *cluster = weighing->cluster;
    double nodes = asked(weighing, TRES_NODE) / (double)MAX(1, amounts_count(cluster->tres, TRES_NODE, NULL));
    double cpus = asked(weighing, TRES_CPU) / (double)MAX(1, amounts_count(cluster->tres, TRES_CPU, NULL));
    double size = (nodes + cpus) / 2;
    if (rules_of(cluster)->flags & PRIORITY_SMALL_RELATIVE_TO_TIME) {
        int64_t minutes = weighing->job->request.time_limit_minutes;
        size = minutes > 0 ? MAX(nodes, cpus) / (double)minutes : 0;
    }
    return rules_of(cluster)->favour_small ? 1 - MIN(size, 1) : MIN(size, 1);
}

static double partition_factor(weighing_t *weighing) {
    int64_t highest = 0;
    EACH_PARTITION(partition, weighing->cluster) {
        highest = MAX(highest, partition->story.current.priority_job_factor);
    }
    return normalised(weighing, PRIORITY_RAW_PARTITION, (double)weighing->partition->story.current.priority_job_factor,
                      highest);
}

static double qos_factor(weighing_t *weighing) {
    const account_table_t *table = &weighing->cluster->accounts;
    const qos_entry_t *qos = account_table_qos(table, weighing->job->request.qos);
    return normalised(weighing, PRIORITY_RAW_QOS, qos ? (double)qos->record->priority : 0, table->highest_qos_priority);
}

static double tres_factor(weighing_t *weighing, const char *tres) {
    return normalised(weighing, PRIORITY_RAW_TRES, asked(weighing, tres),
                      amounts_count(weighing->partition->tres, tres, NULL));
}

typedef struct {
    const char *name;
    size_t offset; // in a factors_t
    double (*of)(weighing_t *weighing);
} factor_t;

static const factor_t factors[] = {
    {"its wait", offsetof(factors_t, age), age_factor},
    {"its association", offsetof(factors_t, association), association_factor},
    {"fair share", offsetof(factors_t, fair_share), fair_share_factor},
    {"its size", offsetof(factors_t, size), size_factor},
    {"its partition", offsetof(factors_t, partition), partition_factor},
    {"its QOS", offsetof(factors_t, qos), qos_factor},
};

#define EACH_FACTOR(factor) for (const factor_t *factor = factors; factor < factors + COUNT_OF(factors); factor++)
#define VALUE_OF(factor, record) (*(int64_t *)((char *)(record) + (factor)->offset))

double job_ageless_points(const cluster_t *cluster, const job_t *job, const partition_entry_t *partition) {
    AUTO(weighing_clear) weighing_t weighing = {cluster, job, partition, NULL};
    double points = -(double)job->request.nice;
    EACH_FACTOR(factor) {
        int64_t weight = VALUE_OF(factor, &rules_of(cluster)->weights);
        points += weight && factor->of != age_factor ? (double)weight * factor->of(&weighing) : 0;
    }
    AUTO_WEIGHTS *weights = weights_of(rules_of(cluster)->tres_weights);
    EACH(weight, weights) {
        points += weight->value * tres_factor(&weighing, weight->tres);
    }
    return points;
}

static int64_t within_range(double priority) {
    return (int64_t)MIN(MAX(priority, LOWEST_PRIORITY), (double)HIGHEST_PRIORITY);
}

int64_t priority_with_age(const cluster_t *cluster, double ageless_points, int64_t aging_since_ms) {
    return within_range(ageless_points + (double)rules_of(cluster)->weights.age * age_of(cluster, aging_since_ms));
}

bool priority_moves(const cluster_t *cluster, const job_t *job) {
    return rules_of(cluster)->multifactor && job->hold == HOLD_NONE && !job->request.priority;
}

static int64_t fixed_priority(const cluster_t *cluster, const job_t *job) {
    if (job->hold != HOLD_NONE || job->request.priority) {
        return job->hold == HOLD_NONE ? job->request.priority : 0;
    }
    int64_t jobs_before = job_family_id(job) - cluster->conf.settings.first_job_id;
    return within_range((double)(FIRST_JOBS_PRIORITY - jobs_before - job->request.nice));
}

rank_t job_rank(const cluster_t *cluster, const job_t *job, const partition_entry_t *partition, int64_t first_task) {
    rank_t rank = {
        .preemptable_count = qos_count_beneath(cluster, job),
        .tier = partition->story.current.priority_tier,
        .priority = fixed_priority(cluster, job),
        .family_id = job_family_id(job),
        .first_task = first_task,
    };
    if (priority_moves(cluster, job)) {
        rank.aging_since_ms = rules_of(cluster)->weights.age ? aging_since_ms(cluster, job) : 0;
        rank.priority = priority_with_age(cluster, job_ageless_points(cluster, job, partition), rank.aging_since_ms);
    }
    return rank;
}

// NULL if none of the job's partitions is left.
static const partition_entry_t *best_partition(const cluster_t *cluster, const job_t *job, int64_t *priority) {
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, &job->request);
    const partition_entry_t *best = NULL;
    *priority = LOWEST_PRIORITY;
    EACH(partition, partitions) {
        int64_t there = job_rank(cluster, job, *partition, 0).priority;
        if (!best || there > *priority) {
            best = *partition;
            *priority = there;
        }
    }
    return best;
}

int64_t job_priority(const cluster_t *cluster, const job_t *job) {
    if (!priority_moves(cluster, job)) {
        return fixed_priority(cluster, job);
    }
    int64_t priority = job->start_priority;
    if (!priority) {
        best_partition(cluster, job, &priority);
    }
    return priority;
}

static int64_t whole(double value) {
    return llround(MIN(value, 0x1p62));
}

priority_row_t job_priority_row(const cluster_t *cluster, const job_t *job, const partition_entry_t *partition) {
    AUTO(weighing_clear) weighing_t weighing = {cluster, job, partition, NULL};
    priority_row_t row = {
        .job_id = job->id,
        .user = job_owner_name(job),
        .account = text_copy(job->request.account),
        .qos = text_copy(job->request.qos),
        .partition = text_copy(partition->story.current.name),
        .priority = job_rank(cluster, job, partition, 0).priority,
        .nice = job->request.nice,
    };
    if (!priority_moves(cluster, job)) {
        return row;
    }
    EACH_FACTOR(factor) {
        int64_t weight = VALUE_OF(factor, &rules_of(cluster)->weights);
        double value = weight ? factor->of(&weighing) : 0;
        VALUE_OF(factor, &row.factors) = whole(value * BILLIONTHS);
        VALUE_OF(factor, &row.points) = whole(value * (double)weight);
    }
    AUTO_WEIGHTS *weights = weights_of(rules_of(cluster)->tres_weights);
    EACH(weight, weights) {
        double value = tres_factor(&weighing, weight->tres);
        tres_add(&row.tres_factors, weight->tres, whole(value * BILLIONTHS));
        tres_add(&row.tres_points, weight->tres, whole(value * weight->value));
    }
    return row;
}

static char *list_points(const cluster_t *cluster, const priority_row_t *row) {
    AUTO_TEXTS char **parts = NULL;
    EACH_FACTOR(factor) {
        int64_t weight = VALUE_OF(factor, &rules_of(cluster)->weights);
        if (weight) {
            arrput(parts, text_format("%" PRId64 " of %" PRId64 " for %s", VALUE_OF(factor, &row->points), weight,
                                      factor->name));
        }
    }
    EACH(amount, row->tres_points) {
        arrput(parts, text_format("%" PRId64 " for %s", amount->count, amount->name));
    }
    if (row->nice) {
        arrput(parts, text_format("%+" PRId64 " for --nice", -row->nice));
    }
    return parts ? texts_join(parts, ", ") : text_copy("no factor has a weight");
}

char *job_priority_sentence(const cluster_t *cluster, const job_t *job) {
    int64_t priority = 0;
    const partition_entry_t *partition = priority_moves(cluster, job) ? best_partition(cluster, job, &priority) : NULL;
    if (!partition) {
        return text_format("Its priority is %" PRId64 ": %s.", job_priority(cluster, job),
                           job->hold != HOLD_NONE  ? "it is held"
                           : job->request.priority ? "that was set by hand"
                                                   : "jobs are served in the order of submission");
    }
    AUTO_RECORD(priority_row) row = job_priority_row(cluster, job, partition);
    AUTO_FREE char *points = list_points(cluster, &row);
    return text_format("Its priority is %" PRId64 ": %s.", priority, points);
}

static int64_t next_reckoning_ms(const cluster_t *cluster) {
    const account_table_t *table = &cluster->accounts;
    int64_t period_end_ms = table->period_ms + period_length_ms(cluster);
    int64_t pause_ms = (arrlen(table->associations) + shlen(table->guests)) / ASSOCIATIONS_PER_MS;
    bool hurries = table->usage_moved && rules_of(cluster)->multifactor && rules_of(cluster)->weights.fair_share;
    return hurries ? MIN(period_end_ms, table->reckoned_ms + pause_ms) : period_end_ms;
}

uint64_t priorities_catch_up(cluster_t *cluster) {
    account_table_t *table = &cluster->accounts;
    bool clock_went_back = cluster->now_ms < table->reckoned_ms;
    if (!table->reckoned_ms || clock_went_back || cluster->now_ms >= next_reckoning_ms(cluster)) {
        table->period_ms = cluster->now_ms - cluster->now_ms % period_length_ms(cluster);
        fair_share_reckon(cluster);
    }
    return table->reckonings;
}

int64_t priorities_next_alarm_ms(const cluster_t *cluster) {
    return MAX(next_reckoning_ms(cluster), cluster->now_ms + 1);
}

int rank_compare(const rank_t *a, const rank_t *b) {
    if (a->preemptable_count != b->preemptable_count) {
        return COMPARE(b->preemptable_count, a->preemptable_count);
    }
    if (a->tier != b->tier) {
        return COMPARE(b->tier, a->tier);
    }
    if (a->priority != b->priority) {
        return COMPARE(b->priority, a->priority);
    }
    if (a->aging_since_ms != b->aging_since_ms) {
        return COMPARE(a->aging_since_ms, b->aging_since_ms);
    }
    return a->family_id != b->family_id ? COMPARE(a->family_id, b->family_id) : COMPARE(a->first_task, b->first_task);
}
