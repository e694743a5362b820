// A node's generic resources: what `Gres=` on its line comes to, alone and with the devices that gres.conf names.
#pragma once

#include "common/conf/values.h"
#include "common/protocol/node.h"

// NAME[:TYPE][:no_consume][:COUNT],...
extern const value_type_t as_node_gres;
conf_store_t store_node_gres; // node_spec_t: its `resources` and its `gres`

// For a node that has no resources yet: that many GPUs without a type.
void node_gres_give_gpus(node_spec_t *spec, int64_t count);

// Its texts are borrowed.
typedef struct {
    const char *name;
    const char *type;
    const char *file;
    int64_t socket; // that it is near, or -1
} device_t;

// Gives the node's resources their files from `devices`, a growing array, and numbers those of each name in the order
// of their files. Where a name has some files and too few, it gets none, and this fails after it has done the others.
bool node_gres_bind(node_spec_t *spec, device_t *devices, char **error);

// How many GPUs the node hands out, and whether gres.conf has named their files.
int64_t node_gres_gpu_count(const node_spec_t *spec);
bool node_gres_names_gpus(const node_spec_t *spec);
