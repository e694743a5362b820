#include "controller/daemon/clerk.h"

#include "common/host/clock.h"
#include "common/host/log.h"
#include "controller/requests/referral.h"
#include "controller/state/privacy.h"

enum { TICKS_BETWEEN_SWEEPS = 10 };

// Builds everything from the store: at start, and after a failed commit. Takes what `conf` holds.
static bool recover(clerk_t *clerk, conf_t *conf, char **error) {
    AUTO_RECORD(recovery) recovery = {0};
    if (!store_recover(clerk->journal.store, &recovery, error)) {
        return false;
    }
    core_destroy(&clerk->core);
    journal_start(&clerk->journal, &recovery);
    clerk->last_published = clerk->journal.last_sequence;
    desk_start(&clerk->desk, recovery.answers);
    log_info("%td jobs are in the queue", arrlen(recovery.snapshot.jobs));
    clerk->core = core_new(journal_world(&clerk->journal), &recovery.snapshot, conf, clock_wall_ms());
    core_wake(clerk->core, clock_wall_ms());
    return true;
}

bool clerk_open(clerk_t *clerk, const char *dir, char **error) {
    AUTO_RECORD(conf) conf = {0};
    if (!journal_read_conf(&clerk->journal, &conf, error)) {
        return false;
    }
    clerk->journal.committing = &clerk->closed.changes;
    clerk->journal.store = store_open(dir, error);
    return clerk->journal.store && recover(clerk, &conf, error);
}

void clerk_close(clerk_t *clerk) {
    core_destroy(&clerk->core);
    desk_clear(&clerk->desk);
    batch_clear(&clerk->closed);
    journal_clear(&clerk->journal);
    store_close(&clerk->journal.store);
}

void clerk_take(clerk_t *clerk, const message_t *message) {
    const envelope_t *envelope = &message->envelope;
    AUTO_FREE char *error = NULL;
    core_pause(clerk->core); // what a pass decides could not leave before the next flush anyway
    if (envelope->kind != MESSAGE_REPLY && verb_is_referred(envelope->verb)) {
        AUTO(message_clear) message_t onward = referral_relay(clerk->core->cluster, message);
        clerk->send(clerk->context, &onward.envelope, onward.body);
    } else if (envelope->kind == MESSAGE_REQUEST) {
        desk_take_request(&clerk->desk, clerk->core, &clerk->journal.batch, message, clock_wall_ms());
    } else if (envelope->kind == MESSAGE_NOTICE &&
               !core_notice(clerk->core, clock_wall_ms(), &envelope->sender, envelope->verb, message->body, &error)) {
        log_warning("dropped a notice from %s: %s", text_or(envelope->sender.node, "the broker"), error);
    }
}

bool clerk_continue(clerk_t *clerk) {
    return desk_continue(&clerk->desk, clerk->core, &clerk->journal.batch, clock_wall_ms());
}

static void review_waiting(clerk_t *clerk, bool looks_at_clock) {
    journal_t *journal = &clerk->journal;
    desk_review_waiting(&clerk->desk, clerk->core, &journal->batch, &journal->changed, looks_at_clock, clock_wall_ms());
}

// Agents that are in a pause have not yet found out that their sessions went with the failed commit.
static void note_store_is_well(clerk_t *clerk) {
    cluster_t *cluster = clerk->core->cluster;
    if (!cluster->store_trouble) {
        return;
    }
    log_info("changes can be stored again");
    text_set(&cluster->store_trouble, NULL);
    EACH(node, cluster->nodes.all) {
        if (!(*node)->session) {
            envelope_t notice = {
                .kind = MESSAGE_NOTICE, .verb = VERB_CONTROLLER_ATTACHED, .node = (*node)->record.spec.name};
            clerk->send(clerk->context, &notice, EMPTY_BODY);
        }
    }
}

void clerk_tick(clerk_t *clerk) {
    journal_t *journal = &clerk->journal;
    const cluster_t *cluster = clerk->core->cluster;
    clerk->resting = false;
    bool is_idle = !clerk->committing && !journal->batch.changes.list;
    if (cluster->store_trouble && is_idle && store_can_write(journal->store)) {
        note_store_is_well(clerk);
    }
    core_tick(clerk->core, clock_wall_ms());
    review_waiting(clerk, true);
    if (++clerk->ticks % (HEARTBEAT_INTERVAL_MS / CLERK_TICK_MS) == 0) {
        journal_add_heartbeat(journal);
    }
    if (clerk->ticks % TICKS_BETWEEN_SWEEPS == 0) {
        desk_forget_expired(&clerk->desk, clock_wall_ms());
        journal_purge_jobs(journal, &cluster->conf.settings);
    }
    journal_drop_old_events(journal, &cluster->conf.settings);
}

static void send_batch(clerk_t *clerk, batch_t *batch) {
    EACH(letter, batch->letters) {
        letter_finish(letter, clerk->journal.store);
        envelope_t *envelope = &letter->message.envelope;
        if (envelope->kind == MESSAGE_EVENT) {
            event_withhold_if_due(clerk->core->cluster, &envelope->event, letter->message.body.size);
            clerk->last_published = MAX(clerk->last_published, envelope->event.sequence);
        }
        clerk->send(clerk->context, envelope, envelope->event.withheld ? EMPTY_BODY : letter->message.body);
        bytes_free(&letter->message.body);
    }
    batch_clear(batch);
}

// Even a reply that only reads waits for the commit before it, since it may show what that holds.
bool clerk_flush(clerk_t *clerk) {
    batch_t *open = &clerk->journal.batch;
    if (clerk->committing) {
        return false;
    }
    core_resume(clerk->core);
    review_waiting(clerk, false);
    if (!open->changes.list) {
        send_batch(clerk, open);
    } else if (!clerk->resting) {
        clerk->closed = TAKE(*open);
        clerk->committing = true;
    }
    return clerk->committing;
}

bool clerk_write(clerk_t *clerk, char **error) {
    return store_commit(clerk->journal.store, &clerk->closed.changes, error);
}

static void retract_replies(clerk_t *clerk, const batch_t *failed, const char *cause, batch_t *retractions) {
    EACH(letter, failed->letters) {
        if (letter->message.envelope.kind == MESSAGE_REPLY) {
            desk_retract(&clerk->desk, retractions, &letter->message.envelope, cause, clock_wall_ms());
        }
    }
}

// The open batch was built on the failed one, and goes with it. Agents find their sessions unknown, and register again.
static bool start_over(clerk_t *clerk, const char *cause, char **error) {
    log_error("cannot store changes, so they are dropped: %s", cause);
    AUTO(batch_clear) batch_t failed = TAKE(clerk->closed);
    AUTO(batch_clear) batch_t later = TAKE(clerk->journal.batch);
    AUTO_RECORD(conf) conf = conf_copy(&clerk->core->cluster->conf);
    if (!recover(clerk, &conf, error)) {
        return false;
    }
    batch_t retractions = {0};
    retract_replies(clerk, &failed, cause, &retractions);
    retract_replies(clerk, &later, cause, &retractions);
    send_batch(clerk, &retractions);
    clerk->resting = true;
    clerk->core->cluster->store_trouble = text_copy(cause);
    return true;
}

bool clerk_commit_ended(clerk_t *clerk, const char *write_error, char **error) {
    clerk->committing = false;
    if (write_error) {
        return start_over(clerk, write_error, error);
    }
    store_begin_reading(clerk->journal.store);
    send_batch(clerk, &clerk->closed);
    store_end_reading(clerk->journal.store);
    note_store_is_well(clerk);
    return true;
}
