#include "cli/srun/reading.h"

#include <string.h>
#include <unistd.h>

#include "cli/job/distribution.h"
#include "cli/job/request.h"
#include "cli/srun/multi_prog.h"
#include "common/host/process_stat.h"
#include "common/protocol/mpi.h"

// 0 if it holds no count.
static int64_t count_in_variable(const char *name) {
    int64_t count = 0;
    text_to_integer(getenv(name), 1, INT64_MAX, &count);
    return count;
}

static int64_t surrounding_job_id(void) {
    return count_in_variable(getenv("SLURM_JOB_ID") ? "SLURM_JOB_ID" : "SLURM_JOBID");
}

// Within a job, SLURM_JOB_NAME, SLURM_MEM_PER_NODE, SLURM_GPUS and their kin describe that job, and ask for nothing.
static void forget_description_of_job(job_options_t *job) {
    job_request_t *request = &job->request;
    job_request_t kept = {
        .input = TAKE(request->input),
        .work_dir = TAKE(request->work_dir),
        .output = TAKE(request->output),
        .error_output = TAKE(request->error_output),
        .append = request->append,
        .overcommit = request->overcommit,
        .exclusive = request->exclusive,
        .no_kill = request->no_kill,
        .time_limit_minutes = request->time_limit_minutes,
    };
    job_request_clear(request);
    *request = kept;
    job->memory = job->memory_per_cpu = job->memory_per_gpu = (memory_option_t){0};
    gres_options_clear(&job->typed);
    text_set(&job->hint, NULL);
}

// Counts that were typed displace those that would contradict them.
static void inherit_counts(srun_options_t *options) {
    job_request_t *request = &options->job.request;
    request->cpus_per_task = request->cpus_per_task ? request->cpus_per_task : count_in_variable("SRUN_CPUS_PER_TASK");
    bool is_own_job = options->job_id == surrounding_job_id();
    if (!is_own_job || request->tasks || request->tasks_per_node ||
        text_starts_with(options->job.distribution, "arbitrary")) {
        return;
    }
    int64_t tasks = count_in_variable("SLURM_NTASKS");
    int64_t tasks_per_node = count_in_variable("SLURM_NTASKS_PER_NODE");
    bool names_nodes = request->min_nodes || request->required_nodes || options->job.node_file;
    if (tasks_per_node && (names_nodes || !tasks)) {
        request->tasks_per_node = tasks_per_node;
    } else if (tasks) {
        request->tasks = MAX(tasks, request->min_nodes);
    }
}

static bool read_distribution(srun_options_t *options, char **error) {
    step_wishes_t *wishes = &options->wishes;
    job_request_t *request = &options->job.request;
    const char *text = text_or(options->job.distribution, "");
    AUTO_FREE char *method = text_copy_part(text, strcspn(text, ":,="));
    distribution_parse(method, &wishes->distribution);
    wishes->pack = strstr(text, "pack") && !strstr(text, "nopack");
    if (wishes->distribution == DISTRIBUTE_PLANE) {
        return text_to_integer(text + strlen(PLANE_PREFIX), 1, INT32_MAX, &wishes->plane_size) ||
               fail(error, "Invalid --distribution specification");
    }
    if (wishes->distribution != DISTRIBUTE_ARBITRARY) {
        return true;
    }
    char *const *listed = options->job.listed_nodes;
    request->tasks = request->tasks ? request->tasks : arrlen(listed);
    for (ptrdiff_t rank = 0; rank < MIN(request->tasks, arrlen(listed)); rank++) {
        arrput(wishes->task_nodes, text_copy(listed[rank]));
    }
    return request->tasks <= arrlen(listed) ||
           fail(error, "an arbitrary distribution needs a node for each task, and the list names %td", arrlen(listed));
}

// It is checked here, so that a broken file costs no job.
static bool read_multi_prog(srun_options_t *options, char **error) {
    job_request_t *request = &options->job.request;
    AUTO(multi_prog_destroy) multi_prog_t *programs = multi_prog_read(options->command, error);
    if (programs && !request->tasks && !request->tasks_per_node) {
        request->tasks = multi_prog_rank_count(programs);
    }
    return programs && multi_prog_covers(programs, request->tasks, error);
}

