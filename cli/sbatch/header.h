// The options that a script gives itself.
#pragma once

#include "cli/sbatch/options.h"

// Applies the #SBATCH lines, and then any #PBS and #BSUB lines unless they or `options` say to ignore those.
// On failure `*line` says where; there is no error if getopt has already named the cause.
bool header_apply(const char *script, sbatch_options_t *options, int64_t *line, char **error);
