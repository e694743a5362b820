// Making the tokens with which hosts join.
#pragma once

#include "common/command/options.h"
#include "common/host/host_conf.h"

typedef struct {
    int64_t life_s;    // 0 for the default
    int64_t most_uses; // 0 for any number
    bool admin;
} token_terms_t;

// The rows of a command whose options are a `type` with a member `terms`.
// clang-format off
#define TOKEN_OPTIONS(type)                                                                       \
    {0, "expires", "TIME", "the token's life: MINUTES, H:M:S, DAYS-HOURS or UNLIMITED (one day)", \
     token_set_life, .offset = offsetof(type, terms.life_s)},                                     \
    {0, "uses", "COUNT", "how many hosts may join with the token (any number)",                   \
     option_set_count, .offset = offsetof(type, terms.most_uses)},                                \
    {0, "admin", NULL, "make root an administrator on the hosts that join with the token",        \
     option_set_flag, .offset = offsetof(type, terms.admin)}
// clang-format on
option_handler_t token_set_life;

// Adds a token to the head's keyring, from which it drops those that have expired. NULL on failure.
char *token_make(const char *dir, const token_terms_t *terms, char **error);

// Prints the line to paste on other hosts, with the token's terms. `how` is the option that gives the token.
void token_print_invitation(const host_conf_t *head, const char *how, const token_terms_t *terms);
