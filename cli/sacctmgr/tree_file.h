// The file of `sacctmgr dump` and `load`, in Slurm's form: a line for each entry, as in
//
//     Parent - 'physics'
//     User - 'ann':DefaultAccount='physics':Fairshare=3:GrpTRES=cpu=64,gres/gpu:a100=2
#pragma once

#include "common/accounts/book.h"

char *tree_file_write(const account_listing_t *listing);

// Adds the file's entries to the book, and gives those that it has already the file's values. `remarks`, a list of
// texts, gains a line for each thing that was passed over or made up. An error names the line.
bool tree_file_read(bytes_t content, book_t *book, char ***remarks, char **error);
