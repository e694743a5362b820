#include "controller/daemon/mail_keeper.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/host/cluster_dir.h"
#include "common/host/log.h"
#include "common/host/program.h"

enum { RESTART_INTERVAL_MS = 1000 };

static void on_closed(uv_handle_t *handle) {
    free(handle);
}

static void release(mail_keeper_t *keeper) {
    uv_close((uv_handle_t *)TAKE(keeper->mailer), on_closed);
}

static void on_mailer_exit(uv_process_t *mailer, int64_t exit_code, int exit_signal) {
    release(mailer->data);
}

static void start(mail_keeper_t *keeper, const settings_t *settings, int64_t last_published) {
    AUTO_FREE char *program = program_sibling(MAILER_PROGRAM);
    AUTO_FREE char *since = text_format("%" PRId64, last_published);
    const char *arguments[] = {program,
                               "--dir",
                               keeper->dir,
                               "--program",
                               settings->mail_program,
                               "--domain",
                               text_or(settings->mail_domain, ""),
                               "--cluster",
                               settings->node.cluster_name,
                               "--since",
                               since,
                               NULL};
    uv_stdio_container_t log = {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO};
    uv_stdio_container_t streams[] = {{.flags = UV_IGNORE}, log, log};
    uv_process_options_t options = {.file = program,
                                    .args = (char **)arguments,
                                    .exit_cb = on_mailer_exit,
                                    .stdio = streams,
                                    .stdio_count = COUNT_OF(streams)};
    keeper->mailer = NEW(uv_process_t);
    keeper->mailer->data = keeper;
    keeper->started_ms = uv_now(keeper->loop);
    int failure = uv_spawn(keeper->loop, keeper->mailer, &options);
    if (failure) {
        log_error("no mail is sent, as %s cannot be run: %s", program, uv_strerror(failure));
        release(keeper);
    }
}

// The saved place goes with MailProg, or setting that again would bring the mail of all the time between.
void mail_keeper_tend(mail_keeper_t *keeper, const settings_t *settings, int64_t last_published) {
    bool wanted = !text_is_empty(settings->mail_program);
    AUTO_FREE char *setup =
        text_format("%s\n%s", text_or(settings->mail_program, ""), text_or(settings->mail_domain, ""));
    bool changed = !text_equal(setup, keeper->setup);
    if (keeper->mailer) {
        if (changed) {
            uv_process_kill(keeper->mailer, SIGTERM);
        }
        return;
    }
    text_set(&keeper->setup, setup);
    if (wanted && (changed || uv_now(keeper->loop) - keeper->started_ms >= RESTART_INTERVAL_MS)) {
        start(keeper, settings, last_published);
    } else if (!wanted && changed) {
        AUTO_FREE char *place = text_format("%s/" MAILER_FILE, keeper->dir);
        unlink(place);
    }
}

void mail_keeper_clear(mail_keeper_t *keeper) {
    if (keeper->mailer) {
        uv_process_kill(keeper->mailer, SIGTERM);
        release(keeper);
    }
    text_set(&keeper->setup, NULL);
}
