#pragma once

#include <stdbool.h>

// By RFC 3629: no overlong forms, no surrogates, nothing past U+10FFFF.
bool utf8_is_valid(const char *text);
// Past the byte order mark, if the text begins with one.
const char *utf8_skip_mark(const char *text);

// A copy, for the caller to free, with U+FFFD for each sequence that is not valid.
char *utf8_repair(const char *text);
