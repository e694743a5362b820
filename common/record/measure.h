// msgpack-c allocates by the counts that a message declares, and accepts bytes after its end. This comes first.
#pragma once

#include "common/base/bytes.h"

// True if `packed` is exactly one msgpack value, made of at most `most_items`, and not too deeply nested.
bool measure_msgpack(bytes_t packed, size_t most_items, char **error);