static bool settle(srun_options_t *options, char **error) {
    job_request_t *request = &options->job.request;
    if (!options->command) {
        return fail(error, "No command given to execute.");
    }
    if (text_equal(options->command[0], ":")) {
        return fail(error, NO_HETEROGENEOUS_JOBS);
    }
    if (options->terminal && (request->input || request->output || request->error_output)) {
        return fail(error, "--pty cannot go with --input, --output or --error");
    }
    if (options->job_id && options->job.test_only) {
        return fail(error, "--test-only is about a new job, and srun would run within one");
    }
    inherit_counts(options);
    if (options->wishes.interactive) {
        request->tasks = request->min_nodes = request->max_nodes = 1;
        request->tasks_per_node = 0;
        options->wishes.overlap = true;
        text_set(&options->job.distribution, NULL);
    }
    options->wishes.exact |= request->cpus_per_task || request->cpus_per_gpu || request->exclusive;
    options->wishes.exact &= options->job_id && !options->whole;
    options->wishes.sole = !options->job_id;
    options->wishes.gpu_bind = text_copy(options->job.gpu_bind);
    return (!options->multi_prog || read_multi_prog(options, error)) && request_choose_memory(&options->job, error) &&
           request_complete(&options->job, error) && read_distribution(options, error);
}

// A first reading finds --jobid, on which the meaning of the variables depends.
bool srun_read_options(int argc, char **argv, srun_options_t *options, char **error) {
    AUTO_RECORD(srun_options) typed = {.job_id = surrounding_job_id()};
    int first_operand = options_parse(&srun_command_line, argc, argv, &typed, error);
    *options = (srun_options_t){
        .job = {.reading = SOURCE_ENVIRONMENT, .misused = typed.job.misused}, .job_id = typed.job_id, .wait_s = -1};
    if (first_operand < 0 || !options_read_environment(&srun_command_line, options, error)) {
        return false;
    }
    if (options->job_id) {
        forget_description_of_job(&options->job);
    }
    options->job.for_step = true;
    options->job.within_job = options->job_id;
    options->job.reading = SOURCE_TYPED;
    for (int index = first_operand; index < argc; index++) {
        arrput(options->command, text_copy(argv[index]));
    }
    return options_parse(&srun_command_line, argc, argv, options, error) >= 0 &&
           (options->job.help || text_equal(options->wishes.mpi, MPI_TYPE_LIST) || settle(options, error));
}

static void name_command(const srun_options_t *options, job_request_t *request) {
    const char *name = options->wishes.interactive ? "interactive" : basename(options->command[0]);
    text_set(&request->name, text_or(request->name, name));
    text_set(&request->command, options->command[0]);
    for (ptrdiff_t index = 1; index < arrlen(options->command); index++) {
        arrput(request->arguments, text_copy(options->command[index]));
    }
}

static int64_t most_repeats(char *const *names) {
    struct {
        char *key;
        int64_t value;
    } *counts = NULL;
    int64_t most = 0;
    EACH(name, names) {
        int64_t count = shget(counts, *name) + 1;
        shput(counts, *name, count);
        most = MAX(most, count);
    }
    shfree(counts);
    return most;
}

job_request_t srun_job_request(const srun_options_t *options) {
    job_request_t request = job_request_copy(&options->job.request);
    name_command(options, &request);
    if (options->wishes.distribution == DISTRIBUTE_ARBITRARY) { // each node has room for the tasks of the fullest
        request.tasks = 0;
        request.tasks_per_node = most_repeats(options->wishes.task_nodes);
    }
    return request;
}

step_request_t srun_step_request(const srun_options_t *options) {
    const job_request_t *asked = &options->job.request;
    step_request_t step = {
        .wishes = step_wishes_copy(&options->wishes),
        .start_ticks = process_read(getpid()).start_ticks,
    };
    job_request_t for_sole_step = {
        .name = asked->name, .work_dir = asked->work_dir, .tasks = asked->tasks, .cpus_per_task = asked->cpus_per_task};
    step.request = job_request_copy(options->wishes.sole ? &for_sole_step : asked);
    name_command(options, &step.request);
    if (options->wishes.distribution == DISTRIBUTE_ARBITRARY) {
        step.request.min_nodes = step.request.max_nodes = 0;
    }
    return step;
}
