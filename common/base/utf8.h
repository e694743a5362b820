#pragma once

#include <stdbool.h>

// By RFC 3629: no overlong forms, no surrogates, nothing past U+10FFFF.
bool utf8_is_valid(const char *text);
