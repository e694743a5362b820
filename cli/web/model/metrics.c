#include "cli/web/model/metrics.h"

#include <ctype.h>
#include <stdio.h>

#include "cli/web/model/census.h"
#include "common/base/utf8.h"
#include "common/limits.h"

enum { US_PER_S = 1000 * 1000 };

// One that has no name is left out.
typedef struct {
    const char *name;
    const char *value;
} label_t;

#define NO_LABEL ((label_t){0})

static void declare(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP jitney_%s %s\n# TYPE jitney_%s %s\n", name, help, name, type);
}

static void write_label(FILE *out, char lead, label_t label) {
    AUTO_FREE char *value = utf8_repair(text_or(label.value, ""));
    fprintf(out, "%c%s=\"", lead, label.name);
    for (const char *next = value; *next; next++) {
        if (*next == '\\' || *next == '"' || *next == '\n') {
            fputc('\\', out);
        }
        fputc(*next == '\n' ? 'n' : *next, out);
    }
    fputc('"', out);
}

static void write_sample(FILE *out, const char *name, label_t first, label_t second, double value) {
    fprintf(out, "jitney_%s", name);
    if (first.name) {
        write_label(out, '{', first);
    }
    if (second.name) {
        write_label(out, first.name ? ',' : '{', second);
    }
    fprintf(out, "%s %.15g\n", first.name || second.name ? "}" : "", value);
}

static void write_single(FILE *out, const char *name, const char *type, const char *help, double value) {
    declare(out, name, type, help);
    write_sample(out, name, NO_LABEL, NO_LABEL, value);
}

// A gauge that each group of the census has.
typedef struct group_gauge group_gauge_t;

struct group_gauge {
    const char *name;
    const char *help;
    void (*write)(FILE *out, const char *name, label_t label, const census_group_t *group, const group_gauge_t *gauge);
    size_t offset;
    double scale;
    bool of_nodes; // users and accounts do not have it
};

static void write_member(FILE *out, const char *name, label_t label, const census_group_t *group,
                         const group_gauge_t *gauge) {
    const int64_t *value = (const int64_t *)((const char *)group + gauge->offset);
    write_sample(out, name, label, NO_LABEL, (double)*value * gauge->scale);
}

static void write_jobs(FILE *out, const char *name, label_t label, const census_group_t *group,
                       const group_gauge_t *gauge) {
    write_sample(out, name, label, (label_t){"state", "pending"}, (double)group->pending);
    write_sample(out, name, label, (label_t){"state", "running"}, (double)group->running);
    write_sample(out, name, label, (label_t){"state", "suspended"}, (double)group->suspended);
    write_sample(out, name, label, (label_t){"state", "completing"}, (double)group->completing);
}

static void write_nodes(FILE *out, const char *name, label_t label, const census_group_t *group,
                        const group_gauge_t *gauge) {
    EACH(counted, group->nodes) {
        write_sample(out, name, label, (label_t){"state", counted->state}, (double)counted->count);
    }
}

#define MEMBER(member, factor) write_member, .offset = offsetof(census_group_t, member), .scale = (factor)

static const group_gauge_t group_gauges[] = {
    {"jobs", "Unfinished jobs and array tasks", .write = write_jobs},
    {"longest_wait_seconds", "The longest that a waiting job has been eligible", MEMBER(longest_wait_ms, 0.001)},
    {"cpus_allocated", "CPUs that jobs hold", MEMBER(held.cpus, 1)},
    {"memory_allocated_bytes", "Memory that jobs hold", MEMBER(held.memory_mb, MIB)},
    {"gpus_allocated", "GPUs that jobs hold", MEMBER(held.gpus, 1)},
    {"cpus", "CPUs", MEMBER(capacity.cpus, 1), .of_nodes = true},
    {"memory_bytes", "Memory", MEMBER(capacity.memory_mb, MIB), .of_nodes = true},
    {"gpus", "GPUs", MEMBER(capacity.gpus, 1), .of_nodes = true},
    {"cpus_unavailable", "Free CPUs on nodes that take no jobs", MEMBER(unavailable.cpus, 1), .of_nodes = true},
    {"nodes", "Nodes", write_nodes, .of_nodes = true},
    {"nodes_not_responding", "Nodes whose agent is not heard", MEMBER(silent_nodes, 1), .of_nodes = true},
};

// `kind` is the label that tells the groups apart, or NULL for the whole cluster.
static void write_groups(FILE *out, const char *kind, const census_group_t *groups, bool have_nodes) {
    for (const group_gauge_t *gauge = group_gauges; gauge < group_gauges + COUNT_OF(group_gauges); gauge++) {
        if (gauge->of_nodes && !have_nodes) {
            continue;
        }
        AUTO_FREE char *name = kind ? text_format("%s_%s", kind, gauge->name) : text_copy(gauge->name);
        AUTO_FREE char *help = text_format("%s, %s %s.", gauge->help, kind ? "by" : "in", text_or(kind, "the cluster"));
        declare(out, name, "gauge", help);
        EACH(group, groups) {
            gauge->write(out, name, (label_t){kind, group->name}, group, gauge);
        }
    }
}

