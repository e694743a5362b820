// Records into msgpack.
#include "common/record/record.h"

#include <msgpack.h>
#include <string.h>
#include <unistr.h>

typedef struct {
    bool whole;
    selection_t *part; // of a record that is not taken whole
} choice_t;

struct selection {
    choice_t *choices; // one for each field
    size_t *chosen;    // the indices of those that are taken, whole or in part
};

static selection_t *selection_of_nothing(const record_type_t *type) {
    selection_t *selection = NEW(selection_t);
    EACH_FIELD(field, type) {
        arrput(selection->choices, (choice_t){0});
    }
    return selection;
}

static void select_path(selection_t *selection, const record_type_t *type, const char *path) {
    size_t length = strcspn(path, ".");
    const field_t *field = record_find_field(type, path, length);
    if (!field) {
        return;
    }
    choice_t *choice = &selection->choices[field - type->fields];
    if (path[length] && field->kind != FIELD_RECORD) {
        return;
    }
    if (!choice->whole && !choice->part) {
        arrput(selection->chosen, field - type->fields);
    }
    if (!path[length]) {
        choice->whole = true;
    } else {
        choice->part = choice->part ? choice->part : selection_of_nothing(field->record());
        select_path(choice->part, field->record(), path + length + 1);
    }
}

selection_t *selection_new(const record_type_t *type, char *const *paths) {
    selection_t *selection = selection_of_nothing(type);
    EACH(path, paths) {
        select_path(selection, type, *path);
    }
    return selection;
}

void selection_destroy(selection_t **selection) {
    if (*selection) {
        EACH(choice, (*selection)->choices) {
            selection_destroy(&choice->part);
        }
        arrfree((*selection)->choices);
        arrfree((*selection)->chosen);
        free(TAKE(*selection));
    }
}

typedef struct {
    bytes_t bytes;
    size_t capacity;
} buffer_t;

__attribute__((noinline)) static void buffer_grow(buffer_t *buffer, size_t more) {
    buffer->capacity = MAX(512, 2 * (buffer->bytes.size + more));
    buffer->bytes.data = memory_resize(buffer->bytes.data, buffer->capacity);
}

// msgpack's own buffer starts at 8 KiB and reports a failed allocation to every call; this one does neither.
static inline int buffer_write(void *context, const char *data, size_t size) {
    buffer_t *buffer = context;
    if (buffer->bytes.size + size > buffer->capacity) {
        buffer_grow(buffer, size);
    }
    memcpy(buffer->bytes.data + buffer->bytes.size, data, size);
    buffer->bytes.size += size;
    return 0;
}

// Made where it is used, so that the compiler sees which function it writes with.
#define PACKER(buffer) (&(msgpack_packer){buffer, buffer_write})

static void pack_record(buffer_t *buffer, const record_type_t *type, const void *record, const selection_t *selection);

// File names and variables need not be UTF-8, and readers in other languages refuse a string that is not.
__attribute__((flatten)) static void pack_text(buffer_t *buffer, const char *text) {
    text = text_or(text, "");
    size_t length = strlen(text);
    if (u8_check((const uint8_t *)text, length)) {
        msgpack_pack_bin_with_body(PACKER(buffer), text, length);
    } else {
        msgpack_pack_str_with_body(PACKER(buffer), text, length);
    }
}

static void pack_value(buffer_t *buffer, const field_t *field, const void *value, const selection_t *part) {
    switch (field->kind) {
    case FIELD_BOOL:
        (*(const bool *)value ? msgpack_pack_true : msgpack_pack_false)(PACKER(buffer));
        break;
    case FIELD_INT:
        msgpack_pack_int64(PACKER(buffer), *(const int64_t *)value);
        break;
    case FIELD_ENUM:
        pack_text(buffer, field->enumeration()->names[*(const int *)value]);
        break;
    case FIELD_TEXT:
        pack_text(buffer, *(char *const *)value);
        break;
    case FIELD_BYTES:
        msgpack_pack_bin_with_body(PACKER(buffer), ((const bytes_t *)value)->data, ((const bytes_t *)value)->size);
        break;
    case FIELD_RECORD:
        pack_record(buffer, field->record(), value, part);
        break;
    }
}

__attribute__((flatten)) static void pack_record(buffer_t *buffer, const record_type_t *type, const void *record,
                                                 const selection_t *selection) {
    size_t sent[type->field_count];
    size_t count = 0;
    for (size_t at = 0, end = selection ? arrlenu(selection->chosen) : type->field_count; at < end; at++) {
        size_t index = selection ? selection->chosen[at] : at;
        const field_t *field = &type->fields[index];
        if (field->kind == FIELD_ENUM || !field_is_empty(field, record)) {
            sent[count++] = index;
        }
    }
    msgpack_pack_map(PACKER(buffer), count);
    for (size_t at = 0; at < count; at++) {
        size_t index = sent[at];
        const field_t *field = &type->fields[index];
        const selection_t *part = selection && !selection->choices[index].whole ? selection->choices[index].part : NULL;
        msgpack_pack_str_with_body(PACKER(buffer), field->name, field->name_length);
        if (field->is_list) {
            msgpack_pack_array(PACKER(buffer), field_count(field, record));
        }
        for (size_t element = 0, length = field_count(field, record); element < length; element++) {
            pack_value(buffer, field, field_value(field, record, element), part);
        }
    }
}

bytes_t record_pack_selected(const record_type_t *type, const void *record, const selection_t *selection) {
    buffer_t buffer = {0};
    pack_record(&buffer, type, record, selection);
    return buffer.bytes;
}

bytes_t record_pack_list_of_packed(const char *field, const bytes_t *elements) {
    enum { MOST_HEADER_BYTES = 16 };
    buffer_t buffer = {.capacity = MOST_HEADER_BYTES + strlen(field)};
    EACH(element, elements) {
        buffer.capacity += element->size;
    }
    buffer.bytes.data = memory_resize(NULL, buffer.capacity);
    msgpack_pack_map(PACKER(&buffer), 1);
    pack_text(&buffer, field);
    msgpack_pack_array(PACKER(&buffer), arrlenu(elements));
    EACH(element, elements) {
        buffer_write(&buffer, (const char *)element->data, element->size);
    }
    return buffer.bytes;
}

bytes_t record_pack(const record_type_t *type, const void *record) {
    return record_pack_selected(type, record, NULL);
}
