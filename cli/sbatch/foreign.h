// #PBS and #BSUB lines, which sbatch reads as Slurm's does.
#pragma once

#include "cli/sbatch/options.h"

// Their target is an sbatch_options_t.
extern const command_line_t pbs_command_line;
extern const command_line_t bsub_command_line;
