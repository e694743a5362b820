// The options with which a monitor names its cluster: --dir, or --connect and --key.
#pragma once

#include "common/bus/client.h"
#include "common/command/options.h"

#define REACH_FIELDS(F) F(TEXT, dir, "--dir") F(TEXT, head, "--connect") F(TEXT, key_file, "--key")
RECORD_TYPE(reach, REACH_FIELDS);

// For a command line's `shared`; its options must start with a reach_t.
extern const command_line_t reach_options;

// NULL, with an error, if the options do not go together or a head that they name does not answer.
client_t *reach_cluster(const reach_t *reach, char **error);
