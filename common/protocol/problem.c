#include "common/protocol/problem.h"

#include <string.h>

#include "common/limits.h"

#define PROBLEM_MESSAGE(code, name, message) message,
static const char *const messages[] = {PROBLEM_CODES(PROBLEM_MESSAGE)};

bool problem_is_set(const problem_t *problem) {
    return !text_is_empty(problem->message);
}

void problem_set(problem_t *problem, problem_code_t code, char *detail, char *hint) {
    if (!detail && hint && strstr(hint, PAST_LIMIT)) {
        detail = TAKE(hint);
    }
    problem_clear(problem);
    problem->code = code;
    problem->message = text_copy(messages[code]);
    problem->detail = detail;
    problem->hint = hint;
}

const char *problem_cause(const problem_t *problem) {
    return text_or(problem->detail, text_or(problem->hint, problem->message));
}
