// Keeps a jitney-mailer running while MailProg is set. That is a subscriber like any other: the controller tells it
// nothing but where to begin, and never waits for it.
#pragma once

#include <uv.h>

#include "common/protocol/settings.h"

// Zeroed but for the first two, it runs none.
typedef struct {
    uv_loop_t *loop;
    const char *dir;
    uv_process_t *mailer;
    char *setup; // the settings under which the last was started
    uint64_t started_ms;
} mail_keeper_t;

// Starts or stops the mailer if the settings call for that. One that has no saved place starts after `last_published`.
void mail_keeper_tend(mail_keeper_t *keeper, const settings_t *settings, int64_t last_published);
void mail_keeper_clear(mail_keeper_t *keeper);
