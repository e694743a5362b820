// Reading the history. A search has a read-only connection to itself, and sees the database as it was when its first
// page was read, so it neither waits for a commit nor holds one up.
#pragma once

#include "controller/requests/sieve.h"
#include "controller/store/store.h"

typedef struct search search_t;

// These two are for the thread that opened the store. `sieve` must outlive the search; `fields` is a query's.
search_t *search_new(store_t *store, const sieve_t *sieve, char *const *fields);
void search_destroy(search_t **pointer);

// Appends the next rows, which may be none, to a growing array: a bounded piece of work, for any one thread at a time.
// They lack what only the queue knows.
bool search_read_page(search_t *search, history_row_t **rows, char **error);
bool search_is_over(const search_t *search);
