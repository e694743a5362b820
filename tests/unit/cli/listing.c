#include "tests/unit/cli/listing.h"

#include "tests/unit/test.h"

char **listing_arguments(const char *command) {
    char **words = text_split(command, " ");
    arrput(words, NULL);
    return words;
}

void listing_send(const record_type_t *type, void *target, const void *source, char *const *paths) {
    AUTO(selection_destroy) selection_t *selection = paths ? selection_new(type, paths) : NULL;
    AUTO(bytes_free) bytes_t packed = record_pack_selected(type, source, selection);
    AUTO_FREE char *error = NULL;
    ck_assert(record_unpack(type, packed, target, &error));
}

static void fill(const record_type_t *type, void *record, int64_t *count) {
    EACH_FIELD(field, type) {
        void *value = field_add_value(field, record);
        if (field->kind == FIELD_RECORD) {
            fill(field->record(), value, count);
        } else if (field->kind == FIELD_TEXT) {
            *(char **)value = text_copy(field->name);
        } else if (field->kind == FIELD_INT) {
            *(int64_t *)value = ++*count * 1000;
        } else if (field->kind == FIELD_BOOL) {
            *(bool *)value = true;
        } else if (field->kind == FIELD_ENUM) {
            *(int *)value = (int)field->enumeration()->count - 1;
        }
    }
}

void listing_fill(const record_type_t *type, void *record) {
    int64_t count = 0;
    fill(type, record, &count);
}
