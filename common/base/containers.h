// Growing arrays (arrput, arrlen, ...) and hash maps (hmput, shget, ...) come from stb_ds. NULL is an empty one.
#pragma once

#include <stdint.h>
#include <sys/param.h>

#include "common/base/memory.h"

#define STBDS_REALLOC(context, pointer, size) memory_resize(pointer, size)
#define STBDS_FREE(context, pointer) free(pointer)
#include <stb/stb_ds.h>

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

// Points `item` at each element of a growing array, which must not grow meanwhile.
#define EACH(item, array) for (__typeof__(&*(array)) item = (array); item && item < (array) + arrlen(array); item++)

// Frees a growing array, though not what its elements point to, at the end of the scope.
#define AUTO_ARRAY AUTO(array_release)

static inline void array_release(void *pointer_to_array) {
    void **array = pointer_to_array; // the compiler lets `void *` alias other pointers, and `char *` not
    arrfree(*array);
}

// arrput that takes no room for more, for arrays of which there are very many. stb_ds starts with room for four.
#define array_put_snugly(array, item) ((array) = array_make_room(array, sizeof *(array)), arrput(array, item))
void *array_make_room(void *array, size_t item_size);

// qsort for a growing array, which may be empty.
#define array_sort(array, compare) ((array) ? qsort(array, arrlenu(array), sizeof *(array), compare) : (void)0)

// -1, 0 or 1, for comparison functions.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
