// A run of bytes that may hold zeros.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *data;
    size_t size;
} bytes_t;

// The copy is followed by a zero byte that `size` does not count, so that it can also be read as text.
bytes_t bytes_copy(const void *data, size_t size);
bool bytes_equal(bytes_t a, bytes_t b);
void bytes_free(bytes_t *bytes);
