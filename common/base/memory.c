#include "common/base/memory.h"

#include <errno.h>
#include <stdio.h>

void *memory_check(void *pointer) {
    if (!pointer) {
        fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
        abort();
    }
    return pointer;
}

void *memory_allocate(size_t size) {
    return memory_check(calloc(1, size ? size : 1));
}

void *memory_resize(void *pointer, size_t size) {
    return memory_check(realloc(pointer, size ? size : 1));
}
