#include "cli/scontrol/session.h"

#include <stdio.h>

#include "common/command/complain.h"

void session_clear(session_t *session) {
    client_destroy(&session->client);
    free(session->clusters);
}

bool reject(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *line = text_format_list(format, arguments);
    va_end(arguments);
    AUTO_FREE char *printable = text_printable(line);
    fflush(stdout);
    fprintf(stderr, "%s\n", printable);
    return false;
}

bool reject_unsupported(const char *what) {
    return reject(ERROR_LEAD "%s is not supported by Jitney", what);
}

bool reject_problem(const session_t *session, const char *lead, const problem_t *problem) {
    if (!session->quiet) {
        fflush(stdout);
        complain_of_problem(SCONTROL, lead, problem);
    }
    return false;
}

bool report_missing(const session_t *session, const char *kind, const char *name) {
    if (!session->quiet) {
        AUTO_FREE char *printable = text_printable(name);
        printf("%s %s not found\n", kind, printable);
    }
    return false;
}

bool report_none(const session_t *session, const char *kinds) {
    if (!session->quiet) {
        printf("No %s in the system\n", kinds);
    }
    return true;
}
