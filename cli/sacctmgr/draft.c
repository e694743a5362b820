#include "cli/sacctmgr/draft.h"

#include <ctype.h>
#include <unistd.h>

enum { MOST_TRIES = 1000 }; // each that fails has lost to another's change, which has got through

static void add_line(char **text, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
static void add_line(char **text, const char *format, va_list arguments) {
    AUTO_FREE char *line = text_format_list(format, arguments);
    AUTO_FREE char *printable = text_printable(line);
    text_append(text, "%s\n", printable);
}

void draft_say(draft_t *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(&draft->report, format, arguments);
    va_end(arguments);
}

bool draft_reject(draft_t *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(&draft->error, format, arguments);
    va_end(arguments);
    return false;
}

void draft_list(draft_t *draft, const char *heading, const char *format, ...) {
    if (!text_equal(draft->heading, heading)) {
        draft->heading = heading;
        draft_say(draft, "%s", heading);
    }
    va_list arguments;
    va_start(arguments, format);
    add_line(&draft->report, format, arguments);
    va_end(arguments);
}

bool draft_apply(draft_t *draft, const clauses_t *clauses, subject_t subject) {
    AUTO_FREE char *error = NULL;
    return clauses_apply(clauses, subject, &error) || draft_reject(draft, " %s", error);
}

bool draft_give_up(draft_t *draft, const char *line) {
    text_set(&draft->report, NULL);
    draft_say(draft, "%s", line);
    draft->is_futile = true;
    return false;
}

static void draft_clear(draft_t *draft) {
    account_listing_clear(&draft->listing);
    book_clear(&draft->book);
    book_clear(&draft->forgiven);
    free(draft->report);
    free(draft->error);
}

static bool user_agrees(void) {
    fputs("Would you like to commit changes? (N/y): ", stdout);
    fflush(stdout);
    AUTO_FREE char *answer = NULL;
    size_t capacity = 0;
    if (getline(&answer, &capacity, stdin) < 0) {
        putchar('\n');
        return manager_reject(" Changes Discarded: there was no answer. With -i, nothing is asked.");
    }
    bool agrees = tolower((unsigned char)*answer) == 'y';
    fputs(agrees ? "" : " Changes Discarded\n", stdout);
    return agrees;
}

static void warn_if_idle(subject_t subject) {
    AUTO_FREE char *keys = subject_idle_keys(subject);
    if (keys) {
        AUTO_FREE char *title =
            subject.qos ? text_format("QOS %s", subject.qos->name) : association_title(subject.association);
        manager_reject(SACCTMGR ": warning: %s: Jitney keeps %s, to no effect", title, keys);
    }
}

static void warn_of_idle_keys(const book_t *put) {
    EACH(association, put->associations) {
        warn_if_idle((subject_t){.association = association});
    }
    EACH(qos, put->qos) {
        warn_if_idle((subject_t){.qos = qos});
    }
}

// Returns false with no problem if the user declines. `agreed` is the report that the user has said yes to.
static bool send_change(manager_t *manager, draft_t *draft, char **agreed, problem_t *problem) {
    AUTO_RECORD(account_change) change = {.edition = draft->listing.edition, .forgive = TAKE(draft->forgiven)};
    book_compare(&draft->listing.book, &draft->book, &change.put, &change.remove);
    if (!manager->immediate && !(*agreed && text_equal(*agreed, draft->report))) {
        change.test_only = true;
        if (!client_account_change(manager->client, &change, NULL, problem)) {
            return false;
        }
        fputs(text_or(draft->report, ""), stdout);
        if (!user_agrees()) {
            return false;
        }
        text_set(agreed, text_or(draft->report, ""));
        change.test_only = false;
    }
    if (!client_account_change(manager->client, &change, NULL, problem)) {
        return false;
    }
    fputs(manager->immediate && !manager->quiet ? text_or(draft->report, "") : "", stdout);
    warn_of_idle_keys(&change.put);
    return true;
}

static bool report_problem(const char *doing, const problem_t *problem) {
    manager_reject(" Problem %s: %s", doing, problem->message);
    if (problem->detail || (problem->hint && isatty(STDERR_FILENO))) {
        manager_reject("  %s", problem_cause(problem));
    }
    return false;
}

bool draft_commit(manager_t *manager, edit_t *edit, const void *context, const char *doing) {
    if (manager->read_only) {
        return manager_reject("Can't run this command in readonly mode.");
    }
    AUTO_FREE char *agreed = NULL;
    for (int tries = 1;; tries++) {
        AUTO(draft_clear) draft_t draft = {0};
        AUTO_RECORD(problem) problem = {0};
        if (!manager_fetch(manager, &draft.listing)) {
            return false;
        }
        draft.book = book_copy(&draft.listing.book);
        if (!edit(&draft, context)) {
            fputs(draft.is_futile ? draft.report : draft.error, draft.is_futile ? stdout : stderr);
            return false;
        }
        if (send_change(manager, &draft, &agreed, &problem)) {
            return true;
        }
        if (problem.code != PROBLEM_BOOK_CHANGED || tries == MOST_TRIES) {
            return problem_is_set(&problem) && report_problem(doing, &problem);
        }
    }
}
