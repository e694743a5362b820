// Who a sender is, and what it may send. Every such decision in the bus is made here.
#pragma once

#include "broker/routing/router.h"

// A process on this host, whose ids come from the kernel. `owner_uid` is the broker's.
sender_t trust_local_sender(int64_t owner_uid, local_peer_t peer);

// Whether `sender` may be the daemon that it says it is. `member_name` is this host's, or NULL on the head.
bool trust_hello(const sender_t *sender, const hello_t *hello, const char *member_name, problem_t *problem);

// The sender of a message that came to the head under a host's or a monitor's `key`, and whose envelope claims
// `claimed`. The result borrows its texts from the key.
bool trust_remote_sender(const known_key_t *key, message_kind_t kind, const sender_t *claimed, sender_t *sender,
                         problem_t *problem);

// Whether a sender in this role may send such a message.
bool trust_permits(const sender_t *sender, const envelope_t *envelope, problem_t *problem);
