#include "controller/state/job_variables.h"

#include <inttypes.h>

#include "common/protocol/job_facts.h"
#include "common/protocol/tres.h"
#include "controller/state/file_pattern.h"

// `names` are one variable's spellings, with blanks between.
static void add_text(char ***variables, const char *names, const char *value) {
    AUTO_TEXTS char **spellings = text_split(names, " ");
    EACH(name, spellings) {
        arrput(*variables, text_is_empty(value) ? text_copy(*name) : text_format("%s=%s", *name, value));
    }
}

static void add_owned(char ***variables, const char *names, char *value) {
    add_text(variables, names, value);
    free(value);
}

static void add_number_if(char ***variables, const char *names, int64_t value, bool applies) {
    add_owned(variables, names, applies ? text_format("%" PRId64, value) : NULL);
}

static void add_number(char ***variables, const char *names, int64_t value) {
    add_number_if(variables, names, value, true);
}

static void add_unless_zero(char ***variables, const char *names, int64_t value) {
    add_number_if(variables, names, value, value != 0);
}

// 4(x2),1
static char *fold_counts(const int64_t *counts) {
    AUTO_TEXTS char **runs = NULL;
    for (ptrdiff_t start = 0, end = 0; start < arrlen(counts); start = end) {
        while (end < arrlen(counts) && counts[end] == counts[start]) {
            end++;
        }
        arrput(runs, end - start > 1 ? text_format("%" PRId64 "(x%td)", counts[start], end - start)
                                     : text_format("%" PRId64, counts[start]));
    }
    return texts_join(runs, ",");
}

static void add_identity(char ***variables, const job_t *job, const settings_t *settings) {
    add_text(variables, "SLURM_CLUSTER_NAME", settings->node.cluster_name);
    add_number(variables, "SLURM_JOB_ID SLURM_JOBID", job->id);
    add_text(variables, "SLURM_JOB_NAME", job->request.name);
    add_text(variables, "SLURM_JOB_USER", job->user);
    add_number(variables, "SLURM_JOB_UID", job->uid);
    add_number(variables, "SLURM_JOB_GID", job->gid);
    add_text(variables, "SLURM_JOB_PARTITION", job->partition);
    add_text(variables, "SLURM_JOB_RESERVATION", job->reservation);
    add_text(variables, "SLURM_JOB_ACCOUNT", job->request.account);
    add_text(variables, "SLURM_JOB_QOS", job->request.qos);
    add_text(variables, "SLURM_JOB_DEPENDENCY", job->request.dependency);
    add_text(variables, "SLURM_SUBMIT_HOST", job->request.submit_host);
    add_unless_zero(variables, "SLURM_RESTART_COUNT", job->restarts);

    const array_part_t *array = &job->array;
    add_unless_zero(variables, "SLURM_ARRAY_JOB_ID", array->job_id);
    add_text(variables, "SLURM_ARRAY_TASK_ID", array->tasks);
    add_unless_zero(variables, "SLURM_ARRAY_TASK_COUNT", array->count);
    add_number_if(variables, "SLURM_ARRAY_TASK_MIN", array->min, array->job_id);
    add_number_if(variables, "SLURM_ARRAY_TASK_MAX", array->max, array->job_id);
    add_unless_zero(variables, "SLURM_ARRAY_TASK_STEP", array->step);
}

static void add_allocation(char ***variables, const job_t *job) {
    const job_request_t *request = &job->request;
    bool tasks_named = request->tasks || request->tasks_per_node || request->tasks_per_gpu ||
                       (request->gres_per_job && request->gres_per_task);
    AUTO_ARRAY int64_t *cpus = NULL;
    AUTO_ARRAY int64_t *tasks = NULL;
    int64_t task_count = 0;
    EACH(share, job->shares) {
        arrput(cpus, share_usable_cpus(job, share));
        arrput(tasks, tasks_named || request->gres_per_task ? share->tasks
                                                            : MAX(1, arrlast(cpus) / MAX(1, request->cpus_per_task)));
        task_count += share->tasks;
    }
    add_owned(variables, "SLURM_JOB_NODELIST SLURM_NODELIST", job_node_list(job, false));
    add_number(variables, "SLURM_JOB_NUM_NODES SLURM_NNODES", arrlen(job->shares));
    add_owned(variables, "SLURM_JOB_CPUS_PER_NODE", fold_counts(cpus));
    add_owned(variables, "SLURM_TASKS_PER_NODE", fold_counts(tasks));
    add_number_if(variables, "SLURM_NTASKS SLURM_NPROCS", task_count, tasks_named);
    add_unless_zero(variables, "SLURM_NTASKS_PER_NODE", request->tasks_per_node);
    add_unless_zero(variables, "SLURM_CPUS_PER_TASK", request->cpus_per_task);
}

// The shares show what the defaults came to. srun asks for as much on every node, so the least of them counts.
static void add_memory(char ***variables, const job_t *job) {
    const job_request_t *request = &job->request;
    int64_t least_mb = INT64_MAX;
    EACH(share, job->shares) {
        least_mb = MIN(least_mb, share->memory_mb);
    }
    bool by_node = !job->memory_per_cpu_mb && !request->memory_per_gpu_mb;
    add_unless_zero(variables, "SLURM_MEM_PER_CPU", job->memory_per_cpu_mb);
    add_unless_zero(variables, "SLURM_MEM_PER_NODE", by_node ? MAX(request->memory_mb, least_mb) : 0);
    add_unless_zero(variables, "SLURM_MEM_PER_GPU", request->memory_per_gpu_mb);
}

