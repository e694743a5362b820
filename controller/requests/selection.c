#include "controller/requests/selection.h"

#include <string.h>

#include "common/limits.h"
#include "common/notation/hostlist.h"
#include "controller/requests/officers.h"
#include "controller/state/arrays.h"

void criteria_clear(criteria_t *criteria) {
    texts_free(&criteria->nodes);
}

bool criteria_prepare(call_t *call, const job_filter_t *filter, bool any_state, criteria_t *criteria) {
    criteria->filter = filter;
    for (job_state_t state = 0; state < job_state_enumeration()->count; state++) {
        bool wanted = any_state || filter->any_state || (!filter->states && !job_state_is_final(state));
        criteria->states |= (wanted || texts_contain(filter->states, job_state_name(state))) << state;
    }
    AUTO_FREE char *error = NULL;
    if (!text_is_empty(filter->nodes) && !hostlist_expand(filter->nodes, &criteria->nodes, &error)) {
        return refuse_with_hint(call->problem, PROBLEM_INVALID_NODE, "%s", error);
    }
    hostlist_sort(criteria->nodes);
    return true;
}

static bool is_among(char *const *wanted, const char *text) {
    return !wanted || texts_contain(wanted, text);
}

static bool is_among_names(const job_filter_t *filter, char *const *wanted, const char *name) {
    EACH(candidate, wanted) {
        if ((filter->any_case ? strcasecmp : strcmp)(*candidate, text_or(name, "")) == 0) {
            return true;
        }
    }
    return !wanted;
}

static bool has_license(char *const *names, const job_request_t *request) {
    AUTO_AMOUNTS *asked = names ? licenses_of(request->licenses) : NULL;
    EACH(license, asked) {
        if (texts_contain(names, license->name)) {
            return true;
        }
    }
    return !names;
}

static bool has_owner(const int64_t *uids, const job_t *job) {
    EACH(uid, uids) {
        if (*uid == job->uid) {
            return true;
        }
    }
    return !uids;
}

static int compare_names(const void *a, const void *b) {
    return hostlist_compare_names(*(char *const *)a, *(char *const *)b);
}

static bool has_node(char *const *nodes, const job_t *job) {
    EACH(share, job->shares) {
        if (nodes && bsearch(&share->node, nodes, arrlenu(nodes), sizeof *nodes, compare_names)) {
            return true;
        }
    }
    return !nodes;
}

static bool has_partition(const call_t *call, const job_filter_t *filter, const job_t *job) {
    bool hides = filter->skip_hidden && !call_may_manage(call, job);
    if (!filter->partitions && !hides) {
        return true;
    }
    AUTO_TEXTS char **names = text_split(text_or(job->partition, job->request.partition), ",");
    EACH(name, names) {
        const partition_entry_t *partition = partition_find(call->cluster, *name);
        if (is_among(filter->partitions, *name) &&
            (!hides || !partition || call_sees_partition(call, &partition->story.current))) {
            return true;
        }
    }
    return false;
}

static bool has_reservation(const job_filter_t *filter, const job_t *job) {
    AUTO_TEXTS char **names =
        filter->reservations ? text_split(text_or(job->reservation, job->request.reservation), ",") : NULL;
    EACH(name, names) {
        if (texts_contain(filter->reservations, *name)) {
            return true;
        }
    }
    return !filter->reservations;
}

bool criteria_are_met(const call_t *call, const criteria_t *criteria, const job_t *job) {
    const job_filter_t *filter = criteria->filter;
    const job_request_t *request = &job->request;
    return call_sees_job(call, job) && (criteria->states >> job_shown_state(job) & 1) && has_owner(filter->uids, job) &&
           is_among_names(filter, filter->names, request->name) &&
           is_among_names(filter, filter->accounts, request->account) && is_among(filter->qos, request->qos) &&
           is_among(filter->wckeys, request->wckey) && has_reservation(filter, job) && has_node(criteria->nodes, job) &&
           has_license(filter->licenses, request) && has_partition(call, filter, job);
}

static void add_tasks(const array_t *array, const index_set_t *wanted, match_t **matches) {
    AUTO_ARRAY job_entry_t **records = NULL;
    job_entry_t *single =
        index_set_count(wanted) == 1 ? array_find_task((array_t *)array, wanted->runs[0].first) : NULL;
    if (single) {
        arrput(records, single);
    } else {
        records = array_records(array);
    }
    EACH(job, records) {
        AUTO_INDEX_SET tasks = index_set_of(job_record(*job)->array.tasks);
        match_t match = {.job = *job, .tasks = index_set_take(&tasks, wanted), .named = single};
        if (match.tasks.runs) {
            arrput(*matches, match);
        }
    }
}

// Adds what one id names. Returns any record of its job or array, or NULL if there is none or the id is malformed.
static job_entry_t *add_named(job_table_t *jobs, const char *text, match_t **matches) {
    const char *underscore = strchrnul(text, '_');
    AUTO_FREE char *number = text_copy_part(text, underscore - text);
    AUTO_FREE char *error = NULL;
    AUTO_INDEX_SET wanted = {0};
    int64_t id = 0;
    if (!text_to_integer(number, 1, INT64_MAX, &id)) {
        return NULL;
    }
    const array_t *array = job_table_find_array(jobs, id);
    job_entry_t *job = job_table_find(jobs, id);
    if (array && (!*underscore || text_equal(underscore, "_*"))) {
        AUTO_ARRAY job_entry_t **records = array_records(array);
        EACH(record, records) {
            arrput(*matches, (match_t){.job = *record});
        }
    } else if (array) {
        AUTO_FREE char *indices =
            text_copy_part(underscore + 1, strcspn(underscore + 1, "%]")); // as squeue prints them
        if (index_set_parse(indices + (*indices == '['), &wanted, NULL, &error)) {
            add_tasks(array, &wanted, matches);
        }
    } else if (job && !*underscore) {
        arrput(*matches, ((match_t){.job = job, .named = true}));
    }
    if (array) {
        return TAILQ_EMPTY(&array->waiting) ? TAILQ_FIRST(&array->others) : TAILQ_FIRST(&array->waiting);
    }
    return job;
}

