#include "controller/requests/admission.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "common/limits.h"
#include "controller/requests/enrolment.h"
#include "controller/requests/feasibility.h"
#include "controller/state/reservations.h"

// clang-format off
#define NUMBER(field, least, most) {#field, offsetof(job_request_t, field), least, most}
static const struct {
    const char *name;
    size_t offset;
    int64_t least;
    int64_t most;
} numbers[] = {
    NUMBER(min_nodes, 0, MAX_NODES),
    NUMBER(max_nodes, 0, INT32_MAX),
    NUMBER(tasks, 0, MAX_TASKS),
    NUMBER(cpus_per_task, 0, MAX_NODE_CPUS),
    NUMBER(tasks_per_node, 0, MAX_NODE_CPUS),
    NUMBER(tasks_per_socket, 0, MAX_NODE_CPUS),
    NUMBER(tasks_per_core, 0, UINT16_MAX),
    NUMBER(tasks_per_gpu, 0, MAX_NODE_CPUS),
    NUMBER(cpus_per_gpu, 0, MAX_NODE_CPUS),
    NUMBER(threads_per_core, 0, MAX_NODE_CPUS),
    NUMBER(min_sockets, 0, MAX_NODE_CPUS),
    NUMBER(min_cores_per_socket, 0, MAX_NODE_CPUS),
    NUMBER(min_cpus_per_node, 0, MAX_NODE_CPUS),
    NUMBER(memory_mb, 0, MAX_MEMORY_MB),
    NUMBER(memory_per_cpu_mb, 0, MAX_MEMORY_MB),
    NUMBER(memory_per_gpu_mb, 0, MAX_MEMORY_MB),
    NUMBER(tmp_disk_mb, 0, MAX_MEMORY_MB),
    NUMBER(time_limit_minutes, UNLIMITED, MAX_TIME_LIMIT_MINUTES),
    NUMBER(time_min_minutes, UNLIMITED, MAX_TIME_LIMIT_MINUTES),
    NUMBER(begin_time_ms, 0, MAX_TIME_MS),
    NUMBER(deadline_ms, 0, MAX_TIME_MS),
    NUMBER(nice, -NICE_LIMIT, NICE_LIMIT),
    NUMBER(priority, 0, HIGHEST_PRIORITY),
    NUMBER(warning_signal, 0, NSIG - 1),
    NUMBER(warning_lead_s, 0, UINT16_MAX),
};

#define TEXT(field, most_bytes) {#field, offsetof(job_request_t, field), most_bytes}
static const struct {
    const char *name;
    size_t offset;
    size_t most_bytes;
} texts[] = {
    TEXT(name, MAX_NAME_BYTES),         TEXT(partition, MAX_NAME_BYTES),      TEXT(account, MAX_NAME_BYTES),
    TEXT(qos, MAX_NAME_BYTES),          TEXT(wckey, MAX_NAME_BYTES),          TEXT(comment, MAX_NAME_BYTES),
    TEXT(features, MAX_NAME_BYTES),     TEXT(mail_types, MAX_NAME_BYTES),     TEXT(mail_user, MAX_NAME_BYTES),
    TEXT(submit_host, MAX_NAME_BYTES),  TEXT(work_dir, MAX_PATH_BYTES),       TEXT(command, MAX_PATH_BYTES),
    TEXT(input, MAX_PATH_BYTES),        TEXT(output, MAX_PATH_BYTES),         TEXT(error_output, MAX_PATH_BYTES),
    TEXT(reservation, MAX_NAME_BYTES),
    TEXT(dependency, MAX_LIST_BYTES),   TEXT(required_nodes, MAX_LIST_BYTES), TEXT(excluded_nodes, MAX_LIST_BYTES),
    TEXT(licenses, MAX_NAME_BYTES),     TEXT(gres_per_node, MAX_NAME_BYTES),  TEXT(gres_per_socket, MAX_NAME_BYTES),
    TEXT(gres_per_job, MAX_NAME_BYTES), TEXT(gres_per_task, MAX_NAME_BYTES),  TEXT(preferred_features, MAX_NAME_BYTES),
};
// clang-format on

