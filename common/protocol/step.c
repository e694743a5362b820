#include "common/protocol/step.h"

#include <inttypes.h>

#include "common/notation/hostlist.h"
#include "common/protocol/job_facts.h"

enum { SIGNAL_STATUS_BASE = 128 };

static const struct {
    int64_t number;
    const char *name;
} named_steps[] = {{STEP_BATCH, "batch"}, {STEP_INTERACTIVE, "interactive"}};

step_id_t step_id_of_tasks(const step_t *step) {
    return (step_id_t){.job_id = step->job_id, .attempt = step->attempt, .number = step->number};
}

bool step_ids_equal(step_id_t a, step_id_t b) {
    return a.job_id == b.job_id && a.attempt == b.attempt && a.number == b.number;
}

char *step_number_text(int64_t number) {
    for (size_t row = 0; row < COUNT_OF(named_steps); row++) {
        if (named_steps[row].number == number) {
            return text_copy(named_steps[row].name);
        }
    }
    return text_format("%" PRId64, number);
}

bool step_number_parse(const char *text, int64_t *number) {
    for (size_t row = 0; row < COUNT_OF(named_steps); row++) {
        if (text_equal(named_steps[row].name, text)) {
            *number = named_steps[row].number;
            return true;
        }
    }
    return text_to_integer(text, 0, INT32_MAX, number);
}

char *step_name_for_commands(const step_t *step) {
    AUTO_FREE char *number = step_number_text(step->number);
    return step->array_job_id ? text_format("%" PRId64 "_%" PRId64 ".%s", step->array_job_id, step->array_task, number)
                              : text_format("%" PRId64 ".%s", step->job_id, number);
}

step_part_t *step_find_part(const step_t *step, const char *node) {
    EACH(part, step->parts) {
        if (text_equal(part->share.node, node)) {
            return part;
        }
    }
    return NULL;
}

char *step_node_list(const step_t *step) {
    AUTO_ARRAY char **names = NULL;
    EACH(part, step->parts) {
        arrput(names, (char *)text_or(part->share.node, ""));
    }
    return hostlist_fold(names);
}

int64_t step_task_count(const step_t *step) {
    int64_t count = 0;
    EACH(part, step->parts) {
        count += part->share.tasks;
    }
    return count;
}

int64_t step_cpu_count(const step_t *step) {
    int64_t count = 0;
    EACH(part, step->parts) {
        count += arrlen(part->share.cpus);
    }
    return count;
}

bool step_names_memory(const step_t *step) {
    return step->request.memory_mb || step->request.memory_per_cpu_mb || step->request.memory_per_gpu_mb;
}

bool step_names_gres(const step_t *step) {
    const job_request_t *request = &step->request;
    return !text_is_empty(request->gres_per_node) || !text_is_empty(request->gres_per_job) ||
           !text_is_empty(request->gres_per_task) || !text_is_empty(request->gres_per_socket);
}

static int64_t own_or_jobs(int64_t own, int64_t jobs) {
    return own ? own : jobs;
}

int64_t step_cpus_held_per_task(const step_t *step, const job_t *job, const share_t *share) {
    int64_t threads = MAX(share->threads, 1);
    int64_t used =
        MIN(own_or_jobs(own_or_jobs(step->request.threads_per_core, job->request.threads_per_core), threads), threads);
    int64_t tasks_per_core =
        own_or_jobs(own_or_jobs(step->request.tasks_per_core, job->request.tasks_per_core), threads);
    return MAX(howmany(step->cpus_per_task * threads, used), threads / tasks_per_core);
}

step_t step_of_job(const job_t *job, int64_t number) {
    return (step_t){
        .job_id = job->id,
        .attempt = job->restarts,
        .number = number,
        .array_job_id = job->array.job_id,
        .array_task = job_first_task(job),
        .uid = job->uid,
        .user = text_copy(job->user),
        .partition = text_copy(job->partition),
        .state = JOB_RUNNING,
    };
}

bool job_script_step(const job_t *job, step_t *step) {
    if (!job->script_time_ms || !job->shares) {
        return false;
    }
    step_clear(step);
    *step = step_of_job(job, STEP_BATCH);
    step->request.name = text_copy("batch");
    step->start_time_ms = MAX(job->script_time_ms, job->start_time_ms);
    step->end_time_ms = job->end_time_ms ? MAX(job->end_time_ms, step->start_time_ms) : 0;
    step->stopped_by = job->stopped_by;
    step->exit_code = job->exit_code;
    step->exit_signal = job->exit_signal;
    step->failure = text_copy(job->failure);
    step->usage = arrlen(job->script_usage) ? job->script_usage[0] : (usage_t){0};
    step->state = job->end_time_ms ? step_final_state(step) : JOB_RUNNING;
    step_part_t part = {.share = share_copy(&job->shares[0]), .usage = step->usage};
    part.share.tasks = 1;
    arrput(part.ranks, 0);
    arrput(step->parts, part);
    return true;
}

// As in Slurm, a step that a signal ended counts as cancelled, and so does the script of a job that ran out of time.
job_state_t step_final_state(const step_t *step) {
    if (step->stopped_by == STOP_OUT_OF_MEMORY) {
        return JOB_OUT_OF_MEMORY;
    }
    if (step->stopped_by == STOP_NODE_FAILURE) {
        return JOB_NODE_FAIL;
    }
    if (step->stopped_by == STOP_TIME_LIMIT && step->request.time_limit_minutes > 0) {
        return JOB_TIMEOUT;
    }
    if (step->stopped_by || step->exit_signal) {
        return JOB_CANCELLED;
    }
    return step->exit_code || !text_is_empty(step->failure) ? JOB_FAILED : JOB_COMPLETED;
}

int64_t exit_status_of(int64_t exit_code, int64_t exit_signal) {
    return exit_signal ? SIGNAL_STATUS_BASE + exit_signal : exit_code;
}
