// Commit, then tell. The clerk gives the core its inputs, gathers their effects in batches, and lets a batch's messages
// go only once its changes are stored. It has no socket, timer or thread: the daemon's loop and the simulation supply
// those.
#pragma once

#include "controller/daemon/desk.h"
#include "controller/daemon/journal.h"

enum { CLERK_TICK_MS = 1000 };

// With `send`, `context` and the journal's `conf_path` and `owner_uid` set and the rest zeroed, it can be opened.
typedef struct {
    void (*send)(void *context, const envelope_t *envelope, bytes_t body);
    void *context;

    core_t *core;
    journal_t journal;
    desk_t desk;
    int64_t ticks;
    int64_t last_published;

    batch_t closed; // clerk_write has it while `committing` is set
    bool committing;
    bool resting; // after a failed commit, until the next tick, so that a full disk is not tried without pause
} clerk_t;

// It must be closed even if this fails.
bool clerk_open(clerk_t *clerk, const char *dir, char **error);
void clerk_close(clerk_t *clerk);

// A request, or a notice.
void clerk_take(clerk_t *clerk, const message_t *message);
// Does a little of what is too long for one turn, and says whether there was any. A flush must follow.
bool clerk_continue(clerk_t *clerk);
// To be called every CLERK_TICK_MS.
void clerk_tick(clerk_t *clerk);

// To be called after any inputs. It sends what need not wait. If it returns true it has closed a batch: call the next
// two.
bool clerk_flush(clerk_t *clerk);
// This one may run on another thread, beside all the others.
bool clerk_write(clerk_t *clerk, char **error);
// `write_error` is NULL if the batch was stored. Fails if, after a write that failed, the store cannot be read.
bool clerk_commit_ended(clerk_t *clerk, const char *write_error, char **error);
