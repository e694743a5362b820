#pragma once

#define JITNEY_VERSION "0.1.0"

// The Slurm release whose interface the commands have. Tools read it from `--version`.
#define SLURM_VERSION "22.05.8"
