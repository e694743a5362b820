#include "common/bus/dial.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <zmq.h>

#include "common/bus/message.h"
#include "common/protocol/link.h"

enum {
    FIRST_REDIAL_MS = 100,
    LONGEST_REDIAL_MS = 1000,
    CONNECT_TIMEOUT_MS = 2000, // the kernel's own retries grow a minute apart
    HANDSHAKE_TIMEOUT_MS = 10000,
    KEEPALIVE_IDLE_S = 30,
    KEEPALIVE_INTERVAL_S = 10,
    UNACKNOWLEDGED_TIMEOUT_MS = 90000,
};

static bool is_host(const char *host) {
    size_t length = strlen(host);
    if (host[0] == '[') {
        AUTO_FREE char *inner = text_copy_part(host + 1, strcspn(host + 1, "]"));
        struct in6_addr unused;
        return strlen(inner) + 2 == length && inet_pton(AF_INET6, inner, &unused) == 1;
    }
    for (const char *letter = host; *letter; letter++) {
        if (!isalnum((unsigned char)*letter) && (letter == host || !strchr("-_.", *letter))) {
            return false;
        }
    }
    return length > 0;
}

bool head_address_parse(const char *text, head_address_t *address, char **error) {
    text = text_or(text, "");
    const char *colon = strchrnul(text[0] == '[' ? strchrnul(text, ']') : text, ':');
    head_address_clear(address);
    address->host = text_copy_part(text, colon - text);
    address->port = DEFAULT_BUS_PORT;
    return (is_host(address->host) &&
            (!*colon || text_to_integer(colon + 1, 1, UINT16_MAX - EVENT_PORT_OFFSET, &address->port))) ||
           fail(error, "\"%s\" is not HOST or HOST:PORT (an IPv6 address goes in brackets)", text);
}

char *head_address_format(const head_address_t *address) {
    return text_format("%s:%" PRId64, address->host, address->port);
}

void tcp_keep_alive(void *socket) {
    bus_socket_set(socket, ZMQ_TCP_KEEPALIVE, true);
    bus_socket_set(socket, ZMQ_TCP_KEEPALIVE_IDLE, KEEPALIVE_IDLE_S);
    bus_socket_set(socket, ZMQ_TCP_KEEPALIVE_INTVL, KEEPALIVE_INTERVAL_S);
    bus_socket_set(socket, ZMQ_TCP_MAXRT, UNACKNOWLEDGED_TIMEOUT_MS);
    bus_socket_set(socket, ZMQ_HANDSHAKE_IVL, HANDSHAKE_TIMEOUT_MS);
}

void dial_head(void *socket, const head_address_t *head, int port_offset, const credential_t *credential) {
    bus_socket_set_text(socket, ZMQ_CURVE_SERVERKEY, credential->head_key);
    bus_socket_set_text(socket, ZMQ_CURVE_PUBLICKEY, credential->public_key);
    bus_socket_set_text(socket, ZMQ_CURVE_SECRETKEY, credential->secret_key);
    bus_socket_set(socket, ZMQ_IPV6, head->host[0] == '['); // ZeroMQ tries only a name's first address
    bus_socket_set(socket, ZMQ_RECONNECT_IVL, FIRST_REDIAL_MS);
    bus_socket_set(socket, ZMQ_RECONNECT_IVL_MAX, LONGEST_REDIAL_MS);
    bus_socket_set(socket, ZMQ_CONNECT_TIMEOUT, CONNECT_TIMEOUT_MS);
    tcp_keep_alive(socket);
    AUTO_FREE char *endpoint = text_format("tcp://%s:%" PRId64, head->host, head->port + port_offset);
    zmq_connect(socket, endpoint);
}

// Every failed handshake is followed by a disconnection, which says less.
int dial_state_after(int state, int event) {
    return event == ZMQ_EVENT_DISCONNECTED && state != ZMQ_EVENT_HANDSHAKE_SUCCEEDED ? state : event;
}

void dial_explain(const head_address_t *head, int state, problem_t *problem) {
    AUTO_FREE char *address = head_address_format(head);
    if (state == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
        problem_set(
            problem, PROBLEM_DENIED,
            text_format("the head at %s does not know this key or token: it is mistyped, expired or revoked", address),
            NULL);
    } else if (state == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL || state == ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL) {
        problem_set(problem, PROBLEM_UNREACHABLE,
                    text_format("what answers at %s is not the head that this key or token was made by", address),
                    NULL);
    } else {
        problem_set(problem, PROBLEM_UNREACHABLE,
                    text_format("the head at %s does not answer: is it running, does its name resolve, and is the "
                                "port open?",
                                address),
                    NULL);
    }
}
