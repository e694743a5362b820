#include "common/base/utf8.h"

#include <string.h>
#include <unistr.h>

#include "common/base/memory.h"

bool utf8_is_valid(const char *text) {
    return u8_check((const uint8_t *)text, strlen(text)) == NULL;
}

char *utf8_repair(const char *text) {
    const uint8_t *next = (const uint8_t *)text;
    const uint8_t *end = next + strlen(text);
    size_t most_bytes = strlen(text) * strlen("\uFFFD");
    uint8_t *repaired = memory_allocate(most_bytes + 1);
    for (size_t length = 0; next < end;) {
        ucs4_t character = 0;
        next += u8_mbtouc(&character, next, (size_t)(end - next));
        length += (size_t)u8_uctomb(repaired + length, character, (ptrdiff_t)(most_bytes - length));
    }
    return (char *)repaired;
}

const char *utf8_skip_mark(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}
