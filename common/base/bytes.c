#include "common/base/bytes.h"

#include <string.h>

#include "common/base/memory.h"

bytes_t bytes_copy(const void *data, size_t size) {
    bytes_t copy = {.data = memory_allocate(size + 1), .size = size};
    if (size) {
        memcpy(copy.data, data, size);
    }
    return copy;
}

bool bytes_equal(bytes_t a, bytes_t b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

void bytes_free(bytes_t *bytes) {
    free(bytes->data);
    *bytes = (bytes_t){0};
}
