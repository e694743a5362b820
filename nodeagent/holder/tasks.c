#include "nodeagent/holder/tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/limits.h"
#include "common/protocol/step.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/liaison.h"
#include "nodeagent/holder/rank.h"

enum { LAST_WORDS_MS = 1000 }; // for an MPI server to wind up, and for srun to hear of tasks that had to be killed

typedef struct {
    assignment_t assignment; // borrowed, and its context from the plan
    supervisor_t *supervisor;
    tether_t tether;
    task_plan_t plan;
    plumbing_t *plumbing; // once the tasks have been started
    liaison_t *liaison;   // likewise
    pid_t *children;      // by local rank; 0 for one that has ended
    pid_t emptier;        // of the output files, while it runs
    int64_t running;
    bool is_abandoned;
    char *task_failure; // why one of them could not run its program, which it has put in its error output
    step_result_t result;
} tasks_t;

static void tasks_clear(tasks_t *tasks) {
    supervisor_set_client(tasks->supervisor, (supervisor_client_t){0});
    plumbing_destroy(&tasks->plumbing);
    tether_clear(&tasks->tether);
    task_plan_clear(&tasks->plan);
    arrfree(tasks->children);
    free(tasks->task_failure);
    step_result_clear(&tasks->result);
}

static void on_instruction(void *context, const instruction_t *instruction) {
    tasks_t *tasks = context;
    tasks->is_abandoned |= instruction->abandoned;
    if (instruction->parcel.size) {
        tether_hear(&tasks->tether, instruction);
    }
}

static void on_remark(void *context, const char *text) {
    tasks_t *tasks = context;
    tether_tell(&tasks->tether, (tiding_t){.kind = TIDING_REMARK, .data = {(char *)text, strlen(text)}});
}

static tiding_t note_exit(tasks_t *tasks, int64_t local_rank, int status) {
    step_result_t *result = &tasks->result;
    tiding_t exit = {
        .kind = TIDING_EXIT,
        .rank = tasks->assignment.launch.tasks.ranks[local_rank],
        .exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
        .exit_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
    };
    if (exit_status_of(exit.exit_code, exit.exit_signal) > exit_status_of(result->exit_code, result->exit_signal)) {
        result->exit_code = exit.exit_code;
        result->exit_signal = exit.exit_signal;
    }
    if (exit.exit_signal == SIGKILL) {
        supervisor_look_back(tasks->supervisor);
    }
    exit.stopped_by = supervisor_stop_cause(tasks->supervisor);
    return exit;
}

static void on_reaped(void *context, pid_t child, int status) {
    tasks_t *tasks = context;
    tasks->emptier = child == tasks->emptier ? 0 : tasks->emptier;
    liaison_note_reaped(tasks->liaison, child, status, &tasks->result.failure);
    EACH(known, tasks->children) {
        if (*known == child) {
            *known = 0;
            tasks->running--;
            plumbing_tell_exit(tasks->plumbing, known - tasks->children,
                               note_exit(tasks, known - tasks->children, status));
        }
    }
}

static bool is_runnable(const task_plan_t *plan, ptrdiff_t task_count) {
    EACH(program, plan->programs) {
        if (!program->words) {
            return false;
        }
    }
    return arrlen(plan->programs) == 1 || arrlen(plan->programs) == task_count;
}

static void take_plan(tasks_t *tasks, task_plan_t *plan) {
    if (!is_runnable(plan, arrlen(tasks->assignment.launch.tasks.ranks))) {
        text_set(&tasks->result.failure, "srun has not said what each task is to run");
    } else if (!tasks->plan.programs) {
        tasks->plan = TAKE(*plan);
        tasks->assignment.launch.context = tasks->plan.context;
    }
}

