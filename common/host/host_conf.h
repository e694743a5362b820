// DIR/host.conf: this host's part in a cluster of several hosts. `jitney init` and `jitney join` write it; the daemons
// and `jitney up` read it. A folder without one holds a cluster on this host alone, with no open port.
//
//     Part     Daemons                                              slurm.conf
//     head     broker, controller, and an agent unless `no_agent`   `conf`
//     member   broker, and an agent unless `no_agent`               none
//
// The one agent is for the node `name`, with the hardware that it finds, and registers with `features`.
#pragma once

#include "common/record/record.h"

#define HOST_CONF_FILE "host.conf"

enum { MEMBER_MESSAGE_TIMEOUT_S = 10 }; // until the head has told slurm.conf's

#define HOST_PARTS(E) E(HOST_ALONE, "alone") E(HOST_HEAD, "head") E(HOST_MEMBER, "member")
ENUMERATION(host_part, HOST_PARTS);

#define HOST_CONF_FIELDS(F)                                                           \
    F(ENUM(host_part), part, "`head` or `member`")                                    \
    F(TEXT, name, "This host's name in the cluster, which is also its node's")        \
    F(BOOL, no_agent, "It runs no jobs")                                              \
    F(TEXTS, features, "Its node's, if slurm.conf does not name the node")            \
    F(TEXT, head, "HOST:PORT, as other hosts dial the head. It listens on that port") \
    F(TEXT, conf, "The path of slurm.conf")                                           \
    F(TEXT, listen, "The one address on which to listen, if not on all")
RECORD_TYPE(host_conf, HOST_CONF_FIELDS);

// With no file, `conf` is left empty and its part is HOST_ALONE. An error names the file and the line.
bool host_conf_read(const char *dir, host_conf_t *conf, char **error);
bool host_conf_write(const char *dir, const host_conf_t *conf, char **error);
