// Which nodes a value of Nodes= stands for.
#pragma once

#include "common/conf/conf.h"
#include "common/conf/syntax.h"

// conf_partition_members for any list, among the nodes of the file alone.
bool members_in_file(const conf_t *conf, const char *list, size_t **members, char **error);

// Reports a name in the value of `list`, which may be NULL, that the file does not define.
void members_check(const conf_t *conf, const pair_t *list, findings_t *findings);
