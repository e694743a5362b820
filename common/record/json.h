// Records as JSON. Only programs that may link Jansson call this.
#pragma once

#include <jansson.h>

#include "common/record/record.h"

// An object with every field, empty ones too. An enumeration is its name, and bytes are in base64.
json_t *record_to_json(const record_type_t *type, const void *record);

// A string, with U+FFFD for whatever is not UTF-8.
json_t *text_to_json(const char *text);
