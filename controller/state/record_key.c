#include "controller/state/record_key.h"

#include <sodium/utils.h>

char *record_key(const record_type_t *type, const void *record) {
    AUTO(bytes_free) bytes_t packed = record_pack(type, record);
    size_t size = 2 * packed.size + 1;
    return sodium_bin2hex(memory_allocate(size), size, (const unsigned char *)packed.data, packed.size);
}
