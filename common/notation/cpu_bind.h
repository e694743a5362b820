// srun's --cpu-bind: [quiet,|verbose,]TYPE[:LIST]
#pragma once

#include "common/base/text.h"

typedef enum { BIND_AUTOMATIC, BIND_NONE, BIND_EVENLY, BIND_RANK, BIND_MAP, BIND_MASK } bind_rule_t;
typedef enum { BIND_THREADS, BIND_CORES, BIND_DOMAINS, BIND_SOCKETS } bind_unit_t; // a domain is a NUMA node

// Zeroed, it is the default.
typedef struct {
    bind_rule_t rule;
    bind_unit_t unit;
    bool verbose;
    int64_t **sets; // for a map or a mask: the units of the node's first task, of its second, and so on, round again
} cpu_bind_t;

// Fills a zeroed `bind`, which the caller clears even after a failure.
bool cpu_bind_parse(const char *text, cpu_bind_t *bind, char **error);
void cpu_bind_clear(cpu_bind_t *bind);
