#include "common/record/json.h"

#include <sodium.h>

#include "common/base/utf8.h"

json_t *text_to_json(const char *text) {
    AUTO_FREE char *valid = utf8_repair(text_or(text, ""));
    return memory_check(json_string(valid));
}

static json_t *bytes_to_json(const bytes_t *bytes) {
    size_t size = sodium_base64_encoded_len(bytes->size, sodium_base64_VARIANT_ORIGINAL);
    AUTO_FREE char *encoded = memory_allocate(size);
    return text_to_json(
        sodium_bin2base64(encoded, size, (const uint8_t *)bytes->data, bytes->size, sodium_base64_VARIANT_ORIGINAL));
}

static json_t *value_to_json(const field_t *field, const void *value) {
    switch (field->kind) {
    case FIELD_BOOL:
        return json_boolean(*(const bool *)value);
    case FIELD_INT:
        return memory_check(json_integer(*(const int64_t *)value));
    case FIELD_ENUM:
        return text_to_json(field->enumeration()->names[*(const int *)value]);
    case FIELD_TEXT:
        return text_to_json(*(char *const *)value);
    case FIELD_BYTES:
        return bytes_to_json(value);
    case FIELD_RECORD:
        break;
    }
    return record_to_json(field->record(), value);
}

static json_t *field_to_json(const field_t *field, const void *record) {
    if (!field->is_list) {
        return value_to_json(field, field_value(field, record, 0));
    }
    json_t *list = memory_check(json_array());
    for (size_t index = 0; index < field_count(field, record); index++) {
        json_array_append_new(list, value_to_json(field, field_value(field, record, index)));
    }
    return list;
}

json_t *record_to_json(const record_type_t *type, const void *record) {
    json_t *object = memory_check(json_object());
    EACH_FIELD(field, type) {
        json_object_set_new(object, field->name, field_to_json(field, record));
    }
    return object;
}
