#include "common/record/measure.h"

#include "common/base/text.h"
#include "common/limits.h"

// What follows a value's first byte.
typedef struct {
    uint8_t count_bytes;     // a big-endian count of this many bytes,
    uint8_t fixed_bytes;     // then this many more,
    uint8_t values_per_unit; // then for each of the count: one byte if 0, else this many values
} layout_t;

enum { FIRST_TYPED = 0xc0, LAST_TYPED = 0xdf };

// clang-format off
static const layout_t typed_layouts[LAST_TYPED - FIRST_TYPED + 1] = {
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},             // nil, unused, false, true
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        // bin
    {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                        // ext
    {0, 4, 0}, {0, 8, 0},                                   // float
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             // uint
    {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             // int
    {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, // fixext
    {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        // str
    {2, 0, 1}, {4, 0, 1},                                   // array
    {2, 0, 2}, {4, 0, 2},                                   // map
};
// clang-format on

typedef struct {
    const uint8_t *next;
    size_t bytes_left;
    size_t item_count;
    size_t most_items;
} reader_t;

static layout_t layout_of(uint8_t first, uint64_t *count) {
    if (first >= FIRST_TYPED && first <= LAST_TYPED) {
        return typed_layouts[first - FIRST_TYPED];
    }
    if (first >= 0xa0 && first < FIRST_TYPED) { // fixstr
        *count = first & 0x1f;
    } else if (first >= 0x80 && first < 0xa0) { // fixmap, fixarray
        *count = first & 0x0f;
        return (layout_t){.values_per_unit = first < 0x90 ? 2 : 1};
    }
    return (layout_t){0};
}

static bool skip(reader_t *reader, uint64_t size, char **error) {
    if (size > reader->bytes_left) {
        return fail(error, "is cut short, or is not msgpack");
    }
    reader->next += size;
    reader->bytes_left -= size;
    return true;
}

static bool measure_value(reader_t *reader, int depth, char **error) {
    if (depth > MAX_MESSAGE_DEPTH) {
        return fail(error, "is nested more than %d deep", MAX_MESSAGE_DEPTH);
    }
    if (++reader->item_count > reader->most_items) {
        return fail(error, "holds " PAST_LIMIT " %zu values", reader->most_items);
    }
    const uint8_t *first = reader->next;
    if (!skip(reader, 1, error)) {
        return false;
    }
    uint64_t count = 0;
    layout_t layout = layout_of(*first, &count);
    if (!skip(reader, layout.count_bytes + layout.fixed_bytes, error)) {
        return false;
    }
    for (int index = 1; index <= layout.count_bytes; index++) {
        count = count << 8 | first[index];
    }
    for (uint64_t index = 0; index < count * layout.values_per_unit; index++) {
        if (!measure_value(reader, depth + 1, error)) {
            return false;
        }
    }
    return layout.values_per_unit || skip(reader, count, error);
}

bool measure_msgpack(bytes_t packed, size_t most_items, char **error) {
    reader_t reader = {.next = (const uint8_t *)packed.data, .bytes_left = packed.size, .most_items = most_items};
    return measure_value(&reader, 1, error) && (reader.bytes_left == 0 || fail(error, "has bytes after its end"));
}
