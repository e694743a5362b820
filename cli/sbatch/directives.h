// The words of a script's #SBATCH lines, or of those of another scheduler.
#pragma once

#include "common/record/record.h"

#define DIRECTIVES_FIELDS(F) F(TEXTS, words, "Without quotes and comments") F(INTS, lines, "Of each word, from 1")
RECORD_TYPE(directives, DIRECTIVES_FIELDS);

typedef enum { DIALECT_SBATCH, DIALECT_PBS, DIALECT_BSUB } dialect_t;

// On failure `*line` says where.
bool directives_read(const char *script, dialect_t dialect, directives_t *directives, int64_t *line, char **error);
