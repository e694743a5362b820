// The secret with which a host, a monitor or a token's bearer proves itself to the head, and knows the head.
#pragma once

#include "common/record/record.h"

enum { KEY_BYTES = 32, KEY_TEXT_LENGTH = 40 };

// CURVE keys, in Z85.
#define CREDENTIAL_FIELDS(F)                           \
    F(TEXT, name, "Under which the head knows it")     \
    F(TEXT, public_key, "Follows from the secret one") \
    F(TEXT, secret_key, "Never leaves its holder")     \
    F(TEXT, head_key, "The head's public key")
RECORD_TYPE(credential, CREDENTIAL_FIELDS);

bool key_text_is_valid(const char *text);

// With a new pair of keys. The head's own has a `head_key` of NULL.
credential_t credential_new(const char *name, const char *head_key);

// A token is a credential, less its name, as one word that is safe to paste into a shell.
char *credential_to_token(const credential_t *credential);
bool credential_from_token(const char *token, credential_t *credential, char **error);
