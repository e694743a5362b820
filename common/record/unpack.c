// Untrusted msgpack into records.
#include "common/record/record.h"

#include <msgpack.h>
#include <string.h>

#include "common/limits.h"
#include "common/record/measure.h"

static bool unpack_record(const record_type_t *type, const msgpack_object *map, void *record, char **error);

static bool unpack_text(const msgpack_object *object, char **text, char **error) {
    if (memchr(object->via.str.ptr, '\0', object->via.str.size)) {
        return fail(error, " holds a zero byte");
    }
    free(*text);
    *text = text_copy_part(object->via.str.size ? object->via.str.ptr : "", object->via.str.size);
    return true;
}

static bool unpack_enum(const enumeration_t *enumeration, const msgpack_object *object, int *value, char **error) {
    int found = enumeration_find(enumeration, object->via.str.ptr, object->via.str.size);
    if (found < 0 && !text_equal(enumeration->names[0], "other")) {
        return fail(error, " cannot be \"%.*s\"", (int)MIN(object->via.str.size, 100), object->via.str.ptr);
    }
    *value = MAX(found, 0);
    return true;
}

// Errors are built from the inside out: " must be text", ".name must be text", ".request.name must be text".
static bool unpack_value(const field_t *field, const msgpack_object *object, void *value, char **error) {
    bool is_string = object->type == MSGPACK_OBJECT_STR || object->type == MSGPACK_OBJECT_BIN; // they share a layout
    switch (field->kind) {
    case FIELD_BOOL:
        if (object->type != MSGPACK_OBJECT_BOOLEAN) {
            return fail(error, " must be true or false");
        }
        *(bool *)value = object->via.boolean;
        return true;
    case FIELD_INT:
        if (object->type != MSGPACK_OBJECT_NEGATIVE_INTEGER &&
            (object->type != MSGPACK_OBJECT_POSITIVE_INTEGER || object->via.u64 > INT64_MAX)) {
            return fail(error, " must be a 64-bit integer");
        }
        *(int64_t *)value = object->via.i64;
        return true;
    case FIELD_ENUM:
        return is_string ? unpack_enum(field->enumeration(), object, value, error) : fail(error, " must be text");
    case FIELD_TEXT:
        return is_string ? unpack_text(object, value, error) : fail(error, " must be text");
    case FIELD_BYTES:
        if (!is_string) {
            return fail(error, " must be binary");
        }
        bytes_free(value);
        *(bytes_t *)value = bytes_copy(object->via.bin.ptr, object->via.bin.size);
        return true;
    case FIELD_RECORD:
        break;
    }
    return unpack_record(field->record(), object, value, error);
}

static bool unpack_field(const field_t *field, const msgpack_object *object, void *record, char **error) {
    if (!field->is_list) {
        return unpack_value(field, object, field_add_value(field, record), error);
    }
    if (object->type != MSGPACK_OBJECT_ARRAY) {
        return fail(error, " must be an array");
    }
    for (size_t index = 0; index < object->via.array.size; index++) {
        if (!unpack_value(field, &object->via.array.ptr[index], field_add_value(field, record), error)) {
            return fail(error, "[%zu]%s", index, *error);
        }
    }
    return true;
}

static bool unpack_record(const record_type_t *type, const msgpack_object *map, void *record, char **error) {
    if (map->type != MSGPACK_OBJECT_MAP) {
        return fail(error, " must be a map");
    }
    for (size_t index = 0; index < map->via.map.size; index++) {
        const msgpack_object_kv *pair = &map->via.map.ptr[index];
        if (pair->key.type != MSGPACK_OBJECT_STR) {
            return fail(error, " has a key that is not a string");
        }
        const field_t *field = record_find_field(type, pair->key.via.str.ptr, pair->key.via.str.size);
        if (field && pair->val.type != MSGPACK_OBJECT_NIL && !unpack_field(field, &pair->val, record, error)) {
            return fail(error, ".%s%s", field->name, *error);
        }
    }
    return true;
}

bool record_unpack_bounded(const record_type_t *type, bytes_t packed, size_t most_items, void *record, char **error) {
    if (!measure_msgpack(packed, most_items, error)) {
        return fail(error, "%s %s", type->name, *error);
    }
    AUTO(msgpack_unpacked_destroy) msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    if (msgpack_unpack_next(&unpacked, packed.data, packed.size, NULL) != MSGPACK_UNPACK_SUCCESS) {
        return fail(error, "%s is not msgpack", type->name);
    }
    return unpack_record(type, &unpacked.data, record, error) || fail(error, "%s%s", type->name, *error);
}

bool record_unpack(const record_type_t *type, bytes_t packed, void *record, char **error) {
    return record_unpack_bounded(type, packed, MAX_MESSAGE_ITEMS, record, error);
}
