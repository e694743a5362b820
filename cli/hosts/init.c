// jitney init
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cli/hosts/hosts.h"
#include "cli/hosts/services.h"
#include "cli/hosts/setup.h"
#include "cli/hosts/starter_conf.h"
#include "cli/hosts/token.h"
#include "common/bus/dial.h"
#include "common/conf/conf.h"
#include "common/host/file.h"

typedef struct {
    char *dir;
    host_conf_t host;
    bool foreground;
    token_terms_t terms;
    char *token_file;
} init_options_t;

#define MEMBER(name) .offset = offsetof(init_options_t, name)
static const option_t options[] = {
    {0, "address", "HOST[:PORT]", "what others dial, and the port (the host name, 7460)", option_set_text,
     MEMBER(host.head)},
    {0, "listen", "ADDRESS", "listen on this IP address only", option_set_text, MEMBER(host.listen)},
    {0, "conf", "FILE", "use this slurm.conf, and write no starter", option_set_text, MEMBER(host.conf)},
    {0, "token-file", "FILE", "write the token there, and do not print it", option_set_text, MEMBER(token_file)},
    TOKEN_OPTIONS(init_options_t),
    SETUP_OPTIONS(init_options_t),
};

static const command_line_t command_line = {
    .program = "jitney init",
    .summary =
        "Makes this host the head of a cluster: writes its key and a starter slurm.conf, starts its daemons (as\n"
        "services, under root with systemd), and prints the line with which other hosts join.\n"
        "Run again, it keeps the keys, the file and the earlier options, and makes a new token.",
    .options = options,
    .option_count = COUNT_OF(options),
};

static void init_options_clear(init_options_t *asked) {
    free(asked->dir);
    host_conf_clear(&asked->host);
    free(asked->token_file);
}

static bool settle_address(host_conf_t *host, char **error) {
    struct utsname machine;
    uname(&machine);
    AUTO_RECORD(head_address) address = {0};
    if (!head_address_parse(text_or(host->head, machine.nodename), &address, error)) {
        return false;
    }
    free(host->head);
    host->head = head_address_format(&address);
    return true;
}

static bool settle_conf(const char *dir, host_conf_t *host, char **error) {
    AUTO_FREE char *starter = text_format("%s/slurm.conf", dir);
    if (!host->conf) {
        text_set(&host->conf, starter);
    } else if (host->conf[0] != '/') {
        AUTO_FREE char *here = get_current_dir_name();
        text_replace_formatted(&host->conf, "%s/%s", text_or(here, "."), host->conf);
    }
    if (text_equal(host->conf, starter) && access(starter, F_OK) < 0 && !starter_conf_write(starter, error)) {
        return false;
    }
    AUTO_RECORD(conf) conf = {0};
    return conf_read(host->conf, &conf, error);
}

static bool make_own_key(const char *dir, const host_conf_t *host, char **error) {
    AUTO_RECORD(credential) own = credential_new(host->name, NULL);
    return setup_has_own_key(dir) || setup_write_own_key(dir, &own, error);
}

static void invite(const init_options_t *asked, const char *token) {
    AUTO_FREE char *how =
        asked->token_file ? text_format("--token-file %s", asked->token_file) : text_format("--token %s", token);
    printf("The cluster's settings are in %s.\n", asked->host.conf);
    token_print_invitation(&asked->host, how, &asked->terms);
}

bool init_run(int argc, char **argv, char **error) {
    AUTO(init_options_clear) init_options_t asked = {.dir = cluster_dir_own(), .host.part = HOST_HEAD};
    options_parse_or_exit(&command_line, argc, argv, &asked);
    host_conf_t *host = &asked.host;
    if (!setup_begin(&asked.dir, host, error) || !settle_address(host, error) || !settle_conf(asked.dir, host, error) ||
        !setup_check(asked.dir, host, error) || !make_own_key(asked.dir, host, error) ||
        !host_conf_write(asked.dir, host, error)) {
        return false;
    }
    if (!asked.foreground && !services_start(asked.dir, host, false, error)) {
        return false;
    }
    AUTO_FREE char *token = token_make(asked.dir, &asked.terms, error);
    if (!token || (asked.token_file && !file_replace(asked.token_file, token, strlen(token), 0600, error))) {
        return false;
    }
    invite(&asked, token);
    return !asked.foreground || services_start(asked.dir, host, true, error);
}
