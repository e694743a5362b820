#include "common/bus/client.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

#include "common/bus/message.h"
#include "common/host/clock.h"
#include "common/host/cluster_dir.h"
#include "common/host/random.h"
#include "common/limits.h"
#include "common/protocol/link.h"

enum {
    REMOTE_TIMEOUT_S = 10,
    FIRST_RESEND_MS = 500, // after silence, which may only mean that the controller is busy
    LONGEST_RESEND_MS = 4000,
    FIRST_RETRY_MS = 2, // after a broker has said that it cannot deliver
    LONGEST_RETRY_MS = 200,
    COMMIT_GRACE_MS = 2000, // a change taken up just before the deadline is answered after it
};

struct client {
    char *dir; // NULL for a remote client, which has the next two
    head_address_t head;
    credential_t credential;
    int64_t timeout_ms; // 0 for the cluster's
    bool public_view;
    bool is_awaiting; // in client_await
    client_sideline_t sideline;
    void *zmq;
    void *socket;
    void *monitor;
    int connection_event; // the latest
};

// The asking for one page. Times are on the steady clock.
typedef struct {
    const verb_t *verb;
    envelope_t envelope; // borrows its texts
    bytes_t body;
    int64_t timeout_ms;
    int64_t deadline_ms;
    int64_t next_send_ms;
    int64_t resend_ms;
    int64_t retry_ms;
    int unanswered;  // copies that may have reached the controller
    char *hindrance; // why the last one that came back was not delivered
} exchange_t;

client_t *client_new(const char *dir) {
    client_t *client = NEW(client_t);
    client->dir = dir ? text_copy(dir) : cluster_dir_find();
    return client;
}

client_t *client_new_remote(const head_address_t *head, const credential_t *credential) {
    client_t *client = NEW(client_t);
    client->head = head_address_copy(head);
    client->credential = credential_copy(credential);
    return client;
}

void client_destroy(client_t **client) {
    client_t *closing = TAKE(*client);
    if (!closing) {
        return;
    }
    if (closing->zmq) {
        zmq_socket_monitor(closing->socket, NULL, 0);
        zmq_close(closing->monitor);
        zmq_close(closing->socket);
        zmq_ctx_term(closing->zmq);
    }
    free(closing->dir);
    head_address_clear(&closing->head);
    credential_clear(&closing->credential);
    free(closing);
}

void client_abandon(client_t **client) {
    if (*client) {
        (*client)->zmq = NULL;
    }
    client_destroy(client);
}

void client_set_timeout(client_t *client, int64_t timeout_ms) {
    client->timeout_ms = timeout_ms;
}

void client_use_public_view(client_t *client) {
    client->public_view = true;
}

void client_set_sideline(client_t *client, client_sideline_t sideline) {
    client->sideline = sideline;
}

// The marker is read on both sides of the note, as each is written before the other is removed.
static bool is_worth_awaiting(const client_t *client) {
    return client->is_awaiting && client->zmq &&
           (cluster_dir_has_kept_jobs(client->dir) || client_cluster_is_up(client));
}

static bool find_cluster(const client_t *client, int64_t *timeout_ms, problem_t *problem) {
    int64_t timeout_s = REMOTE_TIMEOUT_S;
    if (!client->dir || cluster_dir_is_up(client->dir, &timeout_s) || is_worth_awaiting(client)) {
        *timeout_ms = MIN(client->timeout_ms ? client->timeout_ms : timeout_s * 1000, MAX_REQUEST_LIFE_MS);
        return true;
    }
    AUTO_FREE char *marker = text_format("%s/" MARKER_FILE, client->dir);
    if (access(marker, R_OK) < 0 && errno == EACCES) {
        return refuse_with_detail(problem, PROBLEM_NO_CLUSTER, "cannot look for a cluster in %s: %s", client->dir,
                                  strerror(EACCES));
    }
    return refuse_with_detail(problem, PROBLEM_NO_CLUSTER, "no cluster is running in %s; start one with `jitney up`",
                              client->dir);
}

