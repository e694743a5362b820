// What a cluster, a node, a node set or a partition may be called.
#pragma once

#include <stdbool.h>

// Names go into lists, tables and file names, so they hold no blank, control character, comma, slash, bracket or '='.
bool name_check(const char *name, char **error);
