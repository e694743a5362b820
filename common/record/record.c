// Walking, clearing, copying and comparing records.
#include "common/record/record.h"

#include <string.h>

const field_t *record_find_field(const record_type_t *type, const char *name, size_t name_length) {
    EACH_FIELD(field, type) {
        if (field->name_length == name_length && memcmp(field->name, name, name_length) == 0) {
            return field;
        }
    }
    return NULL;
}

void *field_add_value(const field_t *field, void *record) {
    if (!field->is_list) {
        return field_member(field, record);
    }
    char **list = field_member(field, record);
    *list = stbds_arrgrowf(*list, field_value_size(field), 1, 0);
    return memset(field_value(field, record, stbds_header(*list)->length++), 0, field_value_size(field));
}

bool record_is_empty(const record_type_t *type, const void *record) {
    EACH_FIELD(field, type) {
        if (!field_is_empty(field, record)) {
            return false;
        }
    }
    return true;
}

bool field_is_zero(const field_t *field, const void *record) {
    return field_is_pointer(field) ? !*(void *const *)field_member(field, record) : field_is_empty(field, record);
}

size_t field_size(const field_t *field) {
    return field->is_list ? sizeof(void *) : field_value_size(field);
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
        array_release(field_member(field, record));
    }
}

static void free_fields(const record_type_t *type, void *record) {
    EACH_FIELD(field, type) {
        if (field_may_own(field, record)) {
            field_release(field, record);
        }
    }
}

static void detach_fields(const record_type_t *type, void *record);

// Replaces what a shallow copy points to with copies of its own.
static void detach_field(const field_t *field, void *record) {
    size_t count = field_count(field, record);
    if (field->is_list) {
        char **list = field_member(field, record);
        const char *shared = TAKE(*list);
        if (count) {
            *list = memcpy(stbds_arrgrowf(NULL, field_value_size(field), count, 0), shared,
                           count * field_value_size(field));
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
        if (field_may_own(field, record)) {
            detach_field(field, record);
        }
    }
}

void field_assign(const field_t *field, void *target, const void *source) {
    field_release(field, target);
    memcpy(field_member(field, target), field_member(field, source), field_size(field));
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