// By the ledger's numbers. A node that hides the others' devices numbers them afresh for the job's processes.
// On a cluster that hands out no GPUs, the submitter's own choice of them is left alone.
static void add_gpus(char ***variables, const char *name, const share_t *share, const settings_t *settings) {
    AUTO_ARRAY int64_t *gpus = share_devices(share, GPU);
    AUTO_FREE char *list = NULL;
    EACH(gpu, gpus) {
        text_append(&list, "%s%" PRId64, list ? "," : "", *gpu);
    }
    add_text(variables, name, list);
    add_unless_zero(variables, "SLURM_GPUS_ON_NODE", arrlen(gpus));
    if (gpus || texts_contain(settings->gres_types, GPU)) {
        add_text(variables, "CUDA_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ROCR_VISIBLE_DEVICES", list);
    }
}

static void add_times(char ***variables, const job_t *job) {
    add_number(variables, "SLURM_JOB_START_TIME", job->start_time_ms / MS_PER_S);
    add_unless_zero(variables, "SLURM_JOB_END_TIME", job_limit_time_ms(job, job->start_time_ms) / MS_PER_S);
}

static void add_for_script(char ***variables, const job_t *job) {
    add_memory(variables, job);
    add_number(variables, "SLURM_CPUS_ON_NODE", share_usable_cpus(job, &job->shares[0]));
    add_number(variables, "SLURM_PROCID SLURM_LOCALID SLURM_NODEID SLURM_GTIDS", 0);
    add_text(variables, "SLURM_NODE_ALIASES", "(null)");
    add_times(variables, job);
}

static void add_for_site_program(char ***variables, const job_t *job, const own_step_t *step) {
    add_text(variables, "SLURM_SCRIPT_CONTEXT", step->number == STEP_PROLOG ? "prolog_slurmd" : "epilog_slurmd");
    add_number(variables, "SLURM_UID", job->uid);
    add_text(variables, "SLURM_JOB_GROUP", job->group);
    add_text(variables, "SLURM_JOB_COMMENT", job->request.comment);
    add_text(variables, "SLURM_JOB_CONSTRAINTS", job->request.features);
    add_text(variables, "SLURM_JOB_WORK_DIR", job->request.work_dir);
    add_number(variables, "SLURM_JOB_RESTART_COUNT", job->restarts);
    add_owned(variables, "SLURM_JOB_STDIN", job_input_path(job));
    add_owned(variables, "SLURM_JOB_STDOUT", job_output_path(job));
    add_owned(variables, "SLURM_JOB_STDERR", job_error_path(job));
    if (step->number == STEP_EPILOG) {
        add_number(variables, "SLURM_JOB_EXIT_CODE", job->exit_code << 8 | job->exit_signal); // as wait gives it
        add_owned(variables, "SLURM_JOB_EXIT_CODE2",
                  text_format("%" PRId64 ":%" PRId64, job->exit_code, job->exit_signal));
    }
}

char **job_common_variables(const job_t *job, const settings_t *settings) {
    char **variables = NULL;
    add_identity(&variables, job, settings);
    add_allocation(&variables, job);
    return variables;
}

char **job_variables(char *const *common, const job_t *job, const own_step_t *step, const settings_t *settings) {
    char **variables = texts_copy(common);
    add_gpus(&variables, "SLURM_JOB_GPUS", job_find_share(job, step->node), settings);
    if (step->number == STEP_BATCH) {
        add_for_script(&variables, job);
    } else {
        add_for_site_program(&variables, job, step);
    }
    return variables;
}

char **allocation_variables(const job_t *job, const settings_t *settings) {
    char **variables = job_common_variables(job, settings);
    add_memory(&variables, job);
    add_times(&variables, job);
    return variables;
}

// Later entries replace the job's. salloc's shell is told of no step, so that an srun in it sees the whole job.
char **step_variables(const job_t *job, const step_t *step, const settings_t *settings) {
    char **variables = allocation_variables(job, settings);
    if (step->wishes.interactive) {
        return variables;
    }
    AUTO_ARRAY int64_t *tasks = NULL;
    EACH(part, step->parts) {
        arrput(tasks, part->share.tasks);
    }
    add_number(&variables, "SLURM_STEP_ID SLURM_STEPID", step->number);
    add_owned(&variables, "SLURM_STEP_NODELIST", step_node_list(step));
    add_number(&variables, "SLURM_STEP_NUM_NODES", arrlen(step->parts));
    add_number(&variables, "SLURM_STEP_NUM_TASKS", step_task_count(step));
    add_owned(&variables, "SLURM_STEP_TASKS_PER_NODE", fold_counts(tasks));
    if (!step->wishes.preserve_counts) {
        add_number(&variables, "SLURM_NNODES", arrlen(step->parts));
        add_number(&variables, "SLURM_NTASKS SLURM_NPROCS", step_task_count(step));
        add_owned(&variables, "SLURM_TASKS_PER_NODE", fold_counts(tasks));
    }
    if (step->request.cpus_per_task || job->request.cpus_per_task) {
        add_number(&variables, "SLURM_CPUS_PER_TASK", step->cpus_per_task);
    }
    return variables;
}

static char *join_numbers(const int64_t *numbers) {
    AUTO_TEXTS char **texts = NULL;
    EACH(number, numbers) {
        arrput(texts, text_format("%" PRId64, *number));
    }
    return texts_join(texts, ",");
}

char **step_part_variables(char *const *common, const job_t *job, const step_t *step, const step_part_t *part,
                           const settings_t *settings) {
    char **variables = texts_copy(common);
    add_number(&variables, "SLURM_NODEID", part - step->parts);
    add_number(&variables, "SLURM_CPUS_ON_NODE", share_usable_cpus(job, &part->share));
    add_owned(&variables, "SLURM_GTIDS", join_numbers(part->ranks));
    add_gpus(&variables, "SLURM_STEP_GPUS", &part->share, settings);
    return variables;
}
