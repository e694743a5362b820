// What must be true of a book.
#pragma once

#include "common/protocol/accounts.h"

// Names and numbers are within bounds, all that is named exists, and the accounts form one tree. The book is sorted.
bool book_is_sound(const book_t *book, char **error);

// Of an account, a user or a QOS.
bool book_name_check(const char *name, char **error);

// For a QOS's PreemptMode, in lower case.
bool preempt_mode_is_known(const char *mode);
