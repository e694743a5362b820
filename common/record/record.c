// Walking, clearing, copying and comparing records.
#include "common/record/record.h"

#include <string.h>

static size_t value_size(const field_t *field) {
    static const size_t sizes[] = {
        [FIELD_BOOL] = sizeof(bool),   [FIELD_INT] = sizeof(int64_t),   [FIELD_ENUM] = sizeof(int),
        [FIELD_TEXT] = sizeof(char *), [FIELD_BYTES] = sizeof(bytes_t),
    };
    return field->kind == FIELD_RECORD ? field->record()->size : sizes[field->kind];
}

static void *member(const field_t *field, const void *record) {
    return (char *)record + field->offset;
}

const field_t *record_find_field(const record_type_t *type, const char *name, size_t name_length) {
    EACH_FIELD(field, type) {
        if (name_length && field->name[0] == name[0] && strlen(field->name) == name_length &&
            memcmp(field->name, name, name_length) == 0) {
            return field;
        }
    }
    return NULL;
}

size_t field_count(const field_t *field, const void *record) {
    return field->is_list ? arrlenu(*(char **)member(field, record)) : 1;
}

void *field_value(const field_t *field, const void *record, size_t index) {
    return field->is_list ? *(char **)member(field, record) + index * value_size(field) : member(field, record);
}

void *field_add_value(const field_t *field, void *record) {
    if (!field->is_list) {
        return member(field, record);
    }
    char **list = member(field, record);
    *list = stbds_arrgrowf(*list, value_size(field), 1, 0);
    return memset(field_value(field, record, stbds_header(*list)->length++), 0, value_size(field));
}

bool field_is_empty(const field_t *field, const void *record) {
    if (field->is_list) {
        return field_count(field, record) == 0;
    }
    const void *value = member(field, record);
    switch (field->kind) {
    case FIELD_BOOL:
        return !*(const bool *)value;
    case FIELD_INT:
        return *(const int64_t *)value == 0;
    case FIELD_ENUM:
        return *(const int *)value == 0;
    case FIELD_TEXT:
        return text_is_empty(*(char *const *)value);
    case FIELD_BYTES:
        return ((const bytes_t *)value)->size == 0;
    case FIELD_RECORD:
        break;
    }
    const record_type_t *type = field->record();
    EACH_FIELD(inner, type) {
        if (!field_is_empty(inner, value)) {
            return false;
        }
    }
    return true;
}

static void field_clear(const field_t *field, void *record) {
    for (size_t index = 0; index < field_count(field, record); index++) {
        void *value = field_value(field, record, index);
        if (field->kind == FIELD_RECORD) {
            record_clear(field->record(), value);
            continue;
        }
        if (field->kind == FIELD_TEXT) {
            free(*(char **)value);
        } else if (field->kind == FIELD_BYTES) {
            bytes_free(value);
        }
        memset(value, 0, value_size(field));
    }
    if (field->is_list) {
        array_release(member(field, record));
    }
}

void field_assign(const field_t *field, void *target, const void *source) {
    field_clear(field, target);
    for (size_t index = 0; index < field_count(field, source); index++) {
        const void *from = field_value(field, source, index);
        void *to = field_add_value(field, target);
        if (field->kind == FIELD_RECORD) {
            record_assign(field->record(), to, from);
        } else if (field->kind == FIELD_TEXT) {
            *(char **)to = text_copy(*(char *const *)from);
        } else if (field->kind == FIELD_BYTES) {
            const bytes_t *bytes = from;
            *(bytes_t *)to = bytes->data ? bytes_copy(bytes->data, bytes->size) : *bytes;
        } else {
            memcpy(to, from, value_size(field));
        }
    }
}

void record_clear(const record_type_t *type, void *record) {
    EACH_FIELD(field, type) {
        field_clear(field, record);
    }
}

void record_assign(const record_type_t *type, void *target, const void *source) {
    EACH_FIELD(field, type) {
        field_assign(field, target, source);
    }
}

bool record_equal(const record_type_t *type, const void *a, const void *b) {
    AUTO(bytes_free) bytes_t packed_a = record_pack(type, a);
    AUTO(bytes_free) bytes_t packed_b = record_pack(type, b);
    return bytes_equal(packed_a, packed_b);
}
