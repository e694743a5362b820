// jitney key
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/hosts/hosts.h"
#include "cli/hosts/setup.h"
#include "cli/hosts/token.h"
#include "cli/show/time.h"
#include "common/host/clock.h"
#include "common/keys/key_file.h"
#include "common/keys/keyring_file.h"
#include "common/limits.h"

typedef struct {
    char *dir;
    token_terms_t terms;
    bool for_host;
    bool full_view;
    char *output;
    char **names; // borrowed, and ending in NULL
    host_conf_t head;
} key_options_t;

static void key_options_clear(key_options_t *asked) {
    free(asked->dir);
    free(asked->output);
    host_conf_clear(&asked->head);
}

static char *describe_terms(const known_key_t *key) {
    if (key->kind == KEY_MONITOR) {
        return text_format("reads only, %s view", key->full_view ? "full" : "public");
    }
    char *terms = text_copy(key->admin ? "administrator" : "users only");
    if (key->kind != KEY_TOKEN) {
        return terms;
    }
    text_append(&terms, ", used %" PRId64, key->uses);
    if (key->most_uses) {
        text_append(&terms, " of %" PRId64, key->most_uses);
    }
    AUTO_FREE char *end = key->expires_ms == MAX_TIME_MS ? text_copy("never") : show_time(key->expires_ms, "Unknown");
    text_append(&terms, ", %s %s", key->expires_ms <= clock_wall_ms() ? "expired" : "expires", end);
    return terms;
}

static bool list_keys(key_options_t *asked, char **error) {
    AUTO(keyring_view_clear) keyring_view_t view = keyring_view_new(asked->dir);
    if (!keyring_view_refresh(&view, error)) {
        return false;
    }
    int width = strlen("NAME");
    EACH(key, view.keyring.keys) {
        width = MAX(width, (int)strlen(key->name));
    }
    printf("%-*s  %-7s  %-19s  %s\n", width, "NAME", "KIND", "ADDED", "TERMS");
    EACH(key, view.keyring.keys) {
        AUTO_FREE char *added = show_time(key->added_ms, "Unknown");
        AUTO_FREE char *terms = describe_terms(key);
        printf("%-*s  %-7s  %-19s  %s\n", width, key->name, key_kind_name(key->kind), added, terms);
    }
    return true;
}

static bool add_to_keyring(keyring_t *keyring, void *context, char **error) {
    const key_options_t *asked = context;
    AUTO_RECORD(credential) head = {0};
    if (!setup_read_own_key(asked->dir, &head, error)) {
        return false;
    }
    AUTO_RECORD(credential) made = credential_new(asked->names[0], head.public_key);
    known_key_t key = {.name = made.name,
                       .kind = asked->for_host ? KEY_HOST : KEY_MONITOR,
                       .public_key = made.public_key,
                       .admin = asked->terms.admin,
                       .full_view = asked->full_view,
                       .added_ms = clock_wall_ms()};
    return keyring_add(keyring, &key, error) &&
           (access(asked->output, F_OK) < 0 || fail(error, "%s exists; --output names another file", asked->output)) &&
           key_file_write(asked->output, &made, error);
}

static bool add_key(key_options_t *asked, char **error) {
    const char *name = asked->names[0];
    if (asked->terms.admin && !asked->for_host) {
        return fail(error, "a monitor only reads: --admin goes with --host");
    }
    if (asked->full_view && asked->for_host) {
        return fail(error, "--full is for a monitor's key: on a host, each user has their own view");
    }
    if (text_equal(name, asked->head.name)) {
        return fail(error, "the name %s is the head's", name);
    }
    asked->output = asked->output ?: text_format("%s.key", name);
    if (!keyring_file_edit(asked->dir, add_to_keyring, asked, error)) {
        return false;
    }
    printf("Wrote the secret key %s. Move it to its machine, and run there:\n\n    jitney %s %s --key %s\n",
           asked->output, asked->for_host ? "join" : "watch --connect", asked->head.head, basename(asked->output));
    return true;
}

static bool remove_from_keyring(keyring_t *keyring, void *context, char **error) {
    const key_options_t *asked = context;
    for (char **name = asked->names; *name; name++) {
        if (!keyring_remove(keyring, *name, error)) {
            return fail(error, "%s; nothing was revoked", *error);
        }
    }
    return true;
}

