#include "common/host/wire_stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/limits.h"

enum { WIRE_VERSION = 1 }; // rises only with a change that unknown keys cannot carry
enum { READ_BYTES = 64 * KIB };

typedef struct {
    uint32_t version;
    uint32_t size;
} header_t;

bytes_t wire_frame(const record_type_t *type, const void *record) {
    AUTO(bytes_free) bytes_t packed = record_pack(type, record);
    header_t header = {.version = WIRE_VERSION, .size = packed.size};
    bytes_t frame = {.data = memory_allocate(sizeof header + packed.size), .size = sizeof header + packed.size};
    memcpy(mempcpy(frame.data, &header, sizeof header), packed.data, packed.size);
    return frame;
}

bool wire_send(int socket, const record_type_t *type, const void *record) {
    AUTO(bytes_free) bytes_t frame = wire_frame(type, record);
    return file_write_descriptor(socket, frame.data, frame.size);
}

void wire_reader_clear(wire_reader_t *reader) {
    arrfree(reader->pending);
}

void wire_reader_add(wire_reader_t *reader, const char *data, size_t size) {
    if (size) {
        memcpy(arraddnptr(reader->pending, size), data, size);
    }
}

bool wire_reader_fill(wire_reader_t *reader, int socket) {
    char data[READ_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(read(socket, data, sizeof data));
    wire_reader_add(reader, data, MAX(size, 0));
    return size > 0;
}

bool wire_reader_take(wire_reader_t *reader, const record_type_t *type, void *record, char **error) {
    header_t header;
    if (arrlenu(reader->pending) < sizeof header) {
        return false;
    }
    memcpy(&header, reader->pending, sizeof header);
    if (header.version != WIRE_VERSION) {
        return fail(error, "the peer speaks version %u of the holders' protocol, not %d", header.version, WIRE_VERSION);
    }
    if (header.size > MAX_FRAME_BYTES) {
        return fail(error, "a frame is larger than the limit of %d bytes", MAX_FRAME_BYTES);
    }
    if (arrlenu(reader->pending) < sizeof header + header.size) {
        return false;
    }
    bool understood = record_unpack(type, (bytes_t){reader->pending + sizeof header, header.size}, record, error);
    arrdeln(reader->pending, 0, sizeof header + header.size);
    if (arrlen(reader->pending) == 0) {
        wire_reader_clear(reader); // or every later holder would inherit the room that one large script took
    }
    return understood;
}
