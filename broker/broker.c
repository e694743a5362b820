#include "broker/broker.h"

#include <unistd.h>

#include "broker/head_port.h"
#include "broker/instant.h"
#include "broker/local_port.h"
#include "broker/uplink.h"
#include "common/host/cluster_dir.h"
#include "common/host/process_stat.h"
#include "common/keys/key_file.h"

struct broker {
    host_conf_t host;
    credential_t own;
    router_t *router;
    local_port_t *local;
    head_port_t *remote; // on the head of several hosts
    uplink_t *uplink;    // on a member
};

static delivery_t send_message(void *context, peer_t peer, const envelope_t *envelope, bytes_t body,
                               size_t most_backlog_bytes) {
    broker_t *broker = context;
    if (peer.side == SIDE_LOCAL) {
        return local_port_send(broker->local, peer.connection, envelope, body, most_backlog_bytes);
    }
    if (peer.side == SIDE_HEAD) {
        return uplink_send(broker->uplink, envelope, body, most_backlog_bytes);
    }
    return broker->remote ? head_port_send(broker->remote, peer.connection, envelope, body, most_backlog_bytes)
                          : DELIVERY_NO_PEER;
}

static void publish(void *context, const event_header_t *header, bytes_t body) {
    broker_t *broker = context;
    local_port_publish(broker->local, header, body);
    if (broker->remote) {
        head_port_publish(broker->remote, header, body);
    }
}

static bool redeem(void *context, const char *token_public_key, const join_request_t *request, char **error) {
    broker_t *broker = context;
    return head_port_redeem(broker->remote, token_public_key, request, error);
}

static void on_local_message(void *context, const char *connection, local_peer_t peer, const bytes_t *frames) {
    broker_t *broker = context;
    if (broker->remote) {
        head_port_glance_at_keyring(broker->remote);
    }
    router_take_local(broker->router, connection, peer, frames, instant_now());
}

static void on_interest(void *context, bool has_subscribers) {
    broker_t *broker = context;
    if (broker->uplink) {
        uplink_want_events(broker->uplink, has_subscribers);
    }
}

static bool open_network(broker_t *broker, uv_loop_t *loop, const char *dir, char **error) {
    if (broker->host.part == HOST_ALONE) {
        return true;
    }
    AUTO_FREE char *key_path = text_format("%s/" OWN_KEY_FILE, dir);
    if (!key_file_read(key_path, &broker->own, error)) {
        return false;
    }
    if (broker->host.part == HOST_HEAD) {
        broker->remote = head_port_new(loop, dir, &broker->host, &broker->own, broker->router, error);
    } else {
        broker->uplink = uplink_new(loop, dir, broker->host.head, &broker->own, broker->router, error);
    }
    return broker->remote || broker->uplink;
}

broker_t *broker_new(uv_loop_t *loop, const char *dir, char **error) {
    broker_t *broker = NEW(broker_t);
    broker->router =
        router_new(&broker->host, geteuid(), (wires_t){send_message, publish, redeem, process_lives, broker});
    if (host_conf_read(dir, &broker->host, error) && open_network(broker, loop, dir, error)) {
        broker->local = local_port_new(loop, dir, on_local_message, on_interest, broker, error);
    }
    if (!broker->local) {
        broker_destroy(&broker);
    }
    return broker;
}

void broker_destroy(broker_t **broker) {
    broker_t *closing = TAKE(*broker);
    if (closing) {
        local_port_destroy(&closing->local);
        head_port_destroy(&closing->remote);
        uplink_destroy(&closing->uplink);
        router_destroy(&closing->router);
        credential_clear(&closing->own);
        host_conf_clear(&closing->host);
        free(closing);
    }
}
