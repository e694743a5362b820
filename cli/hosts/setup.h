// What `jitney init` and `jitney join` share: the folder, host.conf and the host's own key.
#pragma once

#include "cli/cluster/folder.h"
#include "common/host/host_conf.h"
#include "common/keys/credential.h"

// The rows of a command whose options are a `type` with the members `dir`, `host` and `foreground`.
// clang-format off
#define SETUP_OPTIONS(type)                                                                   \
    {0, "name", "NAME", "this host's name in the cluster, and its node's (the host name)",    \
     option_set_text, .offset = offsetof(type, host.name)},                                   \
    {0, "no-agent", NULL, "run no jobs on this host",                                         \
     option_set_flag, .offset = offsetof(type, host.no_agent)},                               \
    {0, "features", "LIST", "features of this node, unless slurm.conf names it",              \
     option_add_texts, .offset = offsetof(type, host.features)},                              \
    {0, "foreground", NULL, "stay, as `jitney up --foreground` does; for containers",         \
     option_set_flag, .offset = offsetof(type, foreground)},                                  \
    DIR_OPTION(type)
// clang-format on

// Prepares `*dir` and its key folder. Fills in what `host` lacks from the host.conf that is there, which must be for
// the same part.
bool setup_begin(char **dir, host_conf_t *host, char **error);

// Gives `host` the machine's name if it has none, and checks it. Fails if daemons run here with other settings.
bool setup_check(const char *dir, host_conf_t *host, char **error);

bool setup_has_own_key(const char *dir);
bool setup_read_own_key(const char *dir, credential_t *credential, char **error);
bool setup_write_own_key(const char *dir, const credential_t *credential, char **error);
