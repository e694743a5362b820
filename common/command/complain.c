#include "common/command/complain.h"

#include <stdio.h>
#include <unistd.h>

void complain(const char *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = text_format_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: error: %s\n", program, message);
}

void complain_of_problem(const char *program, const char *lead, const problem_t *problem) {
    if (!text_is_empty(problem->detail)) {
        complain(program, "%s", problem->detail);
    }
    fprintf(stderr, "%s%s\n", lead, problem->message);
    if (!text_is_empty(problem->hint) && isatty(STDERR_FILENO)) {
        fprintf(stderr, "%s: %s\n", program, problem->hint);
    }
}
