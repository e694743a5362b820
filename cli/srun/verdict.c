#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "cli/job/interrupts.h"
#include "cli/srun/session.h"
#include "common/host/clock.h"
#include "common/protocol/job_facts.h"

static char *step_title(const session_t *session) {
    AUTO_FREE char *number = step_number_text(session->grant->step.number);
    return text_format("StepId=%" PRId64 ".%s", session->grant->step.job_id, number);
}

static int compare_ranks(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

// "task 3", "tasks 0-3,7"
static char *name_tasks(int64_t *ranks) {
    array_sort(ranks, compare_ranks);
    char *text = text_copy(arrlen(ranks) > 1 ? "tasks " : "task ");
    for (ptrdiff_t start = 0, end = 0; start < arrlen(ranks); start = ++end) {
        while (end + 1 < arrlen(ranks) && ranks[end + 1] == ranks[end] + 1) {
            end++;
        }
        text_append(&text, "%s%" PRId64, start ? "," : "", ranks[start]);
        if (end > start) {
            text_append(&text, "-%" PRId64, ranks[end]);
        }
    }
    return text;
}

static void show_status(session_t *session) {
    AUTO_FREE char *title = step_title(session);
    for (int has_exited = false; has_exited <= true; has_exited++) {
        AUTO_ARRAY int64_t *ranks = NULL;
        for (ptrdiff_t rank = 0; rank < arrlen(session->has_exited); rank++) {
            if (session->has_exited[rank] == has_exited) {
                arrput(ranks, rank);
            }
        }
        AUTO_FREE char *tasks = name_tasks(ranks);
        if (ranks) {
            session_inform(session, "%s %s: %s", title, tasks, has_exited ? "exited" : "running");
        }
    }
}

void verdict_tell_of_launch(session_t *session, const hand_t *hand) {
    if (session->options->job.verbose) {
        AUTO_FREE char *title = step_title(session);
        AUTO_FREE char *tasks = name_tasks(hand->part->ranks);
        session_inform(session, "launching %s on host %s, %s", title, hand->part->share.node, tasks);
    }
}

static void signal_tasks(session_t *session, int signal) {
    crew_command(&session->crew, (task_command_t){.kind = TASKS_SIGNAL, .signal = signal});
}

void verdict_end_step(session_t *session) {
    bool has_tasks = !session->news.ended && !crew_is_done(&session->crew);
    session->ending = has_tasks ? MIN(session->ending + 1, ENDING_UNSEEN) : ENDING_UNSEEN;
    int signal = session->ending == ENDING_GENTLY ? 0 : SIGKILL;
    crew_command(&session->crew, (task_command_t){.kind = TASKS_CANCEL, .signal = signal});
}

// The step does not count as cancelled. The tasks that outlast the grace get SIGKILL.
static void end_the_rest(session_t *session, const char *why, int64_t grace_ms) {
    if (!session->has_ended_the_rest) {
        session->has_ended_the_rest = true;
        session_inform(session, "%s", why);
        signal_tasks(session, grace_ms ? SIGTERM : SIGKILL);
        session->kill_time_ms = grace_ms ? clock_steady_ms() + grace_ms : 0;
    }
}

static void take_interrupt(session_t *session) {
    const srun_options_t *options = session->options;
    int64_t now_ms = clock_steady_ms();
    bool is_second = session->interrupt_time_ms && now_ms - session->interrupt_time_ms <= MS_PER_S;
    session->interrupt_time_ms = now_ms;
    if (!is_second && !session->ending && !options->disable_status && !options->quit_on_interrupt) {
        session_inform(session, "interrupt (one more within 1 sec to abort)");
        show_status(session);
        return;
    }
    AUTO_FREE char *title = step_title(session);
    session_inform(session, "sending Ctrl-C to %s", title);
    signal_tasks(session, SIGINT);
    if (is_second || session->ending || options->quit_on_interrupt) {
        verdict_end_step(session);
    }
}

// When a job is stopped, its script's srun gets SIGTERM along with the tasks, which must keep their grace.
void verdict_take_signal(session_t *session, int signal) {
    if (signal == SIGINT) {
        take_interrupt(session);
    } else if (interrupt_means_end(signal)) {
        session_inform(session, "forcing job termination");
        verdict_end_step(session);
    } else if (signal == SIGUSR1 || signal == SIGUSR2) {
        signal_tasks(session, signal);
    } else if ((signal == SIGWINCH || signal == SIGCONT) && session->plan.common.terminal) {
        terminal_make_raw(&session->terminal);
        crew_command(&session->crew, (task_command_t){.kind = TASKS_RESIZE, .window = terminal_window()});
    }
    session->tenancy->signal = session->ending ? signal : 0;
}

void verdict_take_exit(session_t *session, const tiding_t *exit) {
    int64_t wait_s = session->options->wait_s >= 0 ? session->options->wait_s : session->grant->settings.wait_s;
    int64_t status = exit_status_of(exit->exit_code, exit->exit_signal);
    session->has_exited[exit->rank] = true;
    session->has_stopped_task |= exit->stopped_by != STOP_NONE;
    session->status = MAX(session->status, status);
    if (status) {
        arrput(session->failures, ((tiding_t){.rank = exit->rank,
                                              .exit_code = exit->exit_code,
                                              .exit_signal = exit->exit_signal,
                                              .stopped_by = exit->stopped_by}));
    }
    if (wait_s && !session->kill_time_ms && !session->has_ended_the_rest) {
        session->kill_time_ms = clock_steady_ms() + wait_s * MS_PER_S;
    }
}

static char *describe_failure(const tiding_t *exit) {
    if (exit->stopped_by == STOP_OUT_OF_MEMORY) {
        return text_copy("Out Of Memory");
    }
    return exit->exit_signal ? text_copy(strsignal((int)exit->exit_signal))
                             : text_format("Exited with exit code %" PRId64, exit->exit_code);
}

static bool has_running_tasks(const session_t *session) {
    return memchr(session->has_exited, false, arrlenu(session->has_exited));
}

// Tasks that have failed alike share a line.
void verdict_report(session_t *session, const hand_t *hand) {
    preference_t preference = session->options->kill_on_bad_exit;
    bool is_strict = preference ? preference == PREFER_YES : session->grant->settings.kill_on_bad_exit;
    bool is_fatal = false;
    while (arrlen(session->failures)) {
        tiding_t first = session->failures[0];
        AUTO_ARRAY int64_t *ranks = NULL;
        for (ptrdiff_t index = arrlen(session->failures) - 1; index >= 0; index--) {
            const tiding_t *exit = &session->failures[index];
            if (exit->exit_code == first.exit_code && exit->exit_signal == first.exit_signal) {
                arrput(ranks, exit->rank);
                arrdel(session->failures, index);
            }
        }
        AUTO_FREE char *tasks = name_tasks(ranks);
        AUTO_FREE char *how = describe_failure(&first);
        session_complain(session, "%s: %s: %s", hand->part->share.node, tasks, how);
        is_fatal |= is_strict && !first.stopped_by;
    }
    if (is_fatal && has_running_tasks(session)) {
        AUTO_FREE char *title = step_title(session);
        AUTO_FREE char *why = text_format("Terminating %s", title);
        end_the_rest(session, why, session->grant->kill_wait_s * MS_PER_S);
    }
}

void verdict_take_news(session_t *session, const step_news_t *before) {
    if (session->news.stopped_by && !before->stopped_by && !session->news.ended && !session->ending) {
        session_inform(session, "Job step aborted: Waiting up to %" PRId64 " seconds for job step to finish.",
                       session->grant->kill_wait_s + 2);
    }
}

void verdict_look_at_clock(session_t *session) {
    if (!session->kill_time_ms || clock_steady_ms() < session->kill_time_ms || !has_running_tasks(session)) {
        return;
    }
    if (session->has_ended_the_rest) {
        session->kill_time_ms = 0;
        signal_tasks(session, SIGKILL);
    } else {
        end_the_rest(session, "Terminating job step, as its first task exited and --wait has run out", 0);
    }
}

// Ranks of a step that is being stopped die one by one, and each must keep its grace.
void verdict_heed_mpi(session_t *session) {
    const char *cause = exchange_abort_cause(session->exchange);
    if (cause && !session->ending && !session->has_stopped_task && has_running_tasks(session)) {
        session->status = MAX(session->status, EXIT_FAILURE);
        end_the_rest(session, cause, 0);
    }
}
