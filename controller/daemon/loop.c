#include "controller/daemon/loop.h"

#include <signal.h>

#include "common/bus/service.h"
#include "common/host/clock.h"
#include "common/host/log.h"
#include "controller/daemon/archive.h"
#include "controller/daemon/desk.h"
#include "controller/daemon/journal.h"
#include "controller/daemon/mail_keeper.h"
#include "controller/requests/referral.h"
#include "controller/state/privacy.h"

enum { TICK_MS = 1000, TICKS_BETWEEN_SWEEPS = 10 };

typedef struct {
    uv_loop_t uv;
    uv_idle_t flush; // active while the open batch should be looked at
    uv_timer_t tick;
    uv_timer_t alarm;
    uv_signal_t signals[2];
    service_t *bus;
    int64_t ticks;

    core_t *core;
    journal_t journal;
    desk_t desk;
    archive_t archive;
    mail_keeper_t mail;
    int64_t last_published;

    // The committing thread has these while `committing` is set.
    uv_work_t work;
    batch_t closed;
    char *commit_error;
    bool committing;

    bool resting; // after a failed commit, until the next tick, so that a full disk is not tried without pause
    bool stopping;
    char *fatal_error;
} loop_t;

// Builds everything from the store: at start, and after a failed commit. Takes what `conf` holds.
static bool recover(loop_t *loop, conf_t *conf, char **error) {
    AUTO_RECORD(recovery) recovery = {0};
    if (!store_recover(loop->journal.store, &recovery, error)) {
        return false;
    }
    core_destroy(&loop->core);
    journal_start(&loop->journal, &recovery);
    loop->last_published = loop->journal.last_sequence;
    desk_start(&loop->desk, recovery.answers);
    log_info("%td jobs are in the queue", arrlen(recovery.snapshot.jobs));
    loop->core = core_new(journal_world(&loop->journal), &recovery.snapshot, conf, clock_wall_ms());
    return true;
}

static void send_batch(loop_t *loop, batch_t *batch) {
    EACH(letter, batch->letters) {
        letter_finish(letter, loop->journal.store);
        envelope_t *envelope = &letter->message.envelope;
        if (envelope->kind == MESSAGE_EVENT) {
            event_withhold_if_due(loop->core->cluster, &envelope->event, letter->message.body.size);
            loop->last_published = MAX(loop->last_published, envelope->event.sequence);
        }
        service_send(loop->bus, envelope, envelope->event.withheld ? EMPTY_BODY : letter->message.body);
        bytes_free(&letter->message.body);
    }
    batch_clear(batch);
}

static void retract_replies(loop_t *loop, const batch_t *failed, batch_t *retractions) {
    EACH(letter, failed->letters) {
        if (letter->message.envelope.kind == MESSAGE_REPLY) {
            desk_retract(&loop->desk, retractions, &letter->message.envelope, loop->commit_error, clock_wall_ms());
        }
    }
}

// The open batch was built on the failed one, and goes with it. Agents find their sessions unknown, and register again.
static void start_over(loop_t *loop) {
    log_error("cannot store changes, so they are dropped: %s", loop->commit_error);
    AUTO(batch_clear) batch_t later = TAKE(loop->journal.batch);
    AUTO_RECORD(conf) conf = conf_copy(&loop->core->cluster->conf);
    if (!recover(loop, &conf, &loop->fatal_error)) {
        uv_stop(&loop->uv);
        return;
    }
    batch_t retractions = {0};
    retract_replies(loop, &loop->closed, &retractions);
    retract_replies(loop, &later, &retractions);
    send_batch(loop, &retractions);
    loop->resting = true;
    loop->core->cluster->store_trouble = text_copy(loop->commit_error);
}

static void note_store_is_well(loop_t *loop) {
    if (loop->core->cluster->store_trouble) {
        log_info("changes can be stored again");
        text_set(&loop->core->cluster->store_trouble, NULL);
    }
}

