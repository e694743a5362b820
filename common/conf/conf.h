// A site's slurm.conf, read and checked.
#pragma once

#include "common/conf/findings.h"
#include "common/protocol/node.h"
#include "common/protocol/partition.h"

#define NODE_SET_FIELDS(F)                       \
    F(TEXT, name, "NodeSet")                     \
    F(TEXT, nodes, "Nodes: a host list, or ALL") \
    F(TEXT, feature, "Feature: also the nodes that have it")
RECORD_TYPE(node_set, NODE_SET_FIELDS);

#define CONF_FIELDS(F)                                                                             \
    F(TEXT, path, "Of the main file")                                                              \
    F(RECORD(settings), settings, "With defaults where the file is silent")                        \
    F(RECORDS(node_spec), nodes, "One for each node, in the file's order")                         \
    F(RECORD(node_spec), node_defaults, "NodeName=DEFAULT at the file's end, for hosts that join") \
    F(RECORDS(node_set), node_sets, "In the file's order")                                         \
    F(RECORDS(partition), partitions, "In the file's order; at most one is the default")           \
    F(RECORD(configuration), shown, "For scontrol show config, and the warnings")
RECORD_TYPE(conf, CONF_FIELDS);

// Reads `path` and what it includes into `conf`, which starts empty and is left so on failure. cgroup.conf, gres.conf
// and plugstack.conf beside it are read too. An error or a warning starts with "FILE:LINE: ", or with
// "FILE: " if it is about the whole file.
bool conf_read(const char *path, conf_t *conf, char **error);

// The same from text, which includes nothing; `name` stands for the file in messages.
bool conf_parse(const char *name, const char *text, conf_t *conf, char **error);

// Reads as conf_read does, but goes on after a mistake, and sorts every key. After a mistake, `conf` is incomplete.
void conf_survey(const char *path, conf_t *conf, findings_t *findings);

// A partition as a bare PartitionName line leaves it.
partition_t conf_new_partition(const char *name);

// Applies one KEY=VALUE of a PartitionName line. A key that Jitney does not honour is an error here,
// and an error changes nothing.
bool conf_set_partition_key(partition_t *partition, const char *key, const char *value, char **error);

// Which of `nodes`, a growing array, the partition has: their positions, ascending, appended to `*members`.
// Fails if it names something that is neither one of them nor a node set; `*members` then holds the rest.
bool conf_partition_members(const conf_t *conf, const partition_t *partition, const node_spec_t *const *nodes,
                            size_t **members, char **error);
