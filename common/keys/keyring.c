#include "common/keys/keyring.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "common/keys/credential.h"
#include "common/limits.h"

known_key_t *keyring_find(const keyring_t *keyring, const char *public_key) {
    EACH(key, keyring->keys) {
        if (text_equal(key->public_key, public_key)) {
            return key;
        }
    }
    return NULL;
}

known_key_t *keyring_find_name(const keyring_t *keyring, const char *name) {
    EACH(key, keyring->keys) {
        if (text_equal(key->name, name)) {
            return key;
        }
    }
    return NULL;
}

bool key_name_check(const char *name, char **error) {
    name = text_or(name, "");
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (length > 0 && name[length] && strchr("-_.", name[length]))) {
        length++;
    }
    if (length == 0 || name[length] || length > MAX_KEY_NAME_BYTES || strcasecmp(name, "ALL") == 0) {
        return fail(error, "\"%.100s\" cannot be a name: use up to %d letters, digits and inner - _ or ., but not ALL",
                    name, MAX_KEY_NAME_BYTES);
    }
    return true;
}

bool keyring_add(keyring_t *keyring, const known_key_t *key, char **error) {
    if (!key_name_check(key->name, error)) {
        return false;
    }
    if (!key_text_is_valid(key->public_key)) {
        return fail(error, "the public key is not %d characters of Z85", KEY_TEXT_LENGTH);
    }
    if (keyring_find_name(keyring, key->name)) {
        return fail(error, "the name %s is in use; to free it, run `jitney key revoke %s` on the head", key->name,
                    key->name);
    }
    const known_key_t *twin = keyring_find(keyring, key->public_key);
    if (twin) {
        return fail(error, "this key is already known, under the name %s", twin->name);
    }
    if (arrlen(keyring->keys) >= MAX_KEYS) {
        return fail(error, "the head holds its limit of %d keys", MAX_KEYS);
    }
    arrput(keyring->keys, known_key_copy(key));
    return true;
}

bool keyring_remove(keyring_t *keyring, const char *name, char **error) {
    known_key_t *key = keyring_find_name(keyring, name);
    if (!key) {
        return fail(error, "no key or token is named %s; `jitney key list` shows them", name);
    }
    size_t index = key - keyring->keys;
    known_key_clear(key);
    arrdel(keyring->keys, index);
    return true;
}

bool keyring_redeem(keyring_t *keyring, const char *token_public_key, const join_request_t *request, int64_t now_ms,
                    char **error) {
    const known_key_t *token = keyring_find(keyring, token_public_key);
    if (!token || token->kind != KEY_TOKEN) {
        return fail(error, "the token has been revoked");
    }
    const known_key_t *known = keyring_find(keyring, request->public_key);
    if (known && known->kind == KEY_HOST && text_equal(known->name, request->name)) {
        return true;
    }
    if (now_ms >= token->expires_ms) {
        return fail(error, "the token has expired; `jitney key token` on the head makes a new one");
    }
    if (token->most_uses && token->uses >= token->most_uses) {
        return fail(error,
                    "the token is used up (%" PRId64 " of %" PRId64 " uses); `jitney key token` on the head "
                    "makes a new one",
                    token->uses, token->most_uses);
    }
    known_key_t host = {.name = request->name,
                        .kind = KEY_HOST,
                        .public_key = request->public_key,
                        .admin = token->admin,
                        .added_ms = now_ms};
    if (!keyring_add(keyring, &host, error)) {
        return false;
    }
    keyring_find(keyring, token_public_key)->uses++; // adding has moved it
    return true;
}
