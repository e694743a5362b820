// What kind of cluster `jitney up` was asked for. The folder remembers the last one.
#pragma once

#include "common/conf/conf.h"
#include "common/host/host_conf.h"

// An empty shape is this machine as one node.
#define SHAPE_FIELDS(F)                                                                        \
    F(TEXT, conf_path, "--conf, made absolute")                                                \
    F(INT, nodes, "--nodes; if set, so are the next two")                                      \
    F(INT, cpus, "--cpus")                                                                     \
    F(INT, memory_mb, "--mem")                                                                 \
    F(INT, gpus, "--gpus")                                                                     \
    F(RECORD(host_conf), host, "After `jitney init` or `jitney join` this is all that is set") \
    F(TEXT, machine, "This machine's NodeName line, as it was when the configuration was generated")
RECORD_TYPE(shape, SHAPE_FIELDS);

// Turns options into a shape: checks that they go together, and fills in defaults.
bool shape_complete(shape_t *shape, char **error);

// Whether its nodes only claim their hardware.
bool shape_is_pretend(const shape_t *shape);

// Whether both were asked for in the same way.
bool shape_matches(const shape_t *a, const shape_t *b);

// As the options that ask for it.
char *shape_describe(const shape_t *shape);

// The last shape started in `dir`; an empty one if there is none.
bool shape_recall(const char *dir, shape_t *shape, char **error);

// Makes `shape` the folder's, and reads its configuration. Without --conf that is DIR/generated.conf, which is written
// only when the shape or the machine has changed, so that edits last. Nothing is remembered of a bad configuration.
bool shape_adopt(const char *dir, shape_t *shape, conf_t *conf, char **error);

// Reads the configuration of the folder's shape.
bool shape_read_conf(const char *dir, const shape_t *shape, conf_t *conf, char **error);
