#include "common/base/utf8.h"

#include <string.h>
#include <unistr.h>

bool utf8_is_valid(const char *text) {
    return u8_check((const uint8_t *)text, strlen(text)) == NULL;
}
