#include "cli/sbatch/wait.h"

#include <string.h>

#include "common/bus/subscription.h"
#include "common/notation/index_set.h"

static bool next_ending(subscription_t *subscription, job_t *job, problem_t *problem) {
    AUTO_RECORD(event) event = {0};
    AUTO_FREE char *error = NULL;
    return subscription_next(subscription, &event, problem) &&
           (record_unpack(job_type(), event.body, job, &error) ||
            refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", error));
}

// Tasks are struck off by index and not counted, since one that is requeued after its end ends twice.
static bool follow(subscription_t *subscription, int64_t job_id, index_set_t *unfinished, int *status,
                   problem_t *problem) {
    for (bool ended = false; !ended;) {
        AUTO_RECORD(job) job = {0};
        if (!next_ending(subscription, &job, problem)) {
            return false;
        }
        if ((job.array.job_id ? job.array.job_id : job.id) != job_id) {
            continue;
        }
        *status = MAX(*status, MAX((int)job.exit_code, job.state != JOB_COMPLETED));
        if (job.array.job_id) {
            AUTO_INDEX_SET tasks = index_set_of(job.array.tasks);
            AUTO_INDEX_SET struck_off = index_set_take(unfinished, &tasks);
        }
        ended = index_set_count(unfinished) == 0;
    }
    return true;
}

bool wait_for_job(client_t *client, const submit_reply_t *submitted, const char *array, int *status,
                  problem_t *problem) {
    AUTO_INDEX_SET unfinished = {0};
    AUTO_FREE char *indices = array ? text_copy_part(array, strcspn(array, "%")) : NULL;
    AUTO_FREE char *error = NULL;
    if (!text_is_empty(indices) && !index_set_parse(indices, &unfinished, NULL, &error)) {
        return refuse_with_detail(problem, PROBLEM_INVALID_ARRAY, "%s", error);
    }
    AUTO_TEXTS char **topics = text_split(topic_name(TOPIC_JOB_ENDED), "");
    AUTO(subscription_destroy) subscription_t *subscription = subscription_new(client, topics, submitted->sequence);
    *status = EXIT_SUCCESS;
    return follow(subscription, submitted->job_id, &unfinished, status, problem);
}
