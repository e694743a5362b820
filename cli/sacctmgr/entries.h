// New and departing entries of a book, with all that follows from them.
#pragma once

#include "common/accounts/book.h"

association_t new_account(const char *name, const char *parent);
// Fills in the description and the organization, if they were not given.
void account_complete(association_t *account);

// Adds the user too, if the book lacks that, with this account as the default. The result moves with the next change.
association_t *book_add_member(book_t *book, const char *account, const char *user, const char *partition);

// After these associations have been removed: drops the users who have none left, and what they coordinated of the
// accounts that are gone. Returns the names of those whose default account had to change, as a list of texts.
char **book_tidy_users(book_t *book, const book_t *removed);

// Takes the QOS out of every list.
void book_forget_qos(book_t *book, const char *name);
