// Host lists: n[1-3,7],login
#pragma once

#include <stdbool.h>

// Appends the names to `*names`, a list of texts, keeping their order, padding and repeats.
// Commas or blanks part the names. Fails at once, leaving `*names` as it was, if the list is malformed, if there would
// be more than MAX_HOSTLIST_NAMES, or if one would be longer than MAX_HOST_NAME_BYTES.
bool hostlist_expand(const char *list, char ***names, char **error);

// Folds a growing array of names, keeping their order. Expanding the result gives them back.
char *hostlist_fold(char *const *names);

// Orders names as people do: n2 before n10.
int hostlist_compare_names(const char *a, const char *b);
// Sorts a growing array of names in that order.
void hostlist_sort(char **names);
