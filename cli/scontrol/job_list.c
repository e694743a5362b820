#include "cli/scontrol/job_list.h"

#include <string.h>

#define DIGITS "0123456789"
#define SEPARATORS ", "

// NULL if it does not look like one. The controller judges the indices.
static char *parse_id(const char *id) {
    size_t digits = strspn(id, DIGITS);
    if (digits && (!id[digits] || text_equal(id + digits, "_*"))) {
        return text_copy_part(id, digits);
    }
    const char *tasks = id + digits + 1;
    if (!digits || id[digits] != '_' || !*tasks || tasks[strspn(tasks, DIGITS "[]-,:")]) {
        return NULL;
    }
    bool needs_brackets = *tasks != '[' && tasks[strspn(tasks, DIGITS)];
    return needs_brackets ? text_format("%.*s_[%s]", (int)digits, id, tasks) : text_copy(id);
}

// A comma between brackets does not end it.
static size_t id_length(const char *list) {
    size_t length = strcspn(list, "[" SEPARATORS);
    if (list[length] == '[') {
        length += strcspn(list + length, "]");
        length += strcspn(list + length, SEPARATORS);
    }
    return length;
}

bool job_list_parse(const char *list, char ***ids) {
    for (list += strspn(list, SEPARATORS); *list; list += strspn(list, SEPARATORS)) {
        AUTO_FREE char *typed = text_copy_part(list, id_length(list));
        char *id = parse_id(typed);
        if (!id) {
            return false;
        }
        arrput(*ids, id);
        list += strlen(typed);
    }
    return arrlen(*ids) > 0;
}

static bool reject_job(const session_t *session, const char *job, const problem_t *problem) {
    AUTO_FREE char *printable = text_printable(job);
    AUTO_FREE char *line = text_format("%s for job %s", problem->message, printable);
    return reject_problem(session, "", &(problem_t){.message = line, .detail = problem->detail, .hint = problem->hint});
}

static void print_refusal(const session_t *session, const job_refusal_t *refusal) {
    if (!strchr(text_or(refusal->job, ""), '_')) {
        reject_job(session, refusal->job, &refusal->problem);
        return;
    }
    AUTO_TEXTS char **pieces = text_split(refusal->job, "[]");
    AUTO_FREE char *tasks = texts_join(pieces, "");
    AUTO_FREE char *lead = text_format("%s: ", tasks);
    reject_problem(session, lead, &refusal->problem);
}

bool job_list_reject_malformed(const session_t *session, const char *list) {
    AUTO_RECORD(problem) problem = {0};
    problem_set(&problem, PROBLEM_INVALID_JOB, NULL, NULL);
    return reject_job(session, list, &problem);
}

bool job_list_act(session_t *session, const verb_t *verb, const void *request, const char *list,
                  job_outcome_t *outcome) {
    AUTO_RECORD(problem) problem = {0};
    if (!client_call(session->client, verb, request, outcome, &problem)) {
        return reject_job(session, list, &problem);
    }
    EACH(refusal, outcome->refusals) {
        print_refusal(session, refusal);
    }
    return arrlen(outcome->refusals) == 0;
}
