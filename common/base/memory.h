// Allocation that cannot fail: when memory runs out, the program aborts here.
#pragma once

#include <stddef.h>
#include <stdlib.h>

// Returns `pointer`, the result of an allocating call, unless it is NULL.
void *memory_check(void *pointer) __attribute__((returns_nonnull));

// Zeroed memory.
void *memory_allocate(size_t size) __attribute__((malloc, returns_nonnull));
void *memory_resize(void *pointer, size_t size) __attribute__((returns_nonnull));

#define NEW(type) ((type *)memory_allocate(sizeof(type)))

// `AUTO(f) T variable = ...;` calls f(&variable) at the end of the scope.
#define AUTO(function) __attribute__((cleanup(function)))
#define AUTO_FREE AUTO(memory_release)

static inline void memory_release(void *pointer_to_pointer) {
    free(*(void **)pointer_to_pointer);
}

// The value of `variable`, which is left zeroed: ownership moves.
#define TAKE(variable)                                   \
    __extension__({                                      \
        __typeof__(variable) taken_ = (variable);        \
        __builtin_memset(&(variable), 0, sizeof taken_); \
        taken_;                                          \
    })