static int compare_matches(const void *a, const void *b) {
    return COMPARE(((const match_t *)a)->job->id, ((const match_t *)b)->job->id);
}

// Folds the matches of one record, from `first` up to `end`, into one.
static match_t merge(match_t *first, const match_t *end) {
    match_t merged = {.job = first->job};
    AUTO_TEXTS char **parts = NULL;
    bool whole = false;
    for (match_t *match = first; match < end; match++) {
        merged.named |= match->named;
        whole |= !match->tasks.runs;
        arrput(parts, index_set_format(&match->tasks));
        index_set_clear(&match->tasks);
    }
    AUTO_FREE char *tasks = texts_join(parts, ",");
    merged.tasks = index_set_of(whole ? NULL : tasks);
    return merged;
}

static void find_by_ids(call_t *call, const criteria_t *criteria, matches_t *found) {
    AUTO_ARRAY match_t *named = NULL;
    EACH(id, criteria->filter->ids) {
        ptrdiff_t before = arrlen(named);
        job_entry_t *relative = add_named(&call->cluster->jobs, *id, &named);
        bool visible = relative && call_sees_job(call, job_record(relative));
        found->some_job_is_known |= visible;
        if (arrlen(named) == before || !visible) {
            arrput(found->unknown_ids, text_copy(*id));
        }
    }
    array_sort(named, compare_matches);
    for (match_t *first = named, *end = named; named && first < named + arrlen(named); first = end) {
        while (end < named + arrlen(named) && end->job == first->job) {
            end++;
        }
        match_t match = end - first == 1 ? *first : merge(first, end);
        job_t scratch;
        if (criteria_are_met(call, criteria, job_peek(match.job, &scratch))) {
            arrput(found->matches, match);
        } else {
            index_set_clear(&match.tasks);
        }
    }
}

bool matches_find(call_t *call, const job_filter_t *filter, bool ids_find_any_state, matches_t *found) {
    AUTO(criteria_clear) criteria_t criteria = {0};
    if (!criteria_prepare(call, filter, ids_find_any_state && filter->ids && !filter->states, &criteria)) {
        return false;
    }
    if (filter->ids) {
        find_by_ids(call, &criteria, found);
        return true;
    }
    EACH_JOB(job, &call->cluster->jobs) {
        job_t scratch;
        if (criteria_are_met(call, &criteria, job_peek(job, &scratch))) {
            arrput(found->matches, (match_t){.job = job});
        }
    }
    return true;
}

void matches_clear(matches_t *found) {
    EACH(match, found->matches) {
        index_set_clear(&match->tasks);
    }
    arrfree(found->matches);
    texts_free(&found->unknown_ids);
}

static char *name_of(const match_t *match) {
    AUTO_FREE char *tasks = match->tasks.runs ? index_set_format(&match->tasks) : NULL;
    job_t narrowed = *job_record(match->job);
    narrowed.array.tasks = tasks ? tasks : narrowed.array.tasks;
    return job_name_for_commands(&narrowed);
}

static bool names_something(const job_filter_t *filter) {
    return filter->ids || filter->uids || filter->names || filter->partitions || filter->accounts || filter->qos ||
           filter->wckeys || filter->reservations || filter->licenses || filter->states ||
           !text_is_empty(filter->nodes);
}

// Whether the refusal is only that a task has finished before the rest of its array.
static bool goes_without_saying(const match_t *match) {
    return !match->named && job_is_finished(job_record(match->job)) && match->job->array &&
           tally_unfinished(&match->job->array->tally) > 0;
}

static bool may_act(const call_t *call, const action_t *action, const job_t *job) {
    return call_may_manage(call, job) || (action->is_open_to_coordinators && call_coordinates_job(call, job));
}

bool act_on_jobs(call_t *call, const job_filter_t *filter, const action_t *action, const void *request,
                 job_outcome_t *outcome) {
    if (!names_something(filter)) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_JOB, "the filter names no job");
    }
    AUTO_MATCHES found = {0};
    if (!matches_find(call, filter, true, &found)) {
        return false;
    }
    EACH(id, found.unknown_ids) {
        arrput(outcome->refusals, (job_refusal_t){.job = text_copy(*id)});
        problem_set(&arrlast(outcome->refusals).problem, PROBLEM_INVALID_JOB, NULL, NULL);
    }
    AUTO_ARRAY const match_t **accepted = NULL; // all are judged before any is changed
    EACH(match, found.matches) {
        AUTO_RECORD(problem) problem = {0};
        if (may_act(call, action, job_record(match->job)) ? action->check(call, match->job, request, &problem)
                                                          : refuse(&problem, action->refusal_to_others)) {
            arrput(accepted, match);
        } else if (!goes_without_saying(match) && arrlen(outcome->refusals) < MAX_LISTED_REFUSALS) {
            arrput(outcome->refusals, ((job_refusal_t){.job = name_of(match), .problem = TAKE(problem)}));
        }
    }
    EACH(match, accepted) {
        job_entry_t *job = (*match)->job;
        action->apply(call, (*match)->tasks.runs ? array_split(call->cluster, job, &(*match)->tasks) : job, request);
    }
    outcome->done += arrlen(accepted);
    return true;
}
