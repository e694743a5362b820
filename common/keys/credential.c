#include "common/keys/credential.h"

#include <assert.h>
#include <ctype.h>
#include <sodium.h>
#include <string.h>
#include <zmq.h>

#define TOKEN_PREFIX "jitney-"
#define TOKEN_ENCODING sodium_base64_VARIANT_URLSAFE_NO_PADDING

typedef struct {
    uint8_t head_key[KEY_BYTES];
    uint8_t secret_key[KEY_BYTES];
} token_t;

bool key_text_is_valid(const char *text) {
    if (!text || strlen(text) != KEY_TEXT_LENGTH) {
        return false;
    }
    for (const char *letter = text; *letter; letter++) { // ZeroMQ's decoder indexes a table by them
        if (!isgraph((unsigned char)*letter)) {
            return false;
        }
    }
    uint8_t key[KEY_BYTES];
    return zmq_z85_decode(key, text) != NULL;
}

static char *key_to_text(const uint8_t *key) {
    return zmq_z85_encode(memory_allocate(KEY_TEXT_LENGTH + 1), key, KEY_BYTES);
}

credential_t credential_new(const char *name, const char *head_key) {
    credential_t credential = {
        .name = text_copy(name),
        .public_key = memory_allocate(KEY_TEXT_LENGTH + 1),
        .secret_key = memory_allocate(KEY_TEXT_LENGTH + 1),
    };
    int result = zmq_curve_keypair(credential.public_key, credential.secret_key);
    assert(result == 0);
    credential.head_key = text_copy(text_or(head_key, credential.public_key));
    return credential;
}

char *credential_to_token(const credential_t *credential) {
    token_t token;
    zmq_z85_decode(token.head_key, credential->head_key);
    zmq_z85_decode(token.secret_key, credential->secret_key);
    char encoded[sodium_base64_ENCODED_LEN(sizeof token, TOKEN_ENCODING)];
    sodium_bin2base64(encoded, sizeof encoded, (const uint8_t *)&token, sizeof token, TOKEN_ENCODING);
    return text_format(TOKEN_PREFIX "%s", encoded);
}

bool credential_from_token(const char *text, credential_t *credential, char **error) {
    if (!text_starts_with(text, TOKEN_PREFIX)) {
        return fail(error, "that is not a token: one starts with \"" TOKEN_PREFIX "\"");
    }
    const char *encoded = text + strlen(TOKEN_PREFIX);
    token_t token;
    size_t size = 0;
    if (sodium_base642bin((uint8_t *)&token, sizeof token, encoded, strlen(encoded), " \t\r\n", &size, NULL,
                          TOKEN_ENCODING) != 0 ||
        size != sizeof token) {
        return fail(error, "the token is cut short or garbled; copy all of it");
    }
    credential->head_key = key_to_text(token.head_key);
    credential->secret_key = key_to_text(token.secret_key);
    credential->public_key = memory_allocate(KEY_TEXT_LENGTH + 1);
    zmq_curve_public(credential->public_key, credential->secret_key);
    return true;
}
