// The commands of sacctmgr. Each prints why it failed, and returns false.
#pragma once

#include "cli/sacctmgr/clauses.h"
#include "cli/sacctmgr/options.h"

bool manager_show(manager_t *manager, const clauses_t *clauses);
bool manager_add(manager_t *manager, const clauses_t *clauses);
bool manager_modify(manager_t *manager, const clauses_t *clauses);
bool manager_delete(manager_t *manager, const clauses_t *clauses);

// These get the words after their own name.
bool manager_dump(manager_t *manager, char *const *words);
bool manager_load(manager_t *manager, char *const *words);