static void on_flush(uv_idle_t *flush);

static void commit(uv_work_t *work) {
    loop_t *loop = work->data;
    store_commit(loop->journal.store, &loop->closed.changes, &loop->commit_error);
}

static void after_commit(uv_work_t *work, int status) {
    loop_t *loop = work->data;
    loop->committing = false;
    if (loop->commit_error) {
        start_over(loop);
        batch_clear(&loop->closed);
        text_set(&loop->commit_error, NULL);
    } else {
        send_batch(loop, &loop->closed);
        note_store_is_well(loop);
    }
    uv_idle_start(&loop->flush, on_flush);
}

static void on_alarm(uv_timer_t *alarm) {
    loop_t *loop = alarm->data;
    core_wake(loop->core, clock_wall_ms());
    uv_idle_start(&loop->flush, on_flush);
}

static void review_waiting(loop_t *loop, bool looks_at_clock) {
    journal_t *journal = &loop->journal;
    desk_review_waiting(&loop->desk, loop->core, &journal->batch, &journal->changed, looks_at_clock, clock_wall_ms());
}

// Runs once the messages of a turn have been handled. Even a reply that only reads waits for the commit before it,
// since it may show what that holds.
static void on_flush(uv_idle_t *flush) {
    loop_t *loop = flush->data;
    batch_t *open = &loop->journal.batch;
    uv_idle_stop(flush);
    review_waiting(loop, false);
    int64_t alarm_ms = core_next_alarm_ms(loop->core);
    if (alarm_ms && !loop->stopping) {
        uv_timer_start(&loop->alarm, on_alarm, MAX(alarm_ms - clock_wall_ms(), 1), 0);
    }
    if (loop->committing || loop->fatal_error) {
        return;
    }
    mail_keeper_tend(&loop->mail, &loop->core->cluster->conf.settings, loop->last_published);
    if (open->changes.list && !loop->resting) {
        loop->closed = TAKE(*open);
        loop->committing = true;
        uv_queue_work(&loop->uv, &loop->work, commit, after_commit);
        return;
    }
    if (!open->changes.list) {
        send_batch(loop, open);
    }
    if (loop->stopping) {
        uv_stop(&loop->uv);
    }
}

static void on_tick(uv_timer_t *tick) {
    loop_t *loop = tick->data;
    loop->resting = false;
    bool is_idle = !loop->committing && !loop->journal.batch.changes.list;
    if (loop->core->cluster->store_trouble && is_idle && store_can_write(loop->journal.store)) {
        note_store_is_well(loop);
    }
    core_tick(loop->core, clock_wall_ms());
    review_waiting(loop, true);
    if (++loop->ticks % (HEARTBEAT_INTERVAL_MS / TICK_MS) == 0) {
        journal_add_heartbeat(&loop->journal);
    }
    if (loop->ticks % TICKS_BETWEEN_SWEEPS == 0) {
        desk_forget_expired(&loop->desk, &loop->journal.batch, clock_wall_ms());
        journal_purge_jobs(&loop->journal, &loop->core->cluster->conf.settings);
    }
    archive_forget_expired(&loop->archive, clock_wall_ms());
    journal_drop_old_events(&loop->journal, &loop->core->cluster->conf.settings);
    uv_idle_start(&loop->flush, on_flush);
}