static void obey(tasks_t *tasks, task_command_t *command) {
    if (command->kind == TASKS_START) {
        take_plan(tasks, &command->plan);
    } else if (command->kind == TASKS_SIGNAL) {
        supervisor_signal(tasks->supervisor, (int)command->signal, SIGNAL_ALL);
    } else if (command->kind == TASKS_CANCEL) {
        supervisor_stop(tasks->supervisor, STOP_CANCEL,
                        command->signal ? 0 : tasks->assignment.settings.kill_wait_s * 1000);
    } else if (command->kind == TASKS_RESIZE && tasks->plumbing) {
        plumbing_resize(tasks->plumbing, &command->window);
    }
}

// What follows the plan waits until there are tasks for it to act on.
static void obey_srun(tasks_t *tasks) {
    lane_t *lane = &tasks->tether.lanes[LANE_CONTROL];
    for (bytes_t message; (tasks->plumbing || !tasks->plan.programs) && lane_take(lane, &message);
         bytes_free(&message)) {
        AUTO_RECORD(task_command) command = {0};
        AUTO_FREE char *error = NULL;
        if (record_unpack_bounded(task_command_type(), message, MAX_MESSAGE_ITEMS, &command, &error)) {
            obey(tasks, &command);
        } else if (!tasks->plumbing) {
            text_replace_formatted(&tasks->result.failure, "cannot understand srun: %s", error);
        }
    }
}

// Waits for something to happen, and deals with it.
static void take_turn(tasks_t *tasks, int64_t deadline_ms) {
    AUTO_ARRAY struct pollfd *watched = NULL;
    if (tasks->plumbing) {
        plumbing_watch(tasks->plumbing, &watched);
    }
    liaison_watch(tasks->liaison, &watched);
    int64_t probe_ms = tether_flush(&tasks->tether);
    supervisor_turn(tasks->supervisor, &watched, MIN(probe_ms, deadline_ms));
    if (tasks->plumbing) {
        plumbing_move(tasks->plumbing, watched);
    }
    liaison_move(tasks->liaison);
    obey_srun(tasks);
    if (tasks->plumbing && supervisor_stop_cause(tasks->supervisor)) {
        plumbing_hang_up(tasks->plumbing);
    }
}

static bool may_start(const tasks_t *tasks) {
    return !supervisor_stop_cause(tasks->supervisor) && !tasks->result.failure;
}

static void empty_files(tasks_t *tasks) {
    tasks->emptier = supervisor_fork(tasks->supervisor, &tasks->result.failure);
    if (tasks->emptier == 0) {
        rank_empty_files((rank_t){.assignment = &tasks->assignment, .plan = &tasks->plan});
    }
    while (may_start(tasks) && tasks->emptier) {
        take_turn(tasks, NO_DEADLINE);
    }
}

static void prepare(tasks_t *tasks) {
    while (may_start(tasks) && !tasks->plan.programs) {
        take_turn(tasks, NO_DEADLINE);
    }
    if (may_start(tasks) && rank_files_need_emptying(&tasks->plan)) {
        empty_files(tasks);
    }
    while (may_start(tasks) && supervisor_is_paused(tasks->supervisor)) {
        take_turn(tasks, NO_DEADLINE);
    }
}

static bool start_task(tasks_t *tasks, int failure_pipe, char **error) {
    rank_t rank = {&tasks->assignment, &tasks->plan, arrlen(tasks->children), .failure_pipe = failure_pipe};
    rank.mpi_socket = liaison_take_socket(tasks->liaison, rank.local_rank);
    int64_t number = tasks->assignment.launch.tasks.ranks[rank.local_rank];
    bool is_connected = plumbing_connect(tasks->plumbing, number, &rank.streams, error);
    pid_t child = is_connected ? supervisor_fork_task(tasks->supervisor, number, error) : -1;
    if (child == 0) {
        rank_become(rank);
    }
    task_streams_close(&rank.streams);
    if (rank.mpi_socket >= 0) {
        close(rank.mpi_socket);
    }
    if (child > 0) {
        arrput(tasks->children, child);
        tasks->running++;
    }
    return child > 0;
}

