// Raw bytes as an envelope, and as the body of every message.
#include "common/limits.h"
#include "tests/fuzz/script.h"
#include "tests/fuzz/targets.h"

static void read_as(const record_type_t *type, bytes_t input) {
    AUTO_FREE void *first = memory_allocate(type->size);
    AUTO_FREE void *second = memory_allocate(type->size);
    AUTO_FREE char *error = NULL;
    if (record_unpack_bounded(type, input, MAX_REQUEST_ITEMS, first, &error)) {
        AUTO(bytes_free) bytes_t packed = record_pack(type, first);
        assert(record_unpack(type, packed, second, &error) && record_equal(type, first, second));
    } else {
        assert(error);
    }
    record_clear(type, first);
    record_clear(type, second);
}

// The first byte chooses the type.
void fuzz_record(bytes_t input) {
    if (input.size) {
        size_t row = (unsigned char)input.data[0] % (message_row_count + 1);
        read_as(row ? message_rows[row - 1].body() : envelope_type(), (bytes_t){input.data + 1, input.size - 1});
    }
}
