// Records, framed on a stream of bytes.
#pragma once

#include "common/record/record.h"

bytes_t wire_frame(const record_type_t *type, const void *record);

// Blocks until the whole frame is written. False if the peer has gone.
bool wire_send(int socket, const record_type_t *type, const void *record);

// Gathers a stream's bytes into frames. A zeroed one is empty.
typedef struct {
    char *pending;
} wire_reader_t;

void wire_reader_clear(wire_reader_t *reader);
void wire_reader_add(wire_reader_t *reader, const char *data, size_t size);

// Adds what one read gives. False at the end of the stream.
bool wire_reader_fill(wire_reader_t *reader, int socket);

// Takes the next frame into `record`, which the caller clears. False if no whole frame has come or, with an error, if
// the stream cannot be understood.
bool wire_reader_take(wire_reader_t *reader, const record_type_t *type, void *record, char **error);
