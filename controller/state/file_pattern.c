#include "controller/state/file_pattern.h"

#include <string.h>

#include "common/notation/file_pattern.h"
#include "common/protocol/job_facts.h"

static char *expand(const job_t *job, const char *pattern) {
    pattern_facts_t facts = {
        .work_dir = job->request.work_dir,
        .job_id = job->id,
        .array_job_id = job->array.job_id,
        .array_task = strpbrk(text_or(job->array.tasks, ""), ",-") ? -1 : job_first_task(job),
        .restarts = job->restarts,
        .job_name = job->request.name,
        .user = job->user,
        .step = STEP_BATCH,
        .node = job->shares ? job->shares[0].node : NULL,
    };
    return job->interactive ? NULL : file_pattern_expand(pattern, &facts);
}

char *job_input_path(const job_t *job) {
    return expand(job, text_or(job->request.input, "/dev/null"));
}

char *job_output_path(const job_t *job) {
    return expand(job, text_or(job->request.output, job->array.job_id ? "slurm-%A_%a.out" : "slurm-%j.out"));
}

char *job_error_path(const job_t *job) {
    return text_is_empty(job->request.error_output) ? job_output_path(job) : expand(job, job->request.error_output);
}
