// How well one job used what it was given, in the words of Slurm's seff.
#pragma once

#include <stdio.h>

#include "cli/history/entry.h"

void efficiency_print(const entry_t *job, FILE *stream);
