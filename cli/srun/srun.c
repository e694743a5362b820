// srun: gets a job unless it runs in one, gets a step in that, and sees the step through.
#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/job/interrupts.h"
#include "cli/job/voice.h"
#include "cli/srun/reading.h"
#include "cli/srun/session.h"
#include "common/command/complain.h"

// Or the next file that is opened would be taken for one of them.
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) != stream) {
            abort();
        }
    }
}

// In Slurm's words, on which tools match.
static void report_refusal(int64_t job_id, problem_t *problem) {
    if (problem->code == PROBLEM_INVALID_NODE_COUNT && problem->detail) {
        complain("srun", "%s", problem->detail);
    } else if (problem->code == PROBLEM_JOB_ENDED) {
        complain("srun", "Slurm job %" PRId64 " has expired", job_id);
        fprintf(stderr, "srun: Check SLURM_JOB_ID environment variable. Expired or invalid job %" PRId64 "\n", job_id);
    } else {
        bool is_unknown = problem->code == PROBLEM_INVALID_JOB || problem->code == PROBLEM_JOB_PENDING;
        AUTO_FREE char *lead = text_format("srun: error: Unable to %s for job %" PRId64 ": ",
                                           is_unknown ? "confirm allocation" : "create step", job_id);
        complain_of_problem("srun", lead, problem);
    }
}

static bool wait_for_room(tenancy_t *tenancy, step_request_t *request, problem_t *problem) {
    bool is_told = !tenancy->give_up_ms;
    if (is_told) {
        tenancy_inform(tenancy, "Job %" PRId64 " step creation temporarily disabled, retrying (%s)", request->job_id,
                       problem->message);
    }
    request->patient = true;
    while (problem->code == PROBLEM_NODES_BUSY) {
        problem_clear(problem);
        if (tenancy_call(tenancy, &verb_step_create, request, &tenancy->grant, problem)) {
            if (is_told) {
                tenancy_inform(tenancy, "Step created for job %" PRId64, request->job_id);
            }
            return true;
        }
    }
    return false;
}

// --immediate counts only while there is no room, however slow the first answer is.
static bool create_step(tenancy_t *tenancy, step_request_t *request, int *status) {
    AUTO_RECORD(problem) problem = {0};
    int64_t give_up_ms = TAKE(tenancy->give_up_ms);
    request->job_id = tenancy->job_id;
    if (tenancy->grant.step.parts || tenancy_call(tenancy, &verb_step_create, request, &tenancy->grant, &problem)) {
        return true;
    }
    tenancy->give_up_ms = give_up_ms;
    if (problem.code == PROBLEM_NODES_BUSY && wait_for_room(tenancy, request, &problem)) {
        return true;
    }
    *status = problem_is_set(&problem) ? voice_failure_status() : tenancy_status_of_giving_up(tenancy);
    if (tenancy->signal) {
        tenancy_inform(tenancy, "Cancelled pending job step with signal %d", tenancy->signal);
        return false;
    }
    if (!problem_is_set(&problem)) {
        problem_set(&problem, PROBLEM_NODES_BUSY, NULL, NULL);
    }
    report_refusal(tenancy->job_id, &problem);
    return false;
}

// It gets the step's command as its arguments. Its failure is told of, and changes nothing.
static void run_own_hook(const char *program, const srun_options_t *options, const step_t *step) {
    if (text_is_empty(program) || text_equal(program, "none")) {
        return;
    }
    AUTO_FREE char *job_id = text_format("%" PRId64, step->job_id);
    AUTO_FREE char *number = step_number_text(step->number);
    AUTO_TEXTS char **words = text_split("env", "");
    arrput(words, text_format("SLURM_JOB_ID=%s", job_id));
    arrput(words, text_format("SLURM_STEP_ID=%s", number));
    arrput(words, text_copy(program));
    EACH(word, options->command) {
        arrput(words, text_copy(*word));
    }
    AUTO_FREE char *error = NULL;
    pid_t child = 0;
    int status = 0;
    if (!interrupts_spawn(words, &child, &error)) {
        complain("srun", "%s", error);
    } else if (waitpid(child, &status, 0) == child && status) {
        complain("srun", "%s has failed", program);
    }
}

static int run(const srun_options_t *options) {
    AUTO(tenancy_clear) tenancy_t tenancy = {0};
    int status = voice_failure_status();
    if (!tenancy_open(&tenancy, "srun", &options->job, options->immediate_s)) {
        return status;
    }
    AUTO_RECORD(job_request) request = srun_job_request(options);
    voice_review("srun", &options->job, &request);
    AUTO_RECORD(step_request) step = srun_step_request(options);
    tenancy.job_id = options->job_id;
    if (!options->job_id && !tenancy_acquire(&tenancy, &request, &step, true, &status)) {
        return status;
    }
    if (!create_step(&tenancy, &step, &status)) {
        if (!options->job_id) {
            tenancy_cancel(&tenancy);
        }
        return status;
    }
    const step_grant_t *grant = &tenancy.grant;
    run_own_hook(text_or(options->prolog, grant->settings.srun_prolog), options, &grant->step);
    status = session_run(options, grant, &tenancy);
    run_own_hook(text_or(options->epilog, grant->settings.srun_epilog), options, &grant->step);
    return status;
}

int srun_main(int argc, char **argv) {
    AUTO_RECORD(srun_options) options = {0};
    AUTO_FREE char *error = NULL;
    occupy_closed_streams();
    if (!srun_read_options(argc, argv, &options, &error)) {
        return voice_option_failure("srun", &options.job, error);
    }
    if (options.job.help) {
        options_print_help(&srun_command_line, stdout);
        return EXIT_SUCCESS;
    }
    if (text_equal(options.wishes.mpi, MPI_TYPE_LIST)) {
        AUTO_FREE char *types = mpi_type_list();
        fputs(types, stdout);
        return EXIT_SUCCESS;
    }
    if (options.terminal && !isatty(STDIN_FILENO)) {
        complain("srun", "Not using a pseudo-terminal, disregarding --pty option");
        options.terminal = false;
    }
    return run(&options);
}
