#pragma once

#include <stdbool.h>
#include <stdint.h>

// By RFC 3629: no overlong forms, no surrogates, nothing past U+10FFFF.
bool utf8_is_valid(const char *text);
// Past the byte order mark, if the text begins with one.
const char *utf8_skip_mark(const char *text);

// A copy, for the caller to free, with U+FFFD for each sequence that is not valid.
char *utf8_repair(const char *text);

// Whether the character can steer a terminal, break a line or turn the rest of it round.
bool utf8_is_control(uint32_t character);
