// Job ids and states, as users list them in filters.
#pragma once

#include "common/base/text.h"

// The name of the state with this name or code, in any letter case; NULL if there is none. Slurm's states that no job
// is ever in here count too, since tools ask for them.
const char *job_state_named(const char *word);

// Splits at the commas that are not between brackets: 7,8_[1,3]
char **job_list_split(const char *list);
