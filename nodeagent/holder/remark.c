#include "nodeagent/holder/remark.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/file.h"
#include "common/notation/timestamp.h"
#include "common/protocol/step.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/owner.h"

enum { WRITER_PATIENCE_MS = 2000 };

void remark(int errors, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_format_list(format, arguments);
    va_end(arguments);
    AUTO_FREE char *printable = text_printable(text);
    AUTO_FREE char *line = text_format("slurmstepd: error: %s\n", printable);
    file_write_descriptor(errors, line, strlen(line));
}

static _Noreturn void write_as_owner(const launch_t *launch, const char *text) {
    closefrom(STDIN_FILENO); // or a path such as /dev/stderr would lead to the agent's log
    char *error = NULL;
    if (owner_become(launch, NULL, &error)) {
        remark(open(launch->error_path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY), "%s", text_or(text, ""));
    }
    _exit(EXIT_SUCCESS);
}

void remark_from_holder(const assignment_t *assignment, const char *text) {
    if (assignment->step.number != STEP_BATCH) {
        return;
    }
    pid_t writer = fork();
    if (writer == 0) {
        write_as_owner(&assignment->launch, text);
    }
    if (writer > 0) {
        child_wait(writer, clock_steady_ms() + WRITER_PATIENCE_MS, NULL);
    }
}

static const char *due_to(stop_cause_t cause) {
    switch (cause) {
    case STOP_TIME_LIMIT:
        return " DUE TO TIME LIMIT";
    case STOP_REQUEUE:
        return " DUE TO JOB REQUEUE";
    case STOP_PREEMPTION:
        return " DUE TO PREEMPTION";
    case STOP_NODE_FAILURE:
        return " DUE TO NODE FAILURE";
    case STOP_SHUTDOWN:
        return " DUE TO SHUTDOWN";
    case STOP_OUT_OF_MEMORY:
        return " DUE TO MEMORY LIMIT";
    case STOP_NONE:
    case STOP_CANCEL:
        break;
    }
    return "";
}

char *remark_banner(const assignment_t *assignment, stop_cause_t cause) {
    int64_t now_ms = clock_wall_ms();
    AUTO_FREE char *time = timestamp_format(now_ms, NULL, now_ms);
    const step_id_t *step = &assignment->step;
    AUTO_FREE char *number = step_number_text(step->number);
    AUTO_FREE char *subject = step->number == STEP_BATCH ? text_format("JOB %" PRId64, step->job_id)
                                                         : text_format("STEP %" PRId64 ".%s", step->job_id, number);
    return text_format("*** %s ON %s CANCELLED AT %s%s ***", subject, assignment->node, time, due_to(cause));
}
