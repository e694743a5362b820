// Decides which CURVE keys may connect (ZeroMQ's ZAP). With no gate, every key would be let in, under any name.
#pragma once

#include <uv.h>

#include "common/keys/credential.h"

// The property of a message that holds the public key under which it came.
#define GATE_KEY_PROPERTY "User-Id"

typedef struct gate gate_t;

typedef bool gate_judge_t(void *context, const char *door, const char *public_key, const char *address);

// One for each ZeroMQ context, made before any socket there is bound.
gate_t *gate_new(uv_loop_t *loop, void *zmq_context, gate_judge_t *judge, void *context);
void gate_destroy(gate_t **gate);

// Makes `socket` speak CURVE as the holder of `own`, and only to those whom the judge admits at `door`.
void gate_guard(void *socket, const char *door, const credential_t *own);
