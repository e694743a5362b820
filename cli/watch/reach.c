#include "cli/watch/reach.h"

#include "common/keys/key_file.h"

#define AT(member) .offset = offsetof(reach_t, member)

static const option_t rows[] = {
    {0, "dir", "DIR", "the cluster's folder", option_set_text, AT(dir)},
    {0, "connect", "HOST[:PORT]", "follow this head, from a machine that is no member", option_set_text, AT(head)},
    {0, "key", "FILE", "for that, a key from `jitney key add`", option_set_text, AT(key_file)},
};

const command_line_t reach_options = {.options = rows, .option_count = COUNT_OF(rows)};

// A subscription would wait in silence for a head that was never there, so a first request is made here.
static client_t *connect_from_afar(const reach_t *reach, char **error) {
    AUTO_RECORD(head_address) head = {0};
    AUTO_RECORD(credential) credential = {0};
    if (!reach->head || !reach->key_file || reach->dir) {
        *error = text_copy("--connect and --key go together, and not with --dir");
        return NULL;
    }
    if (!head_address_parse(reach->head, &head, error) || !key_file_read(reach->key_file, &credential, error)) {
        return NULL;
    }
    client_t *client = client_new_remote(&head, &credential);
    AUTO_RECORD(problem) problem = {0};
    if (!client_cluster_info(client, NULL, NULL, &problem)) {
        *error = text_copy(text_or(problem.detail, problem.message));
        client_destroy(&client);
    }
    return client;
}

client_t *reach_cluster(const reach_t *reach, char **error) {
    return reach->head || reach->key_file ? connect_from_afar(reach, error) : client_new(reach->dir);
}