static void on_message(void *context, message_t *message) {
    loop_t *loop = context;
    const envelope_t *envelope = &message->envelope;
    AUTO_FREE char *error = NULL;
    if (loop->stopping) {
        return; // its sender will send it again, to the next controller
    }
    if (envelope->kind != MESSAGE_REPLY && verb_is_referred(envelope->verb)) {
        AUTO(message_clear) message_t onward = referral_relay(loop->core->cluster, message);
        service_send(loop->bus, &onward.envelope, onward.body);
    } else if (envelope->kind == MESSAGE_REQUEST && text_equal(envelope->verb, verb_history_list.name)) {
        archive_take_request(&loop->archive, message, clock_wall_ms());
    } else if (envelope->kind == MESSAGE_REQUEST) {
        desk_take_request(&loop->desk, loop->core, &loop->journal.batch, message, clock_wall_ms());
    } else if (envelope->kind == MESSAGE_NOTICE &&
               !core_notice(loop->core, clock_wall_ms(), &envelope->sender, envelope->verb, message->body, &error)) {
        log_warning("dropped a notice from %s: %s", text_or(envelope->sender.node, "the broker"), error);
    }
    uv_idle_start(&loop->flush, on_flush);
}

// Subscribers learn at once what they missed while the broker was away.
static void on_connected(void *context) {
    loop_t *loop = context;
    log_info("connected to the broker");
    journal_add_heartbeat(&loop->journal);
    uv_idle_start(&loop->flush, on_flush);
}

static void on_archive_replied(uv_loop_t *uv) {
    loop_t *loop = uv->data;
    uv_idle_start(&loop->flush, on_flush);
}

static void on_signal(uv_signal_t *signal, int number) {
    loop_t *loop = signal->data;
    log_info("stopping");
    loop->stopping = true;
    uv_timer_stop(&loop->tick);
    uv_timer_stop(&loop->alarm);
    uv_idle_start(&loop->flush, on_flush);
}

static void start_handles(loop_t *loop) {
    static const int stop_signals[COUNT_OF(loop->signals)] = {SIGTERM, SIGINT};
    uv_idle_init(&loop->uv, &loop->flush);
    uv_timer_init(&loop->uv, &loop->tick);
    uv_timer_init(&loop->uv, &loop->alarm);
    loop->archive =
        (archive_t){&loop->uv, loop->journal.store, &loop->core, &loop->journal.batch, .replied = on_archive_replied};
    loop->uv.data = loop->flush.data = loop->tick.data = loop->alarm.data = loop->work.data = loop;
    uv_idle_start(&loop->flush, on_flush);
    uv_timer_start(&loop->tick, on_tick, TICK_MS, TICK_MS);
    for (size_t index = 0; index < COUNT_OF(stop_signals); index++) {
        uv_signal_init(&loop->uv, &loop->signals[index]);
        loop->signals[index].data = loop;
        uv_signal_start(&loop->signals[index], on_signal, stop_signals[index]);
    }
}

static void close_handle(uv_handle_t *handle, void *unused) {
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

static void loop_clear(loop_t *loop) {
    archive_close(&loop->archive);
    service_destroy(&loop->bus);
    mail_keeper_clear(&loop->mail);
    uv_walk(&loop->uv, close_handle, NULL);
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    uv_loop_close(&loop->uv);
    core_destroy(&loop->core);
    desk_clear(&loop->desk);
    journal_clear(&loop->journal);
    store_close(&loop->journal.store);
}

bool loop_run(const char *dir, const char *conf_path, char **error) {
    AUTO(loop_clear) loop_t loop = {.journal.conf_path = conf_path};
    uv_loop_init(&loop.uv);
    loop.mail = (mail_keeper_t){.loop = &loop.uv, .dir = dir};
    AUTO_RECORD(conf) conf = {0};
    if (!journal_read_conf(&loop.journal, &conf, error)) {
        return false;
    }
    loop.journal.store = store_open(dir, error);
    if (!loop.journal.store || !recover(&loop, &conf, error)) {
        return false;
    }
    service_handlers_t handlers = {.connected = on_connected, .received = on_message, .context = &loop};
    loop.bus = service_new(&loop.uv, dir, &(hello_t){.role = ROLE_CONTROLLER}, handlers, error);
    if (!loop.bus) {
        return false;
    }
    start_handles(&loop);
    uv_run(&loop.uv, UV_RUN_DEFAULT);
    *error = loop.fatal_error;
    return !*error;
}