static bool revoke_keys(key_options_t *asked, char **error) {
    return keyring_file_edit(asked->dir, remove_from_keyring, asked, error);
}

static bool make_token(key_options_t *asked, char **error) {
    AUTO_FREE char *token = token_make(asked->dir, &asked->terms, error);
    if (token && isatty(STDOUT_FILENO)) {
        AUTO_FREE char *how = text_format("--token %s", token);
        token_print_invitation(&asked->head, how, &asked->terms);
    } else if (token) {
        puts(token);
    }
    return token != NULL;
}

#define MEMBER(name) .offset = offsetof(key_options_t, name)
static const option_t plain_options[] = {DIR_OPTION(key_options_t)};
static const option_t token_options[] = {TOKEN_OPTIONS(key_options_t), DIR_OPTION(key_options_t)};
static const option_t add_options[] = {
    {0, "host", NULL, "make a host's key, and not a monitor's", option_set_flag, MEMBER(for_host)},
    {0, "admin", NULL, "trust that host's root as an administrator", option_set_flag, MEMBER(terms.admin)},
    {0, "full", NULL, "let the monitor see what PrivateData hides", option_set_flag, MEMBER(full_view)},
    {'o', "output", "FILE", "where to write the key (NAME.key)", option_set_text, MEMBER(output)},
    DIR_OPTION(key_options_t),
};

typedef struct {
    const char *name;
    bool (*run)(key_options_t *asked, char **error);
    int most_operands; // and at least one, if any
    command_line_t line;
} action_t;

#define ACTION(name, run, most, operands, rows, summary)                                \
    {                                                                                   \
        name, run, most, {                                                              \
            "jitney key " name, operands, summary, rows, .option_count = COUNT_OF(rows) \
        }                                                                               \
    }
static const action_t actions[] = {
    ACTION("list", list_keys, 0, NULL, plain_options, "Shows the keys and tokens that the head accepts."),
    ACTION("add", add_key, 1, "NAME", add_options, "Makes a key file for a read-only monitor, or for a host."),
    ACTION("revoke", revoke_keys, INT32_MAX, "NAME...", plain_options,
           "Withdraws keys or tokens, from their next message on."),
    ACTION("token", make_token, 0, NULL, token_options,
           "Makes a token with which hosts can join. Into a pipe or a file it prints only that."),
};

static void print_help(void) {
    puts("Usage: jitney key ACTION [OPTION...]\nManages who may connect to this head.\n");
    for (size_t row = 0; row < COUNT_OF(actions); row++) {
        printf("  %-7s %s\n", actions[row].name, actions[row].line.summary);
    }
    puts("\n`jitney key ACTION --help` tells more.");
}

static bool run_action(const action_t *action, int argc, char **argv, char **error) {
    AUTO(key_options_clear) key_options_t asked = {.dir = cluster_dir_find()};
    int first_operand = options_parse_or_exit(&action->line, argc, argv, &asked);
    asked.names = argv + first_operand;
    if (action->most_operands && (first_operand == argc || argc - first_operand > action->most_operands)) {
        return fail(error, "the usage is: %s %s", action->line.program, action->line.operands);
    }
    if (!host_conf_read(asked.dir, &asked.head, error)) {
        return false;
    }
    if (asked.head.part != HOST_HEAD) {
        return fail(error, "keys are kept on the head, and `jitney init` has not made one in %s", asked.dir);
    }
    return (folder_accept(&asked.dir, error) || fail(error, "only the owner of %s may manage its keys", asked.dir)) &&
           action->run(&asked, error);
}

bool key_run(int argc, char **argv, char **error) {
    const char *asked = argv[1];
    if (text_equal(asked, "--help") || text_equal(asked, "-h")) {
        print_help();
        return true;
    }
    for (size_t row = 0; row < COUNT_OF(actions); row++) {
        if (text_equal(actions[row].name, asked)) {
            return run_action(&actions[row], argc - 1, argv + 1, error);
        }
    }
    return fail(error, "say what to do first: list, add, revoke or token");
}
