// Reading the history a page at a time, so that its length costs no memory.
#pragma once

#include "cli/history/entry.h"
#include "common/bus/client.h"

// Gets each job with all of its steps. It must not wait, for the controller keeps a listing open only briefly.
typedef void entry_handler_t(void *context, const entry_t *job);

// The entries have `outlook`, with the listing's cluster and time. A failure is complained of as `program`.
bool history_fetch(client_t *client, const char *program, const history_query_t *query, outlook_t outlook,
                   entry_handler_t *handle, void *context);

// For a few jobs, about which more is to be asked: all of them at once, each in one row.
bool history_fetch_whole(client_t *client, const char *program, const history_query_t *query,
                         history_listing_t *listing);
