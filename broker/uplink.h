// A member's one link to the head. It beats, notices silence, and dials again for as long as it takes.
#pragma once

#include <uv.h>

#include "broker/routing/router.h"
#include "common/keys/credential.h"

typedef struct uplink uplink_t;

// `head` is HOST:PORT. The other arguments must outlive the link.
uplink_t *uplink_new(uv_loop_t *loop, const char *dir, const char *head, const credential_t *own, router_t *router,
                     char **error);
void uplink_destroy(uplink_t **uplink);

delivery_t uplink_send(uplink_t *uplink, const envelope_t *envelope, bytes_t body, size_t most_backlog_bytes);

// A subscriber fills in by replay what passes before the head has learnt of it.
void uplink_want_events(uplink_t *uplink, bool wanted);
