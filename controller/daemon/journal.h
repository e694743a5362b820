// The daemon's world_t: the core's effects become the writes and messages of the open batch, and its questions go to
// the store and the host.
#pragma once

#include "controller/daemon/batch.h"
#include "controller/daemon/users.h"
#include "controller/requests/call.h"

typedef struct {
    store_t *store;
    const char *conf_path;
    int64_t owner_uid;
    char *host;
    users_t users;
    batch_t batch;
    const changes_t *committing; // the writes of the batch before, until they are stored
    awaited_t *changed;          // the jobs and steps that have been saved since the loop last took these

    // The event stream, with the events of batches that are not yet committed
    char *stream;
    int64_t last_sequence;
    heartbeat_t marks;
} journal_t;

// Takes up the event stream from `recovery`, and empties the batch.
void journal_start(journal_t *journal, recovery_t *recovery);
void journal_clear(journal_t *journal);

world_t journal_world(journal_t *journal);
void journal_add_heartbeat(journal_t *journal);

// Has the open batch drop events that are past MaxEventAge or MaxEventCount, if there are any.
void journal_drop_old_events(journal_t *journal, const settings_t *settings);
// Deletes some of the jobs that PurgeJobAfter no longer keeps.
void journal_purge_jobs(journal_t *journal, const settings_t *settings);

// Reads the configuration of a journal_t, and logs its warnings.
bool journal_read_conf(void *journal, conf_t *conf, char **error);
