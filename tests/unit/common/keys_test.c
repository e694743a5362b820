#include <string.h>

#include "common/bus/dial.h"
#include "common/keys/keyring.h"
#include "tests/unit/test.h"

enum { EXPIRY_MS = 1000 };

static keyring_t keyring_with_token(int64_t most_uses) {
    AUTO_RECORD(credential) bearer = credential_new("token-1", NULL);
    known_key_t token = {.name = bearer.name,
                         .kind = KEY_TOKEN,
                         .public_key = bearer.public_key,
                         .admin = true,
                         .expires_ms = EXPIRY_MS,
                         .most_uses = most_uses};
    keyring_t keyring = {0};
    char *error = NULL;
    ck_assert(keyring_add(&keyring, &token, &error));
    return keyring;
}

// The error, or NULL.
static char *redeem(keyring_t *keyring, const credential_t *host, int64_t now_ms) {
    char *error = NULL;
    keyring_redeem(keyring, keyring->keys[0].public_key, &(join_request_t){host->name, host->public_key}, now_ms,
                   &error);
    return error;
}

static void assert_new_host_refused(keyring_t *keyring, const char *name, int64_t now_ms, const char *words) {
    AUTO_RECORD(credential) host = credential_new(name, NULL);
    AUTO_RECORD(keyring) before = keyring_copy(keyring);
    AUTO_FREE char *error = redeem(keyring, &host, now_ms);
    assert_contains(error, words);
    ck_assert(record_equal(keyring_type(), keyring, &before));
}

TEST(joining_again_costs_no_use_even_after_expiry) {
    AUTO_RECORD(keyring) keyring = keyring_with_token(1);
    AUTO_RECORD(credential) host = credential_new("w1", NULL);
    assert_owned_text(redeem(&keyring, &host, 0), NULL);
    assert_owned_text(redeem(&keyring, &host, EXPIRY_MS), NULL);
    ck_assert_int_eq(keyring.keys[0].uses, 1);
    ck_assert(keyring_find_name(&keyring, "w1")->admin);
    assert_new_host_refused(&keyring, "w2", 0, "used up");
}

TEST(expired_token_adds_no_host) {
    AUTO_RECORD(keyring) keyring = keyring_with_token(0);
    assert_new_host_refused(&keyring, "w1", EXPIRY_MS, "expired");
}

TEST(token_takes_over_neither_a_name_nor_a_key) {
    AUTO_RECORD(keyring) keyring = keyring_with_token(0);
    AUTO_RECORD(credential) host = credential_new("w1", NULL);
    assert_owned_text(redeem(&keyring, &host, 0), NULL);
    assert_new_host_refused(&keyring, "w1", 0, "in use");
    text_set(&host.name, "w2");
    assert_owned_text(redeem(&keyring, &host, 0), "this key is already known, under the name w1");
}

static const char *const bad_names[] = {
    "",    "../x", "-a",  "n[1-4]",   "a,b",
    "a b", "a\n",  "all", "\xc3\xa9", "a123456789b123456789c123456789d123456789e123456789f123456789g123"};

TEST_EACH(name_unfit_for_a_node_is_refused, COUNT_OF(bad_names)) {
    AUTO_RECORD(keyring) keyring = keyring_with_token(0);
    assert_new_host_refused(&keyring, bad_names[_i], 0, "cannot be a name");
}

TEST(malformed_public_key_is_refused) {
    AUTO_RECORD(keyring) keyring = keyring_with_token(0);
    AUTO_RECORD(credential) host = credential_new("w1", NULL);
    for (const char *letter = "\x80\"\n"; *letter; letter++) {
        host.public_key[7] = *letter;
        assert_owned_text(redeem(&keyring, &host, 0), "the public key is not 40 characters of Z85");
    }
}

TEST(token_carries_its_keys_and_pins_the_head) {
    AUTO_RECORD(credential) head = credential_new("head", NULL);
    AUTO_RECORD(credential) bearer = credential_new(NULL, head.public_key);
    AUTO_FREE char *token = credential_to_token(&bearer);
    text_append(&token, "\n");
    AUTO_RECORD(credential) read = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(credential_from_token(token, &read, &error));
    ck_assert(record_equal(credential_type(), &read, &bearer));
    token[strlen(token) - 7] = '\0';
    ck_assert(!credential_from_token(token, &read, &error));
    assert_contains(error, "cut short");
}

static const struct {
    const char *text;
    const char *read_as;
} addresses[] = {
    {"head", "head:7460"},
    {"a.b-c:99", "a.b-c:99"},
    {"10.0.0.1", "10.0.0.1:7460"},
    {"[::1]", "[::1]:7460"},
    {"[::1]:9", "[::1]:9"},
    {"", NULL},
    {":9", NULL},
    {"head:", NULL},
    {"head:0", NULL},
    {"head:65535", NULL},
    {"::1", NULL},
    {"[::1", NULL},
    {"[head]", NULL},
    {"[::1]x", NULL},
    {"eth0;head", NULL},
    {"tcp://head", NULL},
};

TEST_EACH(head_address_is_a_host_and_perhaps_a_port, COUNT_OF(addresses)) {
    AUTO_RECORD(head_address) address = {0};
    AUTO_FREE char *error = NULL;
    bool read = head_address_parse(addresses[_i].text, &address, &error);
    assert_owned_text(read ? head_address_format(&address) : NULL, addresses[_i].read_as);
}
