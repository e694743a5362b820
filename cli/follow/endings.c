#include "cli/follow/endings.h"

#include <string.h>

#include "common/bus/subscription.h"
#include "common/protocol/job_facts.h"

void endings_clear(endings_t *endings) {
    job_names_free(&endings->unfinished);
}

static void take_status(endings_t *endings, const job_t *job) {
    endings->status = MAX(endings->status, MAX((int)job->exit_code, job->state != JOB_COMPLETED));
}

void endings_add(endings_t *endings, const job_t *job) {
    if (job_state_is_final(job->state)) {
        take_status(endings, job);
    } else {
        job_name_t name = {job_family_id(job), index_set_of(text_or(job->array.tasks, ""))};
        arrput(endings->unfinished, name);
    }
}

// Tasks are struck off by index and not counted, since one that is requeued after its end ends twice.
static void strike_off(endings_t *endings, const job_t *job) {
    AUTO_INDEX_SET tasks = index_set_of(text_or(job->array.tasks, ""));
    for (ptrdiff_t index = arrlen(endings->unfinished) - 1; index >= 0; index--) {
        job_name_t *name = &endings->unfinished[index];
        if (name->id != job_family_id(job)) {
            continue;
        }
        AUTO_INDEX_SET struck_off = index_set_take(&name->tasks, &tasks);
        if (struck_off.runs || !job->array.job_id) {
            take_status(endings, job);
        }
        if (index_set_count(&name->tasks) == 0) {
            index_set_clear(&name->tasks);
            arrdelswap(endings->unfinished, index);
        }
    }
}

bool endings_await(endings_t *endings, client_t *client, const replay_request_t *place, problem_t *problem) {
    AUTO_SUBSCRIPTION *subscription = subscription_resume(client, place);
    AUTO_RECORD(event) event = {0};
    while (arrlen(endings->unfinished)) {
        AUTO_RECORD(job) job = {0};
        AUTO_FREE char *error = NULL;
        if (!subscription_next(subscription, &event, problem)) {
            return false;
        }
        if (!record_unpack(job_type(), event.body, &job, &error)) {
            return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", error);
        }
        strike_off(endings, &job);
    }
    return true;
}

bool wait_for_job(client_t *client, const submit_reply_t *submitted, const char *array, int *status,
                  problem_t *problem) {
    AUTO(endings_clear) endings_t endings = {0};
    arrput(endings.unfinished, (job_name_t){.id = submitted->job_id});
    AUTO_FREE char *indices = array ? text_copy_part(array, strcspn(array, "%")) : NULL;
    AUTO_FREE char *error = NULL;
    if (!text_is_empty(indices) && !index_set_parse(indices, &endings.unfinished->tasks, NULL, &error)) {
        return refuse_with_detail(problem, PROBLEM_INVALID_ARRAY, "%s", error);
    }
    AUTO_RECORD(replay_request)
    place = {.after = submitted->sequence, .topics = text_split(topic_name(TOPIC_JOB_ENDED), "")};
    bool ended = endings_await(&endings, client, &place, problem);
    *status = endings.status;
    return ended;
}
