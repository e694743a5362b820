// Hosts of the head in a cluster's folder, without `jitney join`.
#pragma once

#include "common/bus/dial.h"

typedef struct {
    head_address_t head;
    credential_t *credentials; // one for each name
} host_keys_t;

// Gives each name a new key in the head's keyring.
bool host_keys_enrol(const char *dir, char *const *names, host_keys_t *keys, char **error);
void host_keys_clear(host_keys_t *keys);

// A DEALER that dials the head over CURVE, as a member's broker does.
void *host_keys_dial(const host_keys_t *keys, ptrdiff_t index, void *zmq);
