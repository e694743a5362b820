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
        if (field->name_length == name_length && memcmp(field->name, name, name_length) == 0) {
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

static bool is_pointer(const field_t *field) {
    return field->is_list || field->kind == FIELD_TEXT || field->kind == FIELD_BYTES;
}

bool field_is_zero(const field_t *field, const void *record) {
    return is_pointer(field) ? !*(void *const *)member(field, record) : field_is_empty(field, record);
}

size_t field_size(const field_t *field) {
    return field->is_list ? sizeof(void *) : value_size(field);
}

// Most fields are numbers or empty, and are passed over with one test.
static bool owns_something(const field_t *field, const void *record) {
    return is_pointer(field) ? !field_is_zero(field, record) : field->kind == FIELD_RECORD;
}

static void free_fields(const record_type_t *type, void *record);

void field_release(const field_t *field, void *record) {
    for (size_t index = 0, count = field_count(field, record); index < count; index++) {
        void *value = field_value(field, record, index);
        if (field->kind == FIELD_RECORD) {
            free_fields(field->record(), value);
        } else if (field->kind == FIELD_TEXT) {
            free(*(char **)value);
        } else if (field->kind == FIELD_BYTES) {
            bytes_free(value);
        }
    }
    if (field->is_list) {
        array_release(member(field, record));
    }
}

static void free_fields(const record_type_t *type, void *record) {
    EACH_FIELD(field, type) {
        if (owns_something(field, record)) {
            field_release(field, record);
        }
    }
}

static void detach_fields(const record_type_t *type, void *record);

// Replaces what a shallow copy points to with copies of its own.
static void detach_field(const field_t *field, void *record) {
    size_t count = field_count(field, record);
    if (field->is_list) {
        char **list = member(field, record);
        const char *shared = TAKE(*list);
        if (count) {
            *list = memcpy(stbds_arrgrowf(NULL, value_size(field), count, 0), shared, count * value_size(field));
            stbds_header(*list)->length = count;
        }
    }
    for (size_t index = 0; index < count; index++) {
        void *value = field_value(field, record, index);
        if (field->kind == FIELD_RECORD) {
            detach_fields(field->record(), value);
        } else if (field->kind == FIELD_TEXT) {
            *(char **)value = text_copy(*(char **)value);
        } else if (field->kind == FIELD_BYTES && ((bytes_t *)value)->data) {
            *(bytes_t *)value = bytes_copy(((bytes_t *)value)->data, ((bytes_t *)value)->size);
        }
    }
}

static void detach_fields(const record_type_t *type, void *record) {
    EACH_FIELD(field, type) {
        if (owns_something(field, record)) {
            detach_field(field, record);
        }
    }
}

void field_assign(const field_t *field, void *target, const void *source) {
    field_release(field, target);
    memcpy(member(field, target), member(field, source), field_size(field));
    detach_field(field, target);
}

void record_clear(const record_type_t *type, void *record) {
    free_fields(type, record);
    memset(record, 0, type->size);
}

void record_assign(const record_type_t *type, void *target, const void *source) {
    free_fields(type, target);
    memcpy(target, source, type->size);
    detach_fields(type, target);
}

bool record_equal(const record_type_t *type, const void *a, const void *b) {
    AUTO(bytes_free) bytes_t packed_a = record_pack(type, a);
    AUTO(bytes_free) bytes_t packed_b = record_pack(type, b);
    return bytes_equal(packed_a, packed_b);
}
