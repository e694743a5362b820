#include "cli/hosts/starter_conf.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/host/file.h"
#include "common/limits.h"

enum { ROUNDING_MB = 100, MOST_RESERVED_MB = 1000, MOST_DEFAULT_MB = 2000 };

#define STARTER_CONF                                                                        \
    "# After editing, run `scontrol reconfigure`. Only the head has this file.\n"           \
    "ClusterName=jitney\n"                                                                  \
    "\n"                                                                                    \
    "# Megabytes for each CPU of a job that names no memory.\n"                             \
    "DefMemPerCPU=%" PRId64 "\n"                                                            \
    "\n"                                                                                    \
    "# Whoever has used the least of late goes first, so one person's sweep does not\n"     \
    "# keep the others waiting. `sshare -a` and `sprio` show how things stand.\n"           \
    "PriorityType=priority/multifactor\n"                                                   \
    "PriorityWeightFairshare=100000\n"                                                      \
    "PriorityWeightAge=10000\n"                                                             \
    "PriorityDecayHalfLife=7-0\n"                                                           \
    "\n"                                                                                    \
    "# A node that is silent for this many seconds goes DOWN, and its jobs are requeued.\n" \
    "SlurmdTimeout=300\n"                                                                   \
    "\n"                                                                                    \
    "# A host that joins needs no line: it brings the hardware that it finds. Each keeps\n" \
    "# this many megabytes back for its system.\n"                                          \
    "NodeName=DEFAULT MemSpecLimit=%" PRId64 "\n"                                           \
    "\n"                                                                                    \
    "PartitionName=main Nodes=ALL Default=YES\n"                                            \
    "\n"                                                                                    \
    "# For the hosts that join with --features big:\n"                                      \
    "#NodeSet=big_nodes Feature=big\n"                                                      \
    "#PartitionName=big Nodes=big_nodes MaxTime=1-0\n"

static int64_t round_within(int64_t megabytes, int64_t most) {
    return MAX(MIN(megabytes, most) / ROUNDING_MB, 1) * ROUNDING_MB;
}

bool starter_conf_write(const char *path, char **error) {
    int64_t memory_mb = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / MIB;
    int64_t reserved_mb = round_within(memory_mb / 10, MOST_RESERVED_MB);
    int64_t default_mb = round_within((memory_mb - reserved_mb) / sysconf(_SC_NPROCESSORS_ONLN), MOST_DEFAULT_MB);
    AUTO_FREE char *text = text_format(STARTER_CONF, default_mb, reserved_mb);
    return file_replace_durably(path, text, strlen(text), 0644, error);
}
