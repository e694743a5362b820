// The keys that may speak to the head over TCP. Only their public halves are here, a token's too.
#pragma once

#include "common/protocol/link.h"
#include "common/protocol/problem.h"

#define KEY_KINDS(E)                                                        \
    E(KEY_MONITOR, "monitor") /* only reads */                              \
    E(KEY_HOST, "host")       /* vouches for its users, and its one node */ \
    E(KEY_TOKEN, "token")     /* only adds a host's key */
ENUMERATION(key_kind, KEY_KINDS);

#define KNOWN_KEY_FIELDS(F)                                                                       \
    F(TEXT, name, "Unique. A host's is its node's")                                               \
    F(ENUM(key_kind), kind, "What it may do")                                                     \
    F(TEXT, public_key, "In Z85; unique")                                                         \
    F(BOOL, admin, "The host's root is an administrator; for a token, of each host that it adds") \
    F(BOOL, full_view, "For a monitor: PrivateData hides nothing from it")                        \
    F(INT, added_ms, "When")                                                                      \
    F(INT, expires_ms, "For a token")                                                             \
    F(INT, most_uses, "For a token; 0 for any number")                                            \
    F(INT, uses, "For a token: how many hosts it has added")
RECORD_TYPE(known_key, KNOWN_KEY_FIELDS);

#define KEYRING_FIELDS(F)                       \
    F(RECORDS(known_key), keys, "Oldest first") \
    F(INT, tokens_made, "From which the next token's name comes")
RECORD_TYPE(keyring, KEYRING_FIELDS);

// NULL if there is none.
known_key_t *keyring_find(const keyring_t *keyring, const char *public_key);
known_key_t *keyring_find_name(const keyring_t *keyring, const char *name);

// A key's name must be fit for a node, in host lists and in file names.
bool key_name_check(const char *name, char **error);

// Adds a copy of `key`, unless its name or its public key is malformed or taken.
bool keyring_add(keyring_t *keyring, const known_key_t *key, char **error);
bool keyring_remove(keyring_t *keyring, const char *name, char **error);

// Adds the key of a joining host on the authority of a token, which this uses once.
bool keyring_redeem(keyring_t *keyring, const char *token_public_key, const join_request_t *request, int64_t now_ms,
                    char **error);
