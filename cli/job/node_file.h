#pragma once

#include <stdbool.h>

// Replaces `*list`, which may be `path`, with the host list that the file holds: host lists between blanks or on lines
// of their own, with # comments. NAME*COUNT, which repeats a name, is that name.
bool node_file_read(const char *path, char **list, char **error);
