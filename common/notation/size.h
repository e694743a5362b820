// Amounts of memory and disk, as Slurm's users write and read them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A whole number with K, M (the default), G or T, and perhaps B, in any letter case; rounded up to megabytes.
// Fails past MAX_MEMORY_MB.
bool size_parse_mb(const char *text, int64_t *megabytes);

// As Slurm: 0, 500M, 1G, 1.50G, 1500M.
char *size_format_mb(int64_t megabytes);
// The same for a count of `unit`: a letter of KMGTP, or 0 for bytes.
char *size_format(int64_t count, char unit);
// In the unit that is wanted: 0.06G.
char *size_format_as(int64_t count, char unit, char wanted);