// The first line that a task has left there.
static char *read_failure(int failure_pipe) {
    char line[PIPE_BUF + 1] = "";
    return read(failure_pipe, line, PIPE_BUF) > 0 ? text_copy_part(line, strcspn(line, "\n")) : NULL;
}

static void run(tasks_t *tasks) {
    step_result_t *result = &tasks->result;
    if (!liaison_start(&tasks->liaison, &tasks->tether, &tasks->plan.mpi, &result->failure)) {
        return;
    }
    int failures[2];
    if (pipe2(failures, O_CLOEXEC | O_NONBLOCK) < 0) {
        result->failure = text_format("cannot make a pipe: %s", strerror(errno));
        return;
    }
    tasks->plumbing = plumbing_new(&tasks->tether, &tasks->plan);
    while (arrlen(tasks->children) < arrlen(tasks->assignment.launch.tasks.ranks) &&
           start_task(tasks, failures[1], &result->failure)) {
    }
    close(failures[1]);
    obey_srun(tasks);
    while (tasks->running && !result->failure && !supervisor_has_given_up(tasks->supervisor)) {
        take_turn(tasks, NO_DEADLINE);
    }
    int64_t deadline_ms = clock_steady_ms() + LAST_WORDS_MS;
    while (!result->failure && !liaison_wind_up(tasks->liaison) && deadline_wait_ms(deadline_ms)) {
        take_turn(tasks, deadline_ms);
    }
    supervisor_look_back(tasks->supervisor);
    tasks->task_failure = read_failure(failures[0]);
    close(failures[0]);
}

static int64_t patience_ends_ms(const tasks_t *tasks) {
    int64_t grace_ends_ms = supervisor_grace_ends_ms(tasks->supervisor);
    if (tasks->is_abandoned || !tasks->tether.route) {
        return 0;
    }
    return grace_ends_ms == NO_DEADLINE ? NO_DEADLINE : grace_ends_ms + LAST_WORDS_MS;
}

static void see_srun_off(tasks_t *tasks) {
    while (deadline_wait_ms(patience_ends_ms(tasks)) && tasks->plumbing && !plumbing_drain(tasks->plumbing)) {
        take_turn(tasks, patience_ends_ms(tasks));
    }
    plumbing_destroy(&tasks->plumbing);
    tether_tell(&tasks->tether, (tiding_t){.kind = TIDING_END});
    while (deadline_wait_ms(patience_ends_ms(tasks)) && !tether_is_settled(&tasks->tether)) {
        take_turn(tasks, patience_ends_ms(tasks));
    }
}

// A failure of the holder's own stops the step's other nodes, whose tasks would wait for these in vain.
step_result_t tasks_run(supervisor_t *supervisor, const assignment_t *assignment) {
    AUTO(tasks_clear) tasks_t tasks = {.assignment = *assignment, .supervisor = supervisor};
    step_result_t *result = &tasks.result;
    tasks.tether = tether_new(assignment, supervisor);
    supervisor_set_client(supervisor, (supervisor_client_t){on_instruction, on_remark, on_reaped, &tasks});
    prepare(&tasks);
    if (may_start(&tasks)) {
        run(&tasks);
    }
    result->stopped_by = supervisor_stop_cause(supervisor);
    supervisor_kill_the_rest(supervisor);
    liaison_destroy(&tasks.liaison);
    if (result->failure) {
        on_remark(&tasks, result->failure);
        result->exit_code = EXIT_FAILURE;
        result->exit_signal = 0;
        result->stopped_by = result->stopped_by ? result->stopped_by : STOP_CANCEL;
    } else {
        result->failure = TAKE(tasks.task_failure);
        if (result->failure && (tasks.plan.errors.kind == CONDUIT_FILE || tasks.plan.errors.kind == CONDUIT_NONE)) {
            on_remark(&tasks, result->failure);
        }
    }
    step_result_t ended = step_result_copy(result);
    see_srun_off(&tasks);
    return ended;
}