bool client_cluster_is_up(const client_t *client) {
    int64_t timeout_s = 0;
    return !client->dir || cluster_dir_is_up(client->dir, &timeout_s);
}

static bool connect_socket(const client_t *client, void *socket, const char *local_socket, int port_offset,
                           problem_t *problem) {
    if (!client->dir) {
        dial_head(socket, &client->head, port_offset, &client->credential);
        return true;
    }
    AUTO_FREE char *error = NULL;
    AUTO_FREE char *endpoint = cluster_dir_endpoint(client->dir, local_socket, &error);
    if (!endpoint) {
        return refuse_with_detail(problem, PROBLEM_NO_CLUSTER, "%s", error);
    }
    zmq_connect(socket, endpoint);
    return true;
}

bool client_connect_subscriber(const client_t *client, void *socket, problem_t *problem) {
    return connect_socket(client, socket, EVENT_SOCKET, EVENT_PORT_OFFSET, problem);
}

static bool open_socket(client_t *client, problem_t *problem) {
    client->zmq = memory_check(zmq_ctx_new());
    client->socket = bus_socket_new(client->zmq, ZMQ_DEALER);
    client->monitor = socket_monitor_new(client->zmq, client->socket, DIAL_EVENTS);
    bus_socket_name_randomly(client->socket);
    bus_socket_set(client->socket, ZMQ_SNDHWM, 0); // srun sends to each of its nodes at once, and credit bounds that
    return connect_socket(client, client->socket, REQUEST_SOCKET, 0, problem);
}

static bool is_connected(const client_t *client) {
    return client->connection_event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
}

void client_send_parcel(client_t *client, const char *node, bytes_t parcel) {
    if (is_connected(client)) {
        message_send(client->socket, &(envelope_t){.kind = MESSAGE_STREAM, .node = (char *)node}, parcel);
    }
}

static void exchange_clear(exchange_t *exchange) {
    free(exchange->hindrance);
}

static void send_copy(client_t *client, exchange_t *exchange, int64_t now_ms) {
    if (exchange->resend_ms > FIRST_RESEND_MS) { // the last copy did not come back
        text_set(&exchange->hindrance, NULL);
    }
    exchange->envelope.public_view = client->public_view;
    exchange->envelope.sent_ms = now_ms;
    exchange->envelope.time_left_ms = exchange->deadline_ms - now_ms;
    if (is_connected(client) && message_send(client->socket, &exchange->envelope, exchange->body)) {
        exchange->unanswered++;
    }
    exchange->next_send_ms = now_ms + exchange->resend_ms;
    exchange->resend_ms = MIN(2 * exchange->resend_ms, LONGEST_RESEND_MS);
}

static void follow_connection(client_t *client, exchange_t *exchange) {
    for (int event; (event = socket_monitor_receive(client->monitor));) {
        client->connection_event = dial_state_after(client->connection_event, event);
        exchange->next_send_ms = 0;
        exchange->resend_ms = FIRST_RESEND_MS;
    }
}

static void note_undelivered(exchange_t *exchange, const problem_t *problem) {
    text_set(&exchange->hindrance, problem->detail);
    exchange->unanswered--;
    exchange->next_send_ms = clock_steady_ms() + exchange->retry_ms;
    exchange->retry_ms = MIN(2 * exchange->retry_ms, LONGEST_RETRY_MS);
    exchange->resend_ms = FIRST_RESEND_MS;
}

