#include "broker/backlog.h"

#include <errno.h>
#include <sodium.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

enum {
    LONGEST_ROUTING_ID = 255,
    MESSAGE_OVERHEAD_BYTES = 256,
    FEWEST_ACCOUNTS_TO_SWEEP = 64,
};

typedef struct {
    char *key;            // the connection
    atomic_size_t *value; // the bytes that wait for it
} account_t;

struct backlog {
    account_t *accounts;
    ptrdiff_t sweep_length;
};

// A body in ZeroMQ's hands.
typedef struct {
    atomic_size_t *account;
    size_t cost_bytes;
    char body[];
} parcel_t;

backlog_t *backlog_new(void) {
    backlog_t *backlog = NEW(backlog_t);
    sh_new_strdup(backlog->accounts);
    return backlog;
}

void backlog_destroy(backlog_t **backlog) {
    backlog_t *closing = TAKE(*backlog);
    if (closing) {
        for (ptrdiff_t index = 0; index < shlen(closing->accounts); index++) {
            free(closing->accounts[index].value);
        }
        shfree(closing->accounts);
        free(closing);
    }
}

char *connection_name(const void *routing_id, size_t size) {
    return sodium_bin2hex(memory_allocate(2 * size + 1), 2 * size + 1, routing_id, size);
}

// No parcel points to an account that stands at zero.
static void close_settled_accounts(backlog_t *backlog) {
    for (ptrdiff_t index = shlen(backlog->accounts) - 1; index >= 0; index--) {
        if (*backlog->accounts[index].value == 0) {
            AUTO_FREE char *connection = text_copy(backlog->accounts[index].key);
            free(backlog->accounts[index].value);
            (void)shdel(backlog->accounts, connection);
        }
    }
    backlog->sweep_length = MAX(2 * shlen(backlog->accounts), FEWEST_ACCOUNTS_TO_SWEEP);
}

static atomic_size_t *account_of(backlog_t *backlog, const char *connection) {
    atomic_size_t *account = shget(backlog->accounts, connection);
    if (!account) {
        if (shlen(backlog->accounts) >= backlog->sweep_length) {
            close_settled_accounts(backlog);
        }
        account = NEW(atomic_size_t);
        shput(backlog->accounts, connection, account);
    }
    return account;
}

// Runs in ZeroMQ's thread, once the body has been written or its connection has gone.
static void on_parcel_gone(void *body, void *hint) {
    parcel_t *parcel = hint;
    *parcel->account -= parcel->cost_bytes;
    free(parcel);
}

static bool send_parcel(void *socket, atomic_size_t *account, size_t cost_bytes, bytes_t body) {
    parcel_t *parcel = memory_resize(NULL, sizeof *parcel + body.size);
    *parcel = (parcel_t){.account = account, .cost_bytes = cost_bytes};
    memcpy(parcel->body, body.data, body.size);
    *account += cost_bytes;
    zmq_msg_t frame;
    zmq_msg_init_data(&frame, parcel->body, body.size, on_parcel_gone, parcel);
    bool sent = TEMP_FAILURE_RETRY(zmq_msg_send(&frame, socket, ZMQ_DONTWAIT)) >= 0;
    zmq_msg_close(&frame);
    return sent;
}

static bool send_part(void *socket, const void *data, size_t size) {
    return TEMP_FAILURE_RETRY(zmq_send(socket, data, size, ZMQ_DONTWAIT | ZMQ_SNDMORE)) >= 0;
}

static bool send_address(void *socket, const char *connection) {
    unsigned char routing_id[LONGEST_ROUTING_ID];
    size_t size = 0;
    return sodium_hex2bin(routing_id, sizeof routing_id, connection, strlen(connection), NULL, &size, NULL) == 0 &&
           size > 0 && send_part(socket, routing_id, size);
}

delivery_t backlog_send(backlog_t *backlog, void *socket, const char *connection, const envelope_t *envelope,
                        bytes_t body, size_t most_bytes) {
    atomic_size_t *account = account_of(backlog, text_or(connection, ""));
    if (*account >= most_bytes) {
        return DELIVERY_BACKED_UP;
    }
    if (connection && !send_address(socket, connection)) {
        return DELIVERY_NO_PEER;
    }
    AUTO(bytes_free) bytes_t packed = record_pack(envelope_type(), envelope);
    bool sent = send_part(socket, packed.data, packed.size) &&
                send_parcel(socket, account, MESSAGE_OVERHEAD_BYTES + packed.size + body.size, body);
    return sent ? DELIVERY_QUEUED : DELIVERY_NO_PEER;
}
