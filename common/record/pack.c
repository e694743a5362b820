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

static void pack_record(msgpack_packer *packer, const record_type_t *type, const void *record,
                        const selection_t *selection);

// File names and variables need not be UTF-8, and readers in other languages refuse a string that is not.
static void pack_text(msgpack_packer *packer, const char *text) {
    text = text_or(text, "");
    size_t length = strlen(text);
    if (u8_check((const uint8_t *)text, length)) {
        msgpack_pack_bin_with_body(packer, text, length);
    } else {
        msgpack_pack_str_with_body(packer, text, length);
    }
}

static void pack_value(msgpack_packer *packer, const field_t *field, const void *value, const selection_t *part) {
    switch (field->kind) {
    case FIELD_BOOL:
        (*(const bool *)value ? msgpack_pack_true : msgpack_pack_false)(packer);
        break;
    case FIELD_INT:
        msgpack_pack_int64(packer, *(const int64_t *)value);
        break;
    case FIELD_ENUM:
        pack_text(packer, field->enumeration()->names[*(const int *)value]);
        break;
    case FIELD_TEXT:
        pack_text(packer, *(char *const *)value);
        break;
    case FIELD_BYTES:
        msgpack_pack_bin_with_body(packer, ((const bytes_t *)value)->data, ((const bytes_t *)value)->size);
        break;
    case FIELD_RECORD:
        pack_record(packer, field->record(), value, part);
        break;
    }
}

static void pack_record(msgpack_packer *packer, const record_type_t *type, const void *record,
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
    msgpack_pack_map(packer, count);
    for (size_t at = 0; at < count; at++) {
        size_t index = sent[at];
        const field_t *field = &type->fields[index];
        const selection_t *part = selection && !selection->choices[index].whole ? selection->choices[index].part : NULL;
        msgpack_pack_str_with_body(packer, field->name, field->name_length);
        if (field->is_list) {
            msgpack_pack_array(packer, field_count(field, record));
        }
        for (size_t element = 0, length = field_count(field, record); element < length; element++) {
            pack_value(packer, field, field_value(field, record, element), part);
        }
    }
}

typedef struct {
    bytes_t bytes;
    size_t capacity;
} buffer_t;

// msgpack's own buffer starts at 8 KiB and reports a failed allocation to every call; this one does neither.
static int buffer_write(void *context, const char *data, size_t size) {
    buffer_t *buffer = context;
    if (buffer->bytes.size + size > buffer->capacity) {
        buffer->capacity = MAX(512, 2 * (buffer->bytes.size + size));
        buffer->bytes.data = memory_resize(buffer->bytes.data, buffer->capacity);
    }
    memcpy(buffer->bytes.data + buffer->bytes.size, data, size);
    buffer->bytes.size += size;
    return 0;
}

bytes_t record_pack_selected(const record_type_t *type, const void *record, const selection_t *selection) {
    buffer_t buffer = {0};
    msgpack_packer packer;
    msgpack_packer_init(&packer, &buffer, buffer_write);
    pack_record(&packer, type, record, selection);
    return buffer.bytes;
}

bytes_t record_pack_list_of_packed(const char *field, const bytes_t *elements) {
    buffer_t buffer = {0};
    msgpack_packer packer;
    msgpack_packer_init(&packer, &buffer, buffer_write);
    msgpack_pack_map(&packer, 1);
    pack_text(&packer, field);
    msgpack_pack_array(&packer, arrlenu(elements));
    EACH(element, elements) {
        buffer_write(&buffer, (const char *)element->data, element->size);
    }
    return buffer.bytes;
}

bytes_t record_pack(const record_type_t *type, const void *record) {
    return record_pack_selected(type, record, NULL);
}
