#include "nodeagent/holder/holder.h"

#include <glob.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/log.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/owner.h"
#include "nodeagent/holder/relay.h"
#include "nodeagent/holder/supervisor.h"
#include "nodeagent/holder/task.h"
#include "nodeagent/holder/tasks.h"
#include "nodeagent/site.h"
#include "nodeagent/spool.h"

enum { SPOOL_RETRY_MS = 1000, LONGEST_HANDING_MS = 1000 };

static bool has_succeeded(const step_result_t *result) {
    return !result->exit_code && !result->exit_signal && !result->failure && !result->stopped_by;
}

static step_result_t run_batch_script(supervisor_t *supervisor, const assignment_t *assignment) {
    AUTO_FREE char *error = NULL;
    if (!spool_write_script(assignment, &error)) {
        return (step_result_t){.exit_code = EXIT_FAILURE, .failure = TAKE(error), .node_fault = true};
    }
    AUTO_FREE char *script = spool_script_path(assignment);
    step_result_t result = supervisor_run(supervisor, task_become_script, script, NO_DEADLINE);
    result.node_is_suspect = text_starts_with(result.failure, SUSPECT_MARK);
    if (result.node_is_suspect) {
        text_replace_formatted(&result.failure, "%s", result.failure + strlen(SUSPECT_MARK));
    }
    if (!text_is_empty(assignment->settings.task_epilog) && !supervisor_has_given_up(supervisor)) {
        AUTO_FREE char *program = site_path(assignment->settings.task_epilog, assignment->node);
        AUTO_RECORD(step_result) unheeded = supervisor_run(supervisor, task_run_epilog, program, NO_DEADLINE);
    }
    return result;
}

static step_result_t run_site_program(supervisor_t *supervisor, const char *program, int64_t deadline_ms) {
    step_result_t result = supervisor_run(supervisor, task_become_site_program, program, deadline_ms);
    if (result.failure || result.stopped_by || has_succeeded(&result)) {
        return result;
    }
    AUTO_FREE char *end = child_describe_end(W_EXITCODE(result.exit_code, result.exit_signal));
    result.failure =
        text_format("%s %s", program, deadline_wait_ms(deadline_ms) ? end : "ran past PrologEpilogTimeout");
    return result;
}

// Like Slurm, in reverse order of their names, up to the first that fails.
static step_result_t run_matching_programs(supervisor_t *supervisor, const char *pattern, int64_t deadline_ms) {
    step_result_t result = {0};
    AUTO(globfree) glob_t programs = {0};
    if (glob(pattern, GLOB_ERR, NULL, &programs) != 0) {
        return (step_result_t){.exit_code = EXIT_FAILURE, .failure = text_format("there is no program %s", pattern)};
    }
    for (size_t left = programs.gl_pathc; left > 0 && has_succeeded(&result); left--) {
        result = run_site_program(supervisor, programs.gl_pathv[left - 1], deadline_ms);
    }
    return result;
}

static step_result_t run_site_programs(supervisor_t *supervisor, const assignment_t *assignment, char *const *paths) {
    int64_t timeout_s = assignment->settings.prolog_timeout_s;
    int64_t deadline_ms = timeout_s > 0 ? clock_steady_ms() + timeout_s * 1000 : NO_DEADLINE;
    step_result_t result = {0};
    for (ptrdiff_t line = 0; line < arrlen(paths) && has_succeeded(&result); line++) {
        AUTO_FREE char *pattern = site_path(paths[line], assignment->node);
        result = run_matching_programs(supervisor, pattern, deadline_ms);
    }
    return result;
}

static step_result_t run_step(supervisor_t *supervisor, const assignment_t *assignment) {
    if (assignment->launch.tasks.ranks) {
        if (arrlen(assignment->launch.tasks.ranks) > 1 && !assignment->groups) {
            owner_preload_name_services();
        }
        return tasks_run(supervisor, assignment);
    }
    switch (assignment->step.number) {
    case STEP_BATCH:
        return run_batch_script(supervisor, assignment);
    case STEP_PROLOG:
        return run_site_programs(supervisor, assignment, assignment->settings.prologs);
    case STEP_EPILOG:
        return run_site_programs(supervisor, assignment, assignment->settings.epilogs);
    default:
        return (step_result_t){
            .exit_code = EXIT_FAILURE,
            .failure = text_format("this version of Jitney cannot run step %" PRId64, assignment->step.number),
        };
    }
}

// Mostly the controller has stored the outcome, and the agent forgotten the step, before the spool is needed. While
// that has no room, the holder itself keeps the outcome for whichever agent asks.
static void hand_over(supervisor_t *supervisor, const outcome_t *outcome) {
    const step_id_t *step = &outcome->result.step;
    AUTO_FREE char *error = NULL;
    supervisor_hand_to_agent(supervisor, outcome, clock_steady_ms() + LONGEST_HANDING_MS);
    if (!spool_is_claimed(step) || spool_write_outcome(outcome, &error)) {
        return;
    }
    log_warning("cannot store a result in the spool yet: %s", error);
    do {
        supervisor_offer(supervisor, outcome, clock_steady_ms() + SPOOL_RETRY_MS);
    } while (spool_is_claimed(step) && !spool_write_outcome(outcome, &error));
}

static holder_exit_t hold(const assignment_t *assignment) {
    AUTO(supervisor_destroy) supervisor_t *supervisor = supervisor_new(assignment, HOLDER_LISTENER);
    AUTO_RECORD(outcome) outcome = {.result = run_step(supervisor, assignment)};
    step_result_t *result = &outcome.result;
    result->step = assignment->step;
    if (result->failure) {
        AUTO_FREE char *cause = result->failure;
        result->failure = task_name_host(assignment, cause);
    }
    bool is_site_step = assignment->step.number == STEP_PROLOG || assignment->step.number == STEP_EPILOG;
    if (!is_site_step || !has_succeeded(result)) {
        supervisor_kill_the_rest(supervisor);
    }
    result->survivor = supervisor_survivor(supervisor);
    result->usage = supervisor_finish(supervisor);
    outcome.end_time_ms = clock_wall_ms();
    hand_over(supervisor, &outcome);
    return supervisor_has_children(supervisor) ? HOLDER_LEFT_DAEMONS : HOLDER_LEFT_NOTHING;
}

// Only a script leaves its holder as it found it. While a step is claimed, an agent may still come to ask about it.
holder_exit_t holder_run(assignment_t *assignment) {
    spool_drop_script(getpid()); // an earlier process may have had this id
    for (;;) {
        holder_exit_t left = hold(assignment);
        if (left != HOLDER_LEFT_NOTHING || assignment->step.number != STEP_BATCH ||
            spool_is_claimed(&assignment->step) || !relay_await(assignment)) {
            return left;
        }
    }
}
