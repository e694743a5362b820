#include "common/record/fold.h"

#include <assert.h>
#include <string.h>

// A block is a run of these, each followed by its member's bytes, less any zeros at their end, or by a whole text.
typedef struct __attribute__((packed)) folded {
    uint16_t offset; // of the member, in the outermost record
    uint8_t size;    // of those bytes, or one of these:
} piece_t;
enum { PIECE_END, PIECE_TEXT = UINT8_MAX };

static void add_piece(char **block, piece_t piece, const void *data, size_t size) {
    memcpy(mempcpy(arraddnptr(*block, sizeof piece + size), &piece, sizeof piece), data, size);
}

static void add_fields(char **block, const record_type_t *type, char *record, size_t offset) {
    EACH_FIELD(field, type) {
        char *member = record + field->offset;
        if (field->kind == FIELD_RECORD && !field->is_list) {
            add_fields(block, field->record(), member, offset + field->offset);
        } else if (field_is_zero(field, record)) {
            continue;
        } else if (field->kind == FIELD_TEXT && !field->is_list) {
            AUTO_FREE char *text = *(char **)member;
            add_piece(block, (piece_t){offset + field->offset, PIECE_TEXT}, text, strlen(text) + 1);
        } else {
            size_t size = field_size(field);
            while (!member[size - 1]) {
                size--;
            }
            add_piece(block, (piece_t){offset + field->offset, size}, member, size);
        }
    }
}

folded_t *record_fold(const record_type_t *type, void *record) {
    assert(type->size <= UINT16_MAX);
    AUTO_ARRAY char *block = NULL;
    arrsetcap(block, type->size);
    add_fields(&block, type, record, 0);
    add_piece(&block, (piece_t){.size = PIECE_END}, "", 0);
    memset(record, 0, type->size);
    return memcpy(memory_resize(NULL, arrlenu(block)), block, arrlenu(block));
}

static void spread(const piece_t *piece, char *record, bool copies_texts) {
    while (piece->size != PIECE_END) {
        char *data = (char *)(piece + 1);
        size_t size = piece->size == PIECE_TEXT ? strlen(data) + 1 : piece->size;
        if (piece->size == PIECE_TEXT) {
            *(char **)(record + piece->offset) = copies_texts ? text_copy(data) : data;
        } else {
            memcpy(record + piece->offset, data, size);
        }
        piece = (const piece_t *)(data + size);
    }
}

void record_unfold(const folded_t *folded, void *record) {
    spread(folded, record, true);
}

void record_glance(const folded_t *folded, void *record) {
    spread(folded, record, false);
}