static bool check_ranges(const job_request_t *request, problem_t *problem) {
    for (size_t row = 0; row < COUNT_OF(numbers); row++) {
        int64_t value = *(const int64_t *)((const char *)request + numbers[row].offset);
        if (value < numbers[row].least || value > numbers[row].most) {
            return refuse_with_detail(problem, PROBLEM_INVALID_VALUE,
                                      "%s is %" PRId64 ", outside %" PRId64 " to %" PRId64, numbers[row].name, value,
                                      numbers[row].least, numbers[row].most);
        }
    }
    for (size_t row = 0; row < COUNT_OF(texts); row++) {
        if (strlen(text_or(*(char *const *)((const char *)request + texts[row].offset), "")) > texts[row].most_bytes) {
            return refuse_with_detail(problem, PROBLEM_TOO_LONG, "the job's %s is longer than %zu bytes",
                                      texts[row].name, texts[row].most_bytes);
        }
    }
    size_t argument_bytes = 0;
    EACH(argument, request->arguments) {
        argument_bytes += strlen(*argument) + 1;
    }
    return argument_bytes <= MAX_LIST_BYTES ||
           refuse_with_detail(problem, PROBLEM_TOO_LONG, "the script's arguments are longer than %d bytes",
                              MAX_LIST_BYTES);
}

bool admit_values(const call_t *call, const job_request_t *request, problem_t *problem) {
    if (!check_ranges(request, problem)) {
        return false;
    }
    if (!text_starts_with(request->work_dir, "/")) {
        return refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "the job's work_dir must be an absolute path");
    }
    if ((request->memory_mb > 0) + (request->memory_per_cpu_mb > 0) + (request->memory_per_gpu_mb > 0) +
            request->all_memory >
        1) {
        return refuse_with_detail(problem, PROBLEM_INVALID_VALUE,
                                  "memory is asked for by node, by CPU or by GPU, not in two ways");
    }
    if (request->max_nodes && request->max_nodes < request->min_nodes) {
        return refuse_with_hint(problem, PROBLEM_INVALID_NODE_COUNT, "the most nodes are fewer than the least");
    }
    if (request->time_limit_minutes > 0 && request->time_min_minutes > request->time_limit_minutes) {
        return refuse_with_hint(problem, PROBLEM_INVALID_TIME_MIN, "--time-min is longer than --time");
    }
    return true;
}

static bool check_access(const call_t *call, const job_t *job, const partition_t *rules, problem_t *problem) {
    if (rules->state == PARTITION_DRAIN || rules->state == PARTITION_INACTIVE) {
        return refuse_with_hint(problem, PROBLEM_PARTITION_CLOSED, "partition %s is %s", rules->name,
                                partition_state_name(rules->state));
    }
    if (rules->root_only && !call_is_by_admin(call)) {
        return refuse_with_hint(problem, PROBLEM_DENIED, "partition %s is RootOnly", rules->name);
    }
    if (rules->needs_reservation && text_is_empty(job->request.reservation)) {
        return refuse_with_hint(problem, PROBLEM_DENIED, "partition %s takes only jobs with --reservation",
                                rules->name);
    }
    if (job->uid == 0 && rules->disable_root_jobs) {
        return refuse_with_hint(problem, PROBLEM_WRONG_USER, "DisableRootJobs is set");
    }
    return partition_allows(call->cluster, rules, job->uid, job->gid) ||
           refuse_with_hint(problem, PROBLEM_PARTITION_GROUP, "see AllowGroups of partition %s", rules->name);
}

static bool check_limits(const cluster_t *cluster, const job_request_t *request, const partition_t *rules,
                         problem_t *problem) {
    static const struct {
        problem_code_t code;
        const char *keys;
    } refusals[] = {
        [LIMIT_NODES] = {PROBLEM_INVALID_NODE_COUNT, "MinNodes and MaxNodes"},
        [LIMIT_TIME] = {PROBLEM_INVALID_TIME_LIMIT, "MaxTime"},
        [LIMIT_MEMORY] = {PROBLEM_INVALID_MEMORY, "MaxMemPerNode"},
    };
    limit_t limit = demand_check_limits(cluster, request, rules);
    bool enforced = limit == LIMIT_MEMORY || cluster->conf.settings.enforce_partition_limits != ENFORCE_NO;
    return limit == WITHIN_LIMITS || !enforced ||
           refuse_with_hint(problem, refusals[limit].code, "see %s of partition %s", refusals[limit].keys, rules->name);
}

