// The router's insides: who is connected, and the moves that messages from every side share.
#pragma once

#include "broker/routing/router.h"
#include "common/bus/allowance.h"
#include "common/protocol/link.h"

// The steps of a route. A member is named and its connection is not, since routes pass through other hosts' agents.
#define HOP_LOCAL "local:"
#define HOP_MONITOR "monitor:"
#define HOP_MEMBER "member:"
#define HOP_HEAD "head:"

typedef struct {
    char *key;
    char *value;
} text_entry_t;

typedef struct {
    char *key; // its name
    char *connection;
    char *public_key;
    int64_t heard_ms; // on the steady clock
    int64_t pause_s;  // the last that it was granted
} member_t;

typedef struct {
    char *key; // the public key
    const known_key_t *value;
} key_entry_t;

struct router {
    const host_conf_t *host;
    int64_t owner_uid;
    wires_t wires;
    int64_t message_timeout_s;
    text_entry_t *agent_connections; // by node
    text_entry_t *agent_nodes;       // by connection
    allowances_t allowances;

    // On the head
    char *controller; // its connection, or NULL
    member_t *members;
    text_entry_t *subscribed_members; // the names of those that want events
    key_entry_t *keys;

    // On a member
    problem_t head_trouble; // set while the link is down
    int64_t head_offset_ms; // from this host's steady clock to the head's wall clock; if wrong, too small
    int64_t pause_left_s;   // before the next beat
};

// A message being routed.
typedef struct {
    peer_t from;
    envelope_t envelope;
    size_t envelope_bytes;
    bytes_t body; // borrowed
    instant_t now;
} arrival_t;

void arrival_clear(arrival_t *arrival);
bool arrival_read(arrival_t *arrival, const bytes_t *frames, problem_t *problem);
bool arrival_check_request(const arrival_t *arrival, problem_t *problem);

// Answers the sender, with a refusal if `problem` is set. The reply repeats the route that the message came with.
void switchboard_answer(router_t *router, const arrival_t *arrival, const problem_t *problem);

// Passes a request or an agent's notice on towards the controller, with nothing of the sender's but its verb, key, page
// and view. `route` is the way back.
bool switchboard_to_controller(router_t *router, const arrival_t *arrival, const sender_t *sender, int64_t deadline_ms,
                               char **route, problem_t *problem);

// Delivers what the controller has sent: a reply, an event, or a notice for a node.
void switchboard_from_controller(router_t *router, arrival_t *arrival);

// Passes task input or output one broker on, or drops it. `sender` has been permitted.
void switchboard_pass_parcel(router_t *router, const arrival_t *arrival, const sender_t *sender);

// Answers the controller's question about the sruns and sallocs on this host.
void switchboard_check_leases(router_t *router, const arrival_t *check);

// Sends to a member that has been heard lately. NULL is none.
void switchboard_to_member(router_t *router, const member_t *member, const envelope_t *envelope, bytes_t body,
                           size_t most_backlog_bytes, instant_t now);

// Tells every agent here, and on every member, that the controller can be reached.
void switchboard_announce_controller(router_t *router, instant_t now);

void switchboard_add_agent(router_t *router, const char *connection, const char *node);
void switchboard_forget_connection(router_t *router, const char *connection);
void switchboard_forget_member(router_t *router, const char *name);
