#include "controller/daemon/loop.h"

#include <signal.h>
#include <unistd.h>

#include "common/bus/service.h"
#include "common/host/clock.h"
#include "common/host/log.h"
#include "controller/daemon/archive.h"
#include "controller/daemon/clerk.h"
#include "controller/daemon/mail_keeper.h"

typedef struct {
    uv_loop_t uv;
    uv_idle_t flush; // active while the open batch should be looked at
    uv_timer_t tick;
    uv_timer_t alarm;
    uv_signal_t signals[2];
    service_t *bus;

    clerk_t clerk;
    archive_t archive;
    mail_keeper_t mail;

    // The committing thread has these while the clerk is committing.
    uv_work_t work;
    char *write_error;

    bool has_worked; // on something long, in the last turn
    int64_t worked_until_us;
    bool has_woken; // the core, in the last slice

    bool stopping;
    char *fatal_error;
} loop_t;

static void send_to_broker(void *loop, const envelope_t *envelope, bytes_t body) {
    service_send(((loop_t *)loop)->bus, envelope, body);
}

static void on_flush(uv_idle_t *flush);

static void commit(uv_work_t *work) {
    loop_t *loop = work->data;
    clerk_write(&loop->clerk, &loop->write_error);
}

static void after_commit(uv_work_t *work, int status) {
    loop_t *loop = work->data;
    AUTO_FREE char *write_error = TAKE(loop->write_error);
    if (!clerk_commit_ended(&loop->clerk, write_error, &loop->fatal_error)) {
        uv_stop(&loop->uv);
    }
    uv_idle_start(&loop->flush, on_flush);
}

static void on_alarm(uv_timer_t *alarm) {
    loop_t *loop = alarm->data;
    uv_idle_start(&loop->flush, on_flush);
}

// Alarms and backfill take turns with long listings. False if there is neither.
static bool do_slice(loop_t *loop) {
    clerk_t *clerk = &loop->clerk;
    if (TAKE(loop->has_woken) && clerk_continue(clerk)) {
        return true;
    }
    int64_t alarm_ms = core_next_alarm_ms(clerk->core);
    loop->has_woken = alarm_ms && alarm_ms <= clock_wall_ms();
    if (loop->has_woken) {
        core_wake(clerk->core, clock_wall_ms());
    }
    return loop->has_woken || clerk_continue(clerk);
}

// A request that comes meanwhile waits for one slice. But however many requests there are, long work gets its
// share of the time.
static bool do_long_work(loop_t *loop) {
    enum { TIME_FOR_EACH_OF_ITS = 10 };
    int64_t start_us = clock_steady_us();
    int64_t end_us = start_us + (loop->has_worked ? (start_us - loop->worked_until_us) / TIME_FOR_EACH_OF_ITS : 0);
    loop->has_worked = do_slice(loop);
    while (loop->has_worked && clock_steady_us() < end_us && do_slice(loop)) {
    }
    loop->worked_until_us = clock_steady_us();
    return loop->has_worked;
}

// Runs once the messages of a turn have been handled.
static void on_flush(uv_idle_t *flush) {
    loop_t *loop = flush->data;
    clerk_t *clerk = &loop->clerk;
    uv_idle_stop(flush);
    if (loop->fatal_error) {
        return;
    }
    if (!clerk->committing) {
        mail_keeper_tend(&loop->mail, &clerk->core->cluster->conf.settings, clerk->last_published);
    }
    if (clerk_flush(clerk)) {
        uv_queue_work(&loop->uv, &loop->work, commit, after_commit);
    }
    if (!loop->stopping && do_long_work(loop)) {
        uv_idle_start(flush, on_flush);
    }
    int64_t alarm_ms = core_next_alarm_ms(clerk->core);
    if (alarm_ms && !loop->stopping) {
        uv_timer_start(&loop->alarm, on_alarm, MAX(alarm_ms - clock_wall_ms(), 1), 0);
    }
    if (loop->stopping && !clerk->committing) {
        uv_stop(&loop->uv);
    }
}

static void on_tick(uv_timer_t *tick) {
    loop_t *loop = tick->data;
    clerk_tick(&loop->clerk);
    archive_forget_expired(&loop->archive, clock_wall_ms());
    uv_idle_start(&loop->flush, on_flush);
}

static void on_message(void *context, message_t *message) {
    loop_t *loop = context;
    const envelope_t *envelope = &message->envelope;
    if (loop->stopping) {
        return; // its sender will send it again, to the next controller
    }
    if (envelope->kind == MESSAGE_REQUEST && text_equal(envelope->verb, verb_history_list.name)) {
        archive_take_request(&loop->archive, message, clock_wall_ms());
    } else {
        clerk_take(&loop->clerk, message);
    }
    uv_idle_start(&loop->flush, on_flush);
}

// Subscribers learn at once what they missed while the broker was away.
static void on_connected(void *context) {
    loop_t *loop = context;
    log_info("connected to the broker");
    journal_add_heartbeat(&loop->clerk.journal);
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
    clerk_t *clerk = &loop->clerk;
    uv_idle_init(&loop->uv, &loop->flush);
    uv_timer_init(&loop->uv, &loop->tick);
    uv_timer_init(&loop->uv, &loop->alarm);
    loop->archive = (archive_t){&loop->uv, clerk->journal.store, &clerk->core, &clerk->journal.batch,
                                .replied = on_archive_replied};
    loop->uv.data = loop->flush.data = loop->tick.data = loop->alarm.data = loop->work.data = loop;
    uv_idle_start(&loop->flush, on_flush);
    uv_timer_start(&loop->tick, on_tick, CLERK_TICK_MS, CLERK_TICK_MS);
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
    clerk_close(&loop->clerk);
}

bool loop_run(const char *dir, const char *conf_path, char **error) {
    AUTO(loop_clear) loop_t loop = {0};
    uv_loop_init(&loop.uv);
    loop.mail = (mail_keeper_t){.loop = &loop.uv, .dir = dir};
    loop.clerk = (clerk_t){send_to_broker, &loop, .journal = {.conf_path = conf_path, .owner_uid = geteuid()}};
    if (!clerk_open(&loop.clerk, dir, error)) {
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