// Late answers to earlier requests and pages are dropped.
static bool take_answer(client_t *client, exchange_t *exchange, message_t *answer) {
    for (; message_receive(client->socket, answer); message_clear(answer)) {
        const envelope_t *got = &answer->envelope;
        if (got->kind == MESSAGE_STREAM && client->sideline.take_parcel) {
            client->sideline.take_parcel(client->sideline.context, answer);
            continue;
        }
        if (!text_equal(got->key, exchange->envelope.key) || got->page != exchange->envelope.page) {
            continue;
        }
        if (got->problem.code != PROBLEM_UNREACHABLE) {
            return true;
        }
        note_undelivered(exchange, &got->problem);
    }
    return false;
}

static bool outcome_is_unknown(const exchange_t *exchange) {
    return exchange->verb->changes && exchange->unanswered > 0;
}

static bool warn_of_unknown_outcome(const exchange_t *exchange, problem_t *problem) {
    if (outcome_is_unknown(exchange)) {
        text_append(&problem->detail, "; the outcome is unknown: the request may have been carried out already, "
                                      "but if not, it never will be");
    }
    return false;
}

static bool give_up(const client_t *client, const exchange_t *exchange, problem_t *problem) {
    double waited_s = (double)exchange->timeout_ms / 1000;
    if (!is_connected(client) && !client->dir) {
        dial_explain(&client->head, client->connection_event, problem);
    } else if (!is_connected(client)) {
        problem_set(problem, PROBLEM_UNREACHABLE,
                    text_format("the broker in %s did not answer in %g s; `jitney up` starts what is missing",
                                client->dir, waited_s),
                    NULL);
    } else if (exchange->hindrance) {
        problem_set(problem, PROBLEM_UNREACHABLE, text_format("%s (tried for %g s)", exchange->hindrance, waited_s),
                    NULL);
    } else {
        problem_set(problem, PROBLEM_TIMED_OUT, text_format("the controller did not answer in %g s", waited_s), NULL);
    }
    return warn_of_unknown_outcome(exchange, problem);
}

static bool wait_for_news(client_t *client, int64_t timeout_ms) {
    zmq_pollitem_t sockets[] = {{.socket = client->socket, .events = ZMQ_POLLIN},
                                {.socket = client->monitor, .events = ZMQ_POLLIN}};
    if (client->sideline.wait) {
        return client->sideline.wait(client->sideline.context, sockets, timeout_ms);
    }
    zmq_poll(sockets, COUNT_OF(sockets), timeout_ms);
    return true;
}

// Such a refusal could not be stored either, so it does not hold for another copy that is still on its way.
static void warn_of_other_copies(const exchange_t *exchange, problem_t *refusal) {
    if (refusal->code == PROBLEM_NOT_STORED && exchange->unanswered > 1) {
        text_append(&refusal->detail,
                    "; the outcome is unknown: the request was sent again, and may be carried out "
                    "in the next %g s",
                    (double)exchange->timeout_ms / 1000);
    }
}

static bool await_answer(client_t *client, exchange_t *exchange, message_t *answer, problem_t *problem) {
    for (;;) {
        int64_t now_ms = clock_steady_ms(); // read first: a command that was stopped must look at its mail again
        follow_connection(client, exchange);
        if (take_answer(client, exchange, answer)) {
            warn_of_other_copies(exchange, &answer->envelope.problem);
            return true;
        }
        int64_t end_ms = exchange->deadline_ms + (outcome_is_unknown(exchange) ? COMMIT_GRACE_MS : 0);
        if (now_ms >= end_ms || client->connection_event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
            return give_up(client, exchange, problem);
        }
        if (now_ms >= exchange->deadline_ms) {
            exchange->next_send_ms = end_ms;
        } else if (now_ms >= exchange->next_send_ms) {
            int64_t unused_ms = 0;
            if (!is_connected(client) && !find_cluster(client, &unused_ms, problem)) {
                return warn_of_unknown_outcome(exchange, problem);
            }
            send_copy(client, exchange, now_ms);
        }
        if (!wait_for_news(client, MIN(exchange->next_send_ms, end_ms) - now_ms)) {
            return false;
        }
    }
}