static char *lower_case(const char *text) {
    char *copy = text_copy(text);
    for (char *next = copy; *next; next++) {
        *next = (char)tolower((unsigned char)*next);
    }
    return copy;
}

static void write_ends(FILE *out, const turnover_t *turnover) {
    declare(out, "jobs_ended_total", "counter", "Jobs and array tasks that have ended, by partition and state.");
    for (ptrdiff_t index = 0; index < shlen(turnover->partitions); index++) {
        const partition_turnover_t *counts = &turnover->partitions[index];
        for (job_state_t state = 0; state < job_state_enumeration()->count; state++) {
            AUTO_FREE char *word = lower_case(job_state_name(state));
            if (job_state_is_final(state)) {
                write_sample(out, "jobs_ended_total", (label_t){"partition", counts->key}, (label_t){"state", word},
                             (double)counts->ends[state]);
            }
        }
    }
}

static void write_waits(FILE *out, const turnover_t *turnover) {
    declare(out, "job_wait_seconds", "histogram", "From when a job was eligible until it started, by partition.");
    for (ptrdiff_t index = 0; index < shlen(turnover->partitions); index++) {
        const partition_turnover_t *counts = &turnover->partitions[index];
        label_t partition = {"partition", counts->key};
        for (size_t bound = 0; bound < WAIT_BOUND_COUNT; bound++) {
            AUTO_FREE char *most = text_format("%g", wait_bounds_s[bound]);
            write_sample(out, "job_wait_seconds_bucket", partition, (label_t){"le", most},
                         (double)counts->starts_within[bound]);
        }
        write_sample(out, "job_wait_seconds_bucket", partition, (label_t){"le", "+Inf"}, (double)counts->starts);
        write_sample(out, "job_wait_seconds_sum", partition, NO_LABEL, (double)counts->waited_ms / MS_PER_S);
        write_sample(out, "job_wait_seconds_count", partition, NO_LABEL, (double)counts->starts);
    }
}

static void write_controller(FILE *out, const view_t *view) {
    const cluster_info_t *info = &view->survey.info;
    declare(out, "cluster_info", "gauge", "The cluster's name and its controller's version.");
    write_sample(out, "cluster_info", (label_t){"cluster", info->name}, (label_t){"version", info->version}, 1);
    write_single(out, "controller_start_time_seconds", "gauge", "When the controller started, since 1970.",
                 (double)info->start_time_ms / MS_PER_S);
    write_single(out, "jobs_hidden", "gauge", "Whether PrivateData keeps jobs from this view.", info->hides_jobs);
    write_single(out, "events_total", "counter", "The number of the latest event.", (double)view->sequence);
}

static void write_scheduler(FILE *out, const statistics_t *statistics) {
    const cycle_tally_t *cycles = &statistics->cycles;
    declare(out, "scheduler_pass_seconds", "summary", "How long the scheduler's passes over the queue took.");
    write_sample(out, "scheduler_pass_seconds_sum", NO_LABEL, NO_LABEL, (double)cycles->total_us / US_PER_S);
    write_sample(out, "scheduler_pass_seconds_count", NO_LABEL, NO_LABEL, (double)cycles->count);
    write_single(out, "scheduler_longest_pass_seconds", "gauge", "The longest pass.",
                 (double)cycles->max_us / US_PER_S);
    write_single(out, "jobs_submitted_total", "counter", "Jobs and array tasks that were queued.",
                 (double)statistics->jobs.submitted);
    write_single(out, "jobs_backfilled_total", "counter", "Starts ahead of a job with a higher priority.",
                 (double)statistics->jobs.backfilled);
}

static void write_requests(FILE *out, const request_tally_t *tallies) {
    declare(out, "request_seconds", "summary", "The time that the controller spent on requests, by verb.");
    EACH(tally, tallies) {
        label_t verb = {"verb", tally->name};
        write_sample(out, "request_seconds_sum", verb, NO_LABEL, (double)tally->total_us / US_PER_S);
        write_sample(out, "request_seconds_count", verb, NO_LABEL, (double)tally->count);
    }
}

char *metrics_format(const view_t *view, int64_t now_ms) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_check(open_memstream(&text, &size));
    write_single(out, "up", "gauge", "Whether the cluster is heard.", !view->trouble);
    if (!view->trouble) {
        AUTO_RECORD(census) census = census_take(view, view_time_ms(view, now_ms));
        write_controller(out, view);
        write_scheduler(out, &view->survey.statistics);
        write_requests(out, view->survey.statistics.by_verb);
        write_groups(out, NULL, census.cluster, true);
        write_groups(out, "partition", census.partitions, true);
        write_groups(out, "user", census.users, false);
        write_groups(out, "account", census.accounts, false);
    }
    write_ends(out, &view->turnover);
    write_waits(out, &view->turnover);
    fclose(out);
    return memory_check(text);
}
