// jitney join
#include <poll.h>
#include <string.h>

#include "cli/hosts/hosts.h"
#include "cli/hosts/services.h"
#include "cli/hosts/setup.h"
#include "common/bus/client.h"
#include "common/host/clock.h"
#include "common/host/file.h"
#include "common/host/pid_file.h"
#include "common/keys/key_file.h"
#include "common/limits.h"
#include "common/protocol/link.h"

#define TOKEN_VARIABLE "JITNEY_TOKEN"

enum { ONLY_ATTEMPT_MS = 10000, REPEATED_ATTEMPT_MS = 3000, PAUSE_MS = 100 };

typedef struct {
    char *dir;
    host_conf_t host;
    bool foreground;
    char *token;
    char *token_file;
    char *key_file;
    int64_t wait_s;

    head_address_t head;
    bool is_member;     // from before
    credential_t own;   // given or found; else empty
    credential_t fresh; // offered with the token, and the same in every attempt
} joining_t;

#define MEMBER(name) .offset = offsetof(joining_t, name)
static const option_t options[] = {
    {0, "token", "TOKEN", "from the head; or set $" TOKEN_VARIABLE, option_set_text, MEMBER(token), TOKEN_VARIABLE},
    {0, "token-file", "FILE", "read the token from this file", option_set_text, MEMBER(token_file)},
    {0, "key", "FILE", "use a key from `jitney key add --host`, and no token", option_set_text, MEMBER(key_file)},
    {0, "wait", "SECONDS", "keep trying while the head or the token's file is not ready", option_set_count,
     MEMBER(wait_s)},
    SETUP_OPTIONS(joining_t),
};

static const command_line_t command_line = {
    .program = "jitney join",
    .operands = "HEAD[:PORT]",
    .summary = "Makes this host a member of a cluster: gets its key accepted by the head, and starts its daemons (as\n"
               "services, under root with systemd). Run again, it keeps the key and the earlier options, and needs no\n"
               "token unless the key has been revoked.",
    .options = options,
    .option_count = COUNT_OF(options),
};

static const verb_t verb_join = {VERB_JOIN, join_request_type, nothing_type, .changes = false};

static void joining_clear(joining_t *joining) {
    free(joining->dir);
    host_conf_clear(&joining->host);
    free(joining->token);
    free(joining->token_file);
    free(joining->key_file);
    head_address_clear(&joining->head);
    credential_clear(&joining->own);
    credential_clear(&joining->fresh);
}

// Leaves `token` empty if none was given.
static bool read_token(const joining_t *joining, credential_t *token, char **error) {
    AUTO(bytes_free) bytes_t content = {0};
    if (joining->token_file) {
        return file_read(joining->token_file, KIB, &content, error) &&
               (credential_from_token(content.data, token, error) ||
                fail(error, "%s: %s", joining->token_file, *error));
    }
    return text_is_empty(joining->token) || credential_from_token(joining->token, token, error);
}

static bool ask_head(const joining_t *joining, const credential_t *asker, const credential_t *own, problem_t *problem) {
    AUTO_CLIENT *client = client_new_remote(&joining->head, asker);
    client_set_timeout(client, joining->wait_s ? REPEATED_ATTEMPT_MS : ONLY_ATTEMPT_MS);
    join_request_t request = {.name = joining->host.name, .public_key = own->public_key};
    return client_call(client, &verb_join, &request, NULL, problem);
}

// A key that the head no longer knows may have been stolen, so it is never offered again. The new one is stored before
// the head hears of it: a name is not lost to a key that nobody holds.
static bool redeem(joining_t *joining, const credential_t *token, char **error) {
    pid_t broker = 0;
    if (pid_file_is_held(joining->dir, "broker", &broker)) {
        return fail(error, "this host's broker runs with a revoked key: run `jitney down`, and join again");
    }
    text_set(&joining->fresh.head_key, token->head_key);
    record_assign(credential_type(), &joining->own, &joining->fresh);
    AUTO_RECORD(problem) problem = {0};
    return setup_write_own_key(joining->dir, &joining->own, error) &&
           (ask_head(joining, token, &joining->own, &problem) || fail(error, "%s", problem.detail));
}

static bool attempt(joining_t *joining, char **error) {
    AUTO_RECORD(credential) token = {0};
    if (!read_token(joining, &token, error)) {
        return false;
    }
    const credential_t *own = &joining->own;
    if (own->head_key && (!token.head_key || text_equal(own->head_key, token.head_key))) {
        AUTO_RECORD(problem) problem = {0};
        if (ask_head(joining, own, own, &problem)) {
            return !joining->key_file || setup_write_own_key(joining->dir, own, error);
        }
        if (problem.code != PROBLEM_DENIED || !token.head_key) {
            return fail(error, "%s", problem.detail);
        }
    } else if (!token.head_key) {
        return fail(error, "a token is needed: `jitney key token` on the head makes one");
    } else if (joining->is_member) {
        return fail(error, "the token is not from this host's cluster; to leave that, run `jitney down` and remove %s",
                    joining->dir);
    }
    return redeem(joining, &token, error);
}

static bool get_accepted(joining_t *joining, char **error) {
    int64_t end_ms = clock_steady_ms() + joining->wait_s * 1000;
    AUTO_FREE char *told = NULL;
    while (!attempt(joining, error)) {
        if (clock_steady_ms() >= end_ms) {
            return false;
        }
        if (!text_equal(told, *error)) {
            text_set(&told, *error);
            fprintf(stderr, "%s: waiting: %s\n", command_line.program, told);
        }
        poll(NULL, 0, PAUSE_MS);
    }
    return true;
}

static bool find_own_key(joining_t *joining, char **error) {
    if (!joining->key_file) {
        return !setup_has_own_key(joining->dir) || setup_read_own_key(joining->dir, &joining->own, error);
    }
    if (!key_file_read(joining->key_file, &joining->own, error)) {
        return false;
    }
    joining->host.name = joining->host.name ?: text_copy(joining->own.name);
    return true;
}

static bool prepare(joining_t *joining, const char *head, char **error) {
    if (joining->key_file && (joining->token_file || !text_is_empty(joining->token))) {
        return fail(error, "--key does not go with a token");
    }
    AUTO_RECORD(host_conf) earlier = {0};
    if (!head_address_parse(head, &joining->head, error)) {
        return false;
    }
    joining->host.head = head_address_format(&joining->head);
    if (!setup_begin(&joining->dir, &joining->host, error) || !host_conf_read(joining->dir, &earlier, error) ||
        !find_own_key(joining, error) || !setup_check(joining->dir, &joining->host, error)) {
        return false;
    }
    joining->is_member = earlier.part == HOST_MEMBER;
    joining->fresh = credential_new(joining->host.name, NULL);
    return true;
}

bool join_run(int argc, char **argv, char **error) {
    AUTO(joining_clear) joining_t joining = {.dir = cluster_dir_own(), .host.part = HOST_MEMBER};
    if (!options_read_environment(&command_line, &joining, error)) {
        return false;
    }
    unsetenv(TOKEN_VARIABLE); // the daemons have no use for it
    int operand = options_parse_or_exit(&command_line, argc, argv, &joining);
    if (operand != argc - 1) {
        return fail(error, "name the head, and only that: jitney join HEAD[:PORT] --token TOKEN");
    }
    if (!prepare(&joining, argv[operand], error) || !get_accepted(&joining, error) ||
        !host_conf_write(joining.dir, &joining.host, error)) {
        return false;
    }
    printf("This host has joined the cluster at %s, as %s.\n", joining.host.head, joining.host.name);
    return services_start(joining.dir, &joining.host, joining.foreground, error);
}
