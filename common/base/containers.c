#define STB_DS_IMPLEMENTATION
#include "common/base/containers.h"

void *array_make_room(void *array, size_t item_size) {
    size_t length = arrlenu(array);
    stbds_array_header *header =
        memory_resize(array ? stbds_header(array) : NULL, sizeof *header + (length + 1) * item_size);
    *header = (stbds_array_header){.length = length, .capacity = length + 1};
    return header + 1;
}
