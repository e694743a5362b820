#include "controller/requests/sieve.h"

#include <string.h>

#include "common/limits.h"
#include "common/notation/hostlist.h"
#include "common/protocol/job_facts.h"

// An id as it was given.
typedef struct {
    int64_t id;
    char *tasks; // NULL for all
} named_job_t;

static int compare_numbers(const void *a, const void *b) { // also of structs that begin with one
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static int compare_hosts(const void *a, const void *b) {
    return hostlist_compare_names(*(char *const *)a, *(char *const *)b);
}

static void named_jobs_free(named_job_t **jobs) {
    EACH(job, *jobs) {
        free(job->tasks);
    }
    arrfree(*jobs);
}

static bool read_id(const char *text, named_job_t *job) {
    const char *underscore = strchrnul(text, '_');
    AUTO_FREE char *number = text_copy_part(text, underscore - text);
    if (*underscore) {
        const char *tasks = underscore + (underscore[1] == '[' ? 2 : 1);
        job->tasks = text_copy_part(tasks, strcspn(tasks, "]"));
    }
    return text_to_integer(number, 1, INT64_MAX, &job->id);
}

// Folds all that was said of one id, from `first` up to `end`.
static bool add_wanted(sieve_t *sieve, const named_job_t *first, const named_job_t *end, problem_t *problem) {
    AUTO_ARRAY char **parts = NULL;
    for (const named_job_t *job = first; job < end && job->tasks; job++) {
        arrput(parts, job->tasks);
    }
    arrput(sieve->jobs, (wanted_job_t){.id = first->id});
    AUTO_FREE char *tasks = texts_join(parts, ",");
    AUTO_FREE char *error = NULL;
    return arrlen(parts) < end - first || index_set_parse(tasks, &arrlast(sieve->jobs).tasks, NULL, &error) ||
           refuse_with_detail(problem, PROBLEM_INVALID_JOB, "%s", error);
}

static bool prepare_jobs(sieve_t *sieve, problem_t *problem) {
    AUTO(named_jobs_free) named_job_t *named = NULL;
    EACH(text, sieve->filter->ids) {
        arrput(named, (named_job_t){0});
        if (!read_id(text_or(*text, ""), &arrlast(named))) {
            return refuse_with_detail(problem, PROBLEM_INVALID_JOB, "'%.40s' is not a job id", text_or(*text, ""));
        }
    }
    array_sort(named, compare_numbers);
    for (named_job_t *first = named, *end = named; named && first < named + arrlen(named); first = end) {
        while (end < named + arrlen(named) && end->id == first->id) {
            end++;
        }
        if (!add_wanted(sieve, first, end, problem)) {
            return false;
        }
    }
    return true;
}

static void prepare_uids(sieve_t *sieve) {
    AUTO_ARRAY int64_t *sorted = NULL;
    EACH(uid, sieve->filter->uids) {
        arrput(sorted, *uid);
    }
    array_sort(sorted, compare_numbers);
    EACH(uid, sorted) {
        if (!sieve->uids || arrlast(sieve->uids) != *uid) {
            arrput(sieve->uids, *uid);
        }
    }
}

// These lists are gone through for each job.
static bool check_lengths(const history_filter_t *filter, problem_t *problem) {
    ptrdiff_t words = arrlen(filter->gids) + arrlen(filter->names) + arrlen(filter->partitions) +
                      arrlen(filter->accounts) + arrlen(filter->qos) + arrlen(filter->wckeys) +
                      arrlen(filter->features) + arrlen(filter->reasons) + arrlen(filter->states) +
                      arrlen(filter->flags) + arrlen(filter->associations);
    return words <= MAX_HISTORY_FILTER_WORDS ||
           refuse_with_detail(problem, PROBLEM_TOO_LONG, "the filter lists more than %d names",
                              MAX_HISTORY_FILTER_WORDS);
}

bool sieve_prepare(sieve_t *sieve, const history_filter_t *filter, int64_t now_ms, problem_t *problem) {
    *sieve = (sieve_t){
        .filter = filter,
        .since_ms = filter->at_present ? now_ms : filter->since_ms,
        .until_ms = filter->until_ms ? filter->until_ms : MAX_TIME_MS, // even if the clock has been set back
    };
    AUTO_FREE char *error = NULL;
    if (!hostlist_expand(text_or(filter->nodes, ""), &sieve->nodes, &error)) {
        return refuse_with_detail(problem, PROBLEM_INVALID_NODE, "%s", error);
    }
    hostlist_sort(sieve->nodes);
    prepare_uids(sieve);
    return check_lengths(filter, problem) && prepare_jobs(sieve, problem);
}

void sieve_clear(sieve_t *sieve) {
    EACH(job, sieve->jobs) {
        index_set_clear(&job->tasks);
    }
    arrfree(sieve->jobs);
    arrfree(sieve->uids);
    texts_free(&sieve->nodes);
}

static const wanted_job_t *find_wanted(const sieve_t *sieve, int64_t id) {
    return bsearch(&id, sieve->jobs, arrlenu(sieve->jobs), sizeof *sieve->jobs, compare_numbers);
}

static bool is_named(const sieve_t *sieve, job_t *job) {
    const wanted_job_t *itself = find_wanted(sieve, job->id);
    const wanted_job_t *array = find_wanted(sieve, job->array.job_id);
    if ((itself && !itself->tasks.runs) || (array && !array->tasks.runs)) {
        return true;
    }
    AUTO_INDEX_SET tasks = index_set_of(job->array.tasks);
    AUTO_INDEX_SET taken = array ? index_set_take(&tasks, &array->tasks) : (index_set_t){0};
    free(job->array.tasks);
    job->array.tasks = index_set_format(&taken);
    return taken.runs;
}

// Whether what lasted from one time to another, or still lasts if that is 0, reaches into the period.
static bool overlaps(const sieve_t *sieve, int64_t from_ms, int64_t to_ms) {
    return from_ms && from_ms <= sieve->until_ms && (!to_ms || to_ms >= sieve->since_ms);
}

// Of a job's suspensions only the end of the last is known.
static bool was_in_state(const sieve_t *sieve, const job_t *job, const char *state) {
    if (text_equal(state, job_state_name(JOB_PENDING))) {
        return overlaps(sieve, job->eligible_time_ms, job->start_time_ms);
    }
    if (text_equal(state, job_state_name(JOB_RUNNING))) {
        return job->shares && overlaps(sieve, job->start_time_ms, job->end_time_ms);
    }
    if (text_equal(state, job_state_name(JOB_SUSPENDED))) {
        return job->state == JOB_SUSPENDED
                   ? overlaps(sieve, job->suspend_time_ms, 0)
                   : job->suspended_ms &&
                         overlaps(sieve, job->suspend_time_ms - job->suspended_ms, job->suspend_time_ms);
    }
    return text_equal(state, history_state(job)) && overlaps(sieve, job->end_time_ms, job->end_time_ms);
}

static bool is_in_period(const sieve_t *sieve, const job_t *job) {
    EACH(state, sieve->filter->states) {
        if (was_in_state(sieve, job, *state)) {
            return true;
        }
    }
    int64_t eligible_ms = sieve->filter->until_ms ? history_eligible_time_ms(job) : job->eligible_time_ms;
    return !sieve->filter->states && overlaps(sieve, sieve->jobs ? job->submit_time_ms : eligible_ms, job->end_time_ms);
}

static bool is_among(char *const *wanted, const char *name) {
    EACH(candidate, wanted) {
        if (strcasecmp(text_or(*candidate, ""), text_or(name, "")) == 0) {
            return true;
        }
    }
    return !wanted;
}

static bool is_among_ids(const int64_t *wanted, int64_t id) {
    EACH(candidate, wanted) {
        if (*candidate == id) {
            return true;
        }
    }
    return !wanted;
}

static bool has_owner(const sieve_t *sieve, const job_t *job) {
    return is_among_ids(sieve->filter->gids, job->gid) &&
           is_among_ids(sieve->filter->associations, job->association_id) &&
           (!sieve->uids || bsearch(&job->uid, sieve->uids, arrlenu(sieve->uids), sizeof job->uid, compare_numbers));
}

static bool has_partition(char *const *wanted, const job_t *job) {
    AUTO_TEXTS char **names = wanted ? text_split(history_partition(job), ",") : NULL;
    EACH(name, names) {
        if (is_among(wanted, *name)) {
            return true;
        }
    }
    return !wanted;
}

static bool has_features(char *const *wanted, const job_t *job) {
    EACH(feature, wanted) {
        if (!strcasestr(text_or(job->request.features, ""), text_or(*feature, ""))) {
            return false;
        }
    }
    return true;
}

static bool is_within(count_range_t range, int64_t count) {
    return count >= range.least && (!range.most || count <= range.most);
}

static bool has_allocation(const sieve_t *sieve, const job_t *job) {
    char **nodes = sieve->nodes;
    bool has_node = !nodes;
    int64_t cpus = 0;
    EACH(share, job->shares) {
        has_node = has_node || bsearch(&share->node, nodes, arrlenu(nodes), sizeof *nodes, compare_hosts);
        cpus += arrlen(share->cpus);
    }
    return has_node && is_within(sieve->filter->node_count, arrlen(job->shares)) &&
           is_within(sieve->filter->cpu_count, cpus);
}

bool sieve_passes(const sieve_t *sieve, job_t *job) {
    const history_filter_t *filter = sieve->filter;
    const job_request_t *request = &job->request;
    int64_t limit_minutes = request->time_limit_minutes == UNLIMITED ? INT64_MAX : request->time_limit_minutes;
    return is_in_period(sieve, job) && has_owner(sieve, job) && is_among(filter->names, request->name) &&
           is_among(filter->accounts, history_account(job)) && is_among(filter->qos, history_qos(job)) &&
           is_among(filter->wckeys, request->wckey) && is_among(filter->flags, history_flag(job)) &&
           has_partition(filter->partitions, job) && has_features(filter->features, job) &&
           has_allocation(sieve, job) && is_within(filter->time_limit_minutes, limit_minutes) &&
           (!sieve->jobs || is_named(sieve, job));
}