static bool check_reservations(const cluster_t *cluster, const job_t *job, problem_t *problem) {
    AUTO_TEXTS char **names = text_split(job->request.reservation, ",");
    EACH(name, names) {
        if (!reservation_find(cluster, *name)) {
            return refuse_with_hint(problem, PROBLEM_INVALID_RESERVATION, "scontrol show reservation lists them");
        }
    }
    AUTO_ARRAY reservation_entry_t **open = reservations_of_job(cluster, job);
    return open || refuse_with_hint(problem, PROBLEM_RESERVATION_ACCESS, "see its Users, Groups and Accounts");
}

// The first in the chain of Alternates that takes jobs, or the partition itself if none does.
static const partition_t *open_or_alternate(const cluster_t *cluster, const partition_entry_t *partition) {
    const partition_entry_t *next = partition;
    for (ptrdiff_t steps = arrlen(cluster->partitions); next && steps; steps--) {
        const partition_t *rules = &next->story.current;
        if (rules->state == PARTITION_UP || rules->state == PARTITION_DOWN) {
            return rules;
        }
        next = rules->alternate ? partition_find(cluster, rules->alternate) : NULL;
    }
    return &partition->story.current;
}

// Leaves the request naming each partition once.
static bool resolve_partitions(const cluster_t *cluster, job_request_t *request, problem_t *problem) {
    AUTO_TEXTS char **names = text_split(request->partition, ",");
    AUTO_ARRAY char **distinct = NULL;
    EACH(name, names) {
        const partition_entry_t *partition = partition_find(cluster, *name);
        if (!partition) {
            return refuse_with_detail(problem, PROBLEM_INVALID_PARTITION, "invalid partition specified: %s", *name);
        }
        char *taker = open_or_alternate(cluster, partition)->name;
        if (!texts_contain(distinct, taker)) {
            arrput(distinct, taker);
        }
    }
    const partition_entry_t *usual = partition_find_default(cluster);
    if (!distinct && !usual) {
        return refuse_with_hint(problem, PROBLEM_NO_DEFAULT_PARTITION,
                                "no partition has Default=YES: name one with -p");
    }
    free(request->partition);
    request->partition = distinct ? texts_join(distinct, ",") : text_copy(open_or_alternate(cluster, usual)->name);
    return true;
}

// The longest of the partitions' defaults. In each of them, its own then holds.
static int64_t usual_time_limit(partition_entry_t *const *partitions) {
    int64_t longest = 0;
    EACH(partition, partitions) {
        int64_t minutes = partition_usual_minutes(&(*partition)->story.current);
        longest = minutes == UNLIMITED || longest == UNLIMITED ? UNLIMITED : MAX(longest, minutes);
    }
    return longest;
}

bool admit_to_partitions(const call_t *call, job_t *job, problem_t *problem) {
    cluster_t *cluster = call->cluster;
    job_request_t *request = &job->request;
    if (!resolve_partitions(cluster, request, problem) || !enrol(call, job, problem) ||
        !check_reservations(cluster, job, problem) || !check_wishes(cluster, request, problem)) {
        return false;
    }
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, request);
    request->usual_time_limit |= !request->time_limit_minutes && arrlen(partitions) > 1;
    enrol_time_limit(cluster, job, usual_time_limit(partitions));
    int64_t latest_start_ms = request_latest_start_ms(request);
    if (latest_start_ms && latest_start_ms < MAX(cluster->now_ms, request->begin_time_ms)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_TIME_LIMIT, "the job cannot end before its deadline");
    }
    AUTO_ARRAY char **open = NULL; // a partition that is closed to the owner is dropped, as nothing checks that later
    bool usable = false;
    EACH(partition, partitions) {
        const partition_t *rules = &(*partition)->story.current;
        bool allowed = check_access(call, job, rules, problem) && enrol_in_partition(call, job, rules, problem);
        bool good = allowed && check_fit(cluster, request, *partition, problem) &&
                    check_limits(cluster, request, rules, problem);
        if (!good && cluster->conf.settings.enforce_partition_limits == ENFORCE_ALL) {
            return false;
        }
        if (allowed) {
            arrput(open, rules->name);
        }
        usable |= good;
    }
    if (usable) {
        problem_clear(problem);
        free(request->partition);
        request->partition = texts_join(open, ",");
    }
    return usable;
}
