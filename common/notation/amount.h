// Counted things, as --gres, --licenses, Gres= and Licenses= list them: gpu:a100:2,bandwidth:4G or matlab:2,ansys
#pragma once

#include "common/record/record.h"

#define GPU "gpu"

#define AMOUNT_FIELDS(F)                          \
    F(TEXT, name, "gpu, matlab")                  \
    F(TEXT, type, "a100; empty for any, or none") \
    F(INT, count, "How many")
RECORD_TYPE(amount, AMOUNT_FIELDS);

// Lists of amounts are growing arrays that own their elements.
#define AUTO_AMOUNTS AUTO(amounts_free) amount_t
void amounts_free(amount_t **amounts);

// A whole number, perhaps with K, M, G, T or P for a power of 1024. Fails past MAX_AMOUNT.
bool amount_parse_count(const char *text, int64_t *count);
// With the largest of those letters that leaves a whole number.
char *amount_format_count(int64_t count);

// NAME[:TYPE][:COUNT],... where a missing count is 1. "none" is an empty list, and gres: or gres/ before a name is
// dropped. These add to `*amounts` as amounts_add does.
bool gres_parse(const char *text, amount_t **amounts, char **error);
// NAME[:COUNT],... or, as of old, NAME*COUNT with semicolons between.
bool licenses_parse(const char *text, amount_t **amounts, char **error);

// For text that has passed those.
amount_t *gres_of(const char *text);
amount_t *licenses_of(const char *text);

// Adds to the element of that name and type, making it if there is none. `count` may be negative.
void amounts_add(amount_t **amounts, const char *name, const char *type, int64_t count);
// The sum over the elements of that name and, unless it is empty, that type.
int64_t amounts_count(const amount_t *amounts, const char *name, const char *type);