static bool read_page(const verb_t *verb, message_t *answer, void *reply, problem_t *problem) {
    if (problem_is_set(&answer->envelope.problem)) {
        problem_clear(problem);
        *problem = TAKE(answer->envelope.problem);
        return false;
    }
    AUTO_FREE char *error = NULL;
    return !reply || record_unpack(verb->reply(), answer->body, reply, &error) ||
           refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "cannot read the controller's reply: %s", error);
}

static exchange_t exchange_for_page(const verb_t *verb, char *key, int64_t page, bytes_t body, int64_t timeout_ms) {
    return (exchange_t){
        .verb = verb,
        .envelope = {.kind = MESSAGE_REQUEST, .verb = (char *)verb->name, .key = key, .page = page},
        .body = body,
        .timeout_ms = timeout_ms,
        .deadline_ms = clock_steady_ms() + timeout_ms,
        .resend_ms = FIRST_RESEND_MS,
        .retry_ms = FIRST_RETRY_MS,
    };
}

// Each page is asked for before the last is read. The time for an answer counts from when that is done.
static bool fetch_pages(client_t *client, const verb_t *verb, bytes_t body, int64_t timeout_ms, void *reply,
                        page_handler_t *after_page, problem_t *problem) {
    AUTO_FREE char *key = random_name();
    AUTO(exchange_clear) exchange_t exchange = exchange_for_page(verb, key, 0, body, timeout_ms);
    for (;;) {
        AUTO(message_clear) message_t answer = {0};
        if (!await_answer(client, &exchange, &answer, problem)) {
            return false;
        }
        if (answer.envelope.more) {
            exchange_clear(&exchange);
            exchange = exchange_for_page(verb, key, exchange.envelope.page + 1, EMPTY_BODY, timeout_ms);
            send_copy(client, &exchange, clock_steady_ms());
        }
        if (!read_page(verb, &answer, reply, problem)) {
            return false;
        }
        if (after_page) {
            after_page(reply);
        }
        if (!answer.envelope.more) {
            return true;
        }
        exchange.deadline_ms = clock_steady_ms() + timeout_ms;
    }
}

bool client_call(client_t *client, const verb_t *verb, const void *request, void *reply, problem_t *problem) {
    return client_call_by_page(client, verb, request, reply, NULL, problem);
}

bool client_call_by_page(client_t *client, const verb_t *verb, const void *request, void *reply,
                         page_handler_t *after_page, problem_t *problem) {
    int64_t timeout_ms = 0;
    if (!find_cluster(client, &timeout_ms, problem) || (!client->zmq && !open_socket(client, problem))) {
        return false;
    }
    AUTO(bytes_free) bytes_t packed = request ? record_pack(verb->request(), request) : (bytes_t){0};
    if (packed.size > MAX_REQUEST_BYTES) {
        return refuse_with_detail(problem, PROBLEM_TOO_LONG, "the request is %zu bytes long; the limit is %d",
                                  packed.size, MAX_REQUEST_BYTES);
    }
    return fetch_pages(client, verb, request ? packed : EMPTY_BODY, timeout_ms, reply, after_page, problem);
}

bool client_await(client_t *client, const verb_t *verb, const void *request, void *reply, problem_t *problem) {
    int64_t usual_ms = client->timeout_ms;
    bool is_answered = false;
    client->is_awaiting = true;
    do {
        problem_clear(problem);
        int64_t left_ms = client->sideline.give_up_ms ? client->sideline.give_up_ms - clock_steady_ms() : INT64_MAX;
        client->timeout_ms = MAX(MIN(left_ms, LONGEST_WAIT_MS), 1);
        is_answered = client_call(client, verb, request, reply, problem);
    } while (problem->code == PROBLEM_UNREACHABLE || problem->code == PROBLEM_TIMED_OUT);
    client->timeout_ms = usual_ms;
    client->is_awaiting = false;
    return is_answered;
}
