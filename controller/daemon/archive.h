// Where history.list is answered. Each page is read from the store on another thread, and then passes through the core,
// which knows who may see what.
#pragma once

#include <uv.h>

#include "controller/daemon/batch.h"
#include "controller/requests/core.h"

enum { MOST_PAGES_AT_ONCE = 2 }; // of libuv's four threads, so that a commit always finds one

// With the first five set and the rest zeroed, it is ready.
typedef struct {
    uv_loop_t *uv;
    store_t *store;
    core_t *const *core;
    batch_t *batch;               // the open one, to which replies are added
    void (*replied)(uv_loop_t *); // called after a reply has been added of the archive's own accord

    struct reading **readings; // in the order in which their next pages were asked for
    struct reading *working[MOST_PAGES_AT_ONCE];
} archive_t;

void archive_take_request(archive_t *archive, const message_t *request, int64_t now_ms);

// Drops the listings whose next page nobody has asked for in a while.
void archive_forget_expired(archive_t *archive, int64_t now_ms);

// Drops every listing. The loop must run on until its threads have finished, before the store is closed.
void archive_close(archive_t *archive);
