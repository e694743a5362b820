#include "tests/bench/host_keys.h"

#include <zmq.h>

#include "common/bus/message.h"
#include "common/host/cluster_dir.h"
#include "common/host/host_conf.h"
#include "common/keys/key_file.h"
#include "common/keys/keyring_file.h"

static bool add_hosts(keyring_t *keyring, void *context, char **error) {
    const host_keys_t *keys = context;
    EACH(credential, keys->credentials) {
        known_key_t key = {
            .name = credential->name, .kind = KEY_HOST, .public_key = credential->public_key, .admin = true};
        if ((keyring_find_name(keyring, key.name) && !keyring_remove(keyring, key.name, error)) ||
            !keyring_add(keyring, &key, error)) {
            return false;
        }
    }
    return true;
}

bool host_keys_enrol(const char *dir, char *const *names, host_keys_t *keys, char **error) {
    AUTO_FREE char *path = text_format("%s/" OWN_KEY_FILE, dir);
    AUTO_RECORD(credential) head = {0};
    AUTO_RECORD(host_conf) host = {0};
    if (!key_file_read(path, &head, error) || !host_conf_read(dir, &host, error) ||
        !head_address_parse(text_or(host.head, ""), &keys->head, error)) {
        return false;
    }
    EACH(name, names) {
        arrput(keys->credentials, credential_new(*name, head.public_key));
    }
    return keyring_file_edit(dir, add_hosts, keys, error);
}

void host_keys_clear(host_keys_t *keys) {
    head_address_clear(&keys->head);
    EACH(credential, keys->credentials) {
        credential_clear(credential);
    }
    arrfree(keys->credentials);
}

void *host_keys_dial(const host_keys_t *keys, ptrdiff_t index, void *zmq) {
    void *socket = bus_socket_new(zmq, ZMQ_DEALER);
    bus_socket_set(socket, ZMQ_SNDHWM, 0);
    bus_socket_name_randomly(socket);
    dial_head(socket, &keys->head, 0, &keys->credentials[index]);
    return socket;
}
