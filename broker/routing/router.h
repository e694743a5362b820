// Where each message goes. This is pure: frames and the time come in, and messages go out through `wires_t`.
// All that it remembers, peers tell it again after a restart.
#pragma once

#include "common/host/host_conf.h"
#include "common/keys/keyring.h"
#include "common/protocol/envelope.h"

typedef struct router router_t;

typedef enum {
    SIDE_LOCAL,  // processes on this host
    SIDE_REMOTE, // on the head: members, monitors and hosts that are joining
    SIDE_HEAD,   // on a member: the head
} side_t;

typedef struct {
    side_t side;
    const char *connection; // tells the side's peers apart. It is no proof of who they are
} peer_t;

typedef enum { DELIVERY_QUEUED, DELIVERY_NO_PEER, DELIVERY_BACKED_UP } delivery_t;

typedef struct {
    // Queues a message, unless `most_backlog_bytes` already wait for that peer.
    delivery_t (*send)(void *context, peer_t peer, const envelope_t *envelope, bytes_t body, size_t most_backlog_bytes);
    void (*publish)(void *context, const event_header_t *header, bytes_t body);
    // Applies keyring_redeem to the stored keyring.
    bool (*redeem)(void *context, const char *token_public_key, const join_request_t *request, char **error);
    // As process_lives.
    bool (*process_lives)(pid_t id, int64_t start_ticks);
    void *context;
} wires_t;

typedef struct {
    int64_t steady_ms;
    int64_t wall_ms;
} instant_t;

// `host` must outlive the router.
router_t *router_new(const host_conf_t *host, int64_t owner_uid, wires_t wires);
void router_destroy(router_t **router);

// A process on this host, by the kernel's word.
typedef struct {
    int64_t uid;
    int64_t gid;
    int64_t pid;
} local_peer_t;

// Each takes the frames of one message, as a growing array, whatever they hold.
void router_take_local(router_t *router, const char *connection, local_peer_t peer, const bytes_t *frames,
                       instant_t now);
void router_take_remote(router_t *router, const char *connection, const char *public_key, const bytes_t *frames,
                        instant_t now);
void router_take_from_head(router_t *router, const bytes_t *frames, instant_t now);

// On the head: from now on only these keys count. The keyring must last until the next call.
void router_set_keyring(router_t *router, const keyring_t *keyring);

// The cluster's MessageTimeout, which beats carry from the head to members. It is 0 until it is known.
void router_set_message_timeout(router_t *router, int64_t timeout_s);
int64_t router_message_timeout_s(const router_t *router);

// On a member: until the head is heard again, requests are answered with this problem.
void router_lose_head(router_t *router, const problem_t *trouble);
// Empty while the link works.
const problem_t *router_head_trouble(const router_t *router);
// To be called every LINK_BEAT_INTERVAL_MS. Says whether the pause between beats, which the head has granted, goes on.
bool router_count_pause(router_t *router);
