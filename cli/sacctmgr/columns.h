// The fields that sacctmgr shows. Any can be asked of any entity; one that does not apply is empty.
#pragma once

#include "cli/table/column.h"
#include "common/accounts/book.h"

typedef struct {
    const account_listing_t *listing;
    const association_t *association;
    const association_t *account; // for the description and the organization
    const account_user_t *user;
    const qos_t *qos;
    const char *tres;
    int64_t indent;
    bool exact; // for a dump: minutes and megabytes as plain numbers
} book_row_t;

extern const column_set_t book_columns;

// What the column of that name, which must exist, shows.
char *book_row_text(const book_row_t *row, const char *name);
