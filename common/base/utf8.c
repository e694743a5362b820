#include "common/base/utf8.h"

#include <string.h>
#include <unistr.h>

#include "common/base/containers.h"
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

bool utf8_is_control(uint32_t character) {
    static const struct {
        uint32_t first, last;
    } controls[] = {
        {0x00, 0x1f},     // C0
        {0x7f, 0x9f},     // DEL and C1
        {0x2028, 0x202e}, // separators of lines and paragraphs; embeddings and overrides of direction
        {0x2066, 0x2069}, // isolates of direction
    };
    for (size_t row = 0; row < COUNT_OF(controls) && character >= controls[row].first; row++) {
        if (character <= controls[row].last) {
            return true;
        }
    }
    return false;
}
