// A command's connection to the cluster. Calls block.
#pragma once

#include <zmq.h>

#include "common/bus/dial.h"
#include "common/bus/message.h"
#include "common/protocol/verbs.h"

typedef struct client client_t;

#define AUTO_CLIENT AUTO(client_destroy) client_t

// A client of the cluster in `dir`, or of the one that cluster_dir_find gives if that is NULL. It connects on the first
// call.
client_t *client_new(const char *dir);
// A client that dials the head over TCP, with a monitor's key or a token.
client_t *client_new_remote(const head_address_t *head, const credential_t *credential);
void client_destroy(client_t **client);
// The same for a process that is about to exit: ZeroMQ's threads are left to that, which is quicker than their own end.
void client_abandon(client_t **client);

// Connects a SUB socket to the events of the client's cluster.
bool client_connect_subscriber(const client_t *client, void *socket, problem_t *problem);

// False once the cluster has been stopped on purpose. From afar that cannot be told.
bool client_cluster_is_up(const client_t *client);

// Calls wait this long in place of the cluster's MessageTimeout.
void client_set_timeout(client_t *client, int64_t timeout_ms);

// From now on it is shown only what everyone may see, and can change nothing.
void client_use_public_view(client_t *client);

// What a command that has more to do than wait does during its calls.
typedef struct {
    // As zmq_poll on the client's two sockets, and on whatever else it likes. False gives up the call, with no problem
    // set.
    bool (*wait)(void *context, const zmq_pollitem_t sockets[2], int64_t timeout_ms);
    // A parcel of task output has come. It may take parts of the message.
    void (*take_parcel)(void *context, message_t *message);
    void *context;
    int64_t
        give_up_ms; // if `wait` will give up then, on the steady clock, client_await's request must not outlive that
} client_sideline_t;

// A zeroed one ends it.
void client_set_sideline(client_t *client, client_sideline_t sideline);

// Sends a parcel of task input to a node's agent, or drops it. The client must have made a call.
void client_send_parcel(client_t *client, const char *node, bytes_t parcel);

// Sends the request, again if need be, until it is answered or the time is up; fetches every page into `reply`.
// Fails at once if no cluster is meant to be running. If the outcome of a change is unknown, the problem says so.
bool client_call(client_t *client, const verb_t *verb, const void *request, void *reply, problem_t *problem);

// The same, for a listing too long to be held: `after_page` may empty `reply` once each page has been added to it. It
// must not wait, for the controller keeps a listing's next page only briefly.
typedef void page_handler_t(void *reply);
bool client_call_by_page(client_t *client, const verb_t *verb, const void *request, void *reply,
                         page_handler_t *after_page, problem_t *problem);

// client_call for a request whose answer waits for a change, and which can safely be made again: that is done for as
// long as the controller is silent or cannot be reached.
bool client_await(client_t *client, const verb_t *verb, const void *request, void *reply, problem_t *problem);

// client_call with types: client_job_submit(client, &submission, &reply, &problem), and so on for each verb.
// A request or reply of `nothing` may be NULL.
#define DEFINE_CLIENT_CALL(name, text, request_record, reply_record, changes)                                      \
    static inline bool client_##name(client_t *client, const request_record##_t *request, reply_record##_t *reply, \
                                     problem_t *problem) {                                                         \
        return client_call(client, &verb_##name, request, reply, problem);                                         \
    }
VERBS(DEFINE_CLIENT_CALL)
REFERRED_VERBS(DEFINE_CLIENT_CALL)
