// How sacctmgr changes things: it edits a copy of the book, and sends the controller the difference.
#pragma once

#include "cli/sacctmgr/clauses.h"
#include "cli/sacctmgr/options.h"

typedef struct {
    account_listing_t listing; // as it was read
    book_t book;
    book_t forgiven;
    char *report; // what is being done, for standard output
    const char *heading;
    char *error;    // for standard error, as it is
    bool is_futile; // the report says why nothing is done
} draft_t;

// Returns false if the change is not to be made, having set `error` or `is_futile`.
typedef bool edit_t(draft_t *draft, const void *context);

// Makes the edit, and again if somebody else's comes between; asks first unless --immediate was given. `doing`
// completes "Problem ...".
bool draft_commit(manager_t *manager, edit_t *edit, const void *context, const char *doing);

// Adds a line to the report.
void draft_say(draft_t *draft, const char *format, ...) PRINTF_LIKE(2);
// The same, under a heading, which is added first unless it was the last.
void draft_list(draft_t *draft, const char *heading, const char *format, ...) PRINTF_LIKE(3);

// Sets the clauses' values, or the error.
bool draft_apply(draft_t *draft, const clauses_t *clauses, subject_t subject);

// Each of these returns false. The first makes a line the whole report; the second adds one to the error.
bool draft_give_up(draft_t *draft, const char *line);
bool draft_reject(draft_t *draft, const char *format, ...) PRINTF_LIKE(2);
