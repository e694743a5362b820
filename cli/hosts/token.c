#include "cli/hosts/token.h"

#include <inttypes.h>

#include "cli/hosts/setup.h"
#include "cli/show/time.h"
#include "common/host/clock.h"
#include "common/keys/keyring_file.h"
#include "common/limits.h"
#include "common/notation/duration.h"

enum { DEFAULT_LIFE_S = 24 * 3600 };

bool token_set_life(void *target, const option_t *option, const char *value, char **error) {
    int64_t *life_s = OPTION_MEMBER(int64_t, target, option);
    return (duration_parse_seconds(value, life_s) && *life_s != 0) ||
           fail(error, "--%s takes a time such as 30 (minutes), 2:00:00 or 7-0, not \"%s\"", option->name, value);
}

static int64_t expiry_ms(const token_terms_t *terms) {
    return terms->life_s == UNLIMITED ? MAX_TIME_MS : clock_wall_ms() + 1000 * (terms->life_s ?: DEFAULT_LIFE_S);
}

static bool add_token(keyring_t *keyring, void *context, char **error) {
    known_key_t *token = context;
    for (ptrdiff_t index = arrlen(keyring->keys) - 1; index >= 0; index--) {
        const known_key_t *key = &keyring->keys[index];
        if (key->kind == KEY_TOKEN && key->expires_ms <= token->added_ms) {
            keyring_remove(keyring, key->name, error);
        }
    }
    do {
        text_replace_formatted(&token->name, "token-%" PRId64, ++keyring->tokens_made);
    } while (keyring_find_name(keyring, token->name));
    return keyring_add(keyring, token, error);
}

char *token_make(const char *dir, const token_terms_t *terms, char **error) {
    AUTO_RECORD(credential) head = {0};
    if (!setup_read_own_key(dir, &head, error)) {
        return NULL;
    }
    AUTO_RECORD(credential) bearer = credential_new(NULL, head.public_key);
    AUTO_RECORD(known_key) token = {.kind = KEY_TOKEN, .admin = terms->admin, .most_uses = terms->most_uses};
    token.public_key = text_copy(bearer.public_key);
    token.added_ms = clock_wall_ms();
    token.expires_ms = expiry_ms(terms);
    return keyring_file_edit(dir, add_token, &token, error) ? credential_to_token(&bearer) : NULL;
}

void token_print_invitation(const host_conf_t *head, const char *how, const token_terms_t *terms) {
    AUTO_FREE char *hosts =
        terms->most_uses ? text_format("up to %" PRId64, terms->most_uses) : text_copy("any number of");
    AUTO_FREE char *end = show_time(terms->life_s == UNLIMITED ? 0 : expiry_ms(terms), "it is revoked");
    printf("Run this on each other host, with --no-agent on those that should run no jobs:\n\n"
           "    jitney join %s %s\n\n"
           "Keep the token secret: it admits %s host%s until %s.\n`jitney key token` makes another.\n",
           head->head, how, hosts, terms->most_uses == 1 ? "" : "s", end);
}
