#include "cli/table/layout.h"

#include <ctype.h>
#include <string.h>

#include "common/limits.h"

enum { NAMED_COLUMN_WIDTH = 20 };

// Reads [.][WIDTH], and returns what follows.
static const char *read_shape(const char *text, slot_t *slot) {
    slot->right = *text == '.';
    for (text += slot->right; isdigit((unsigned char)*text); text++) {
        slot->width = MIN(slot->width * 10 + (*text - '0'), MAX_COLUMN_WIDTH);
    }
    return text;
}

static void add_text(layout_t *layout, char *text) { // NOLINT(readability-non-const-parameter): the slot takes it
    arrput(layout->slots, (slot_t){.suffix = text});
}

static void add_every_letter(layout_t *layout, const column_set_t *set) {
    const char *separator = "";
    for (const char *letter = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"; *letter; letter++) {
        const column_t *column = column_find_letter(set, *letter);
        if (column) {
            add_text(layout, text_copy(separator));
            char *suffix = isupper(*letter) ? text_copy(set->all_capital_suffix) : NULL;
            arrput(layout->slots, ((slot_t){.column = column, .suffix = suffix}));
            separator = "|";
        }
    }
}

// `piece` is all between one % and the next.
static void add_lettered(layout_t *layout, const column_set_t *set, const char *piece) {
    if (strcasecmp(piece, "all") == 0) {
        add_every_letter(layout, set);
        return;
    }
    slot_t slot = {0};
    const char *letter = read_shape(piece, &slot);
    slot.column = column_find_letter(set, *letter);
    if (!slot.column || !slot.column->heading) {
        arrput(layout->complaints, text_format("%s%.1s", set->unknown_letter, letter));
        add_text(layout, text_format("%%%s", piece));
        return;
    }
    slot.suffix = text_copy(letter + 1);
    arrput(layout->slots, slot);
}

layout_t layout_of_letters(const column_set_t *set, const char *format) {
    layout_t layout = {0};
    size_t lead_length = strcspn(format, "%");
    add_text(&layout, text_copy_part(format, lead_length));
    AUTO_TEXTS char **pieces = text_split(format + lead_length, "%");
    EACH(piece, pieces) {
        add_lettered(&layout, set, *piece);
    }
    return layout;
}

static void add_named(layout_t *layout, const column_set_t *set, const char *piece) {
    if (strcasecmp(piece, "all") == 0) {
        add_every_letter(layout, set);
        return;
    }
    size_t name_length = strcspn(piece, ":");
    slot_t slot = {.column = column_find_name(set, piece, name_length)};
    if (!slot.column) {
        arrput(layout->complaints, text_format("%s%.*s", set->unknown_name, (int)name_length, piece));
    }
    if (piece[name_length]) {
        slot.suffix = text_copy(read_shape(piece + name_length + 1, &slot));
    } else {
        slot.width = NAMED_COLUMN_WIDTH;
    }
    arrput(layout->slots, slot);
}

layout_t layout_of_names(const column_set_t *set, const char *format) {
    layout_t layout = {0};
    AUTO_TEXTS char **pieces = text_split(format, ",");
    EACH(piece, pieces) {
        add_named(&layout, set, *piece);
    }
    return layout;
}

void layout_clear(layout_t *layout) {
    EACH(slot, layout->slots) {
        free(slot->suffix);
    }
    arrfree(layout->slots);
    texts_free(&layout->complaints);
}

bool layout_has_role(const layout_t *layout, int role) {
    EACH(slot, layout->slots) {
        if (slot->column && slot->column->role == role) {
            return true;
        }
    }
    return false;
}

static void print_blanks(size_t count, FILE *stream) {
    while (count--) {
        putc_unlocked(' ', stream);
    }
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

size_t layout_fitting_length(const char *text, size_t width) {
    size_t length = strnlen(text, width);
    while (length && continues_character(text[length])) {
        length--;
    }
    return length;
}

void slot_print(const slot_t *slot, const char *text, bool may_overflow, FILE *stream) {
    size_t length = slot->width && !may_overflow ? layout_fitting_length(text, slot->width) : strlen(text);
    size_t padding = slot->width > length ? slot->width - length : 0;
    print_blanks(slot->right ? padding : 0, stream);
    fwrite_unlocked(text, 1, length, stream);
    print_blanks(slot->right ? 0 : padding, stream);
}

void layout_print_heading(const layout_t *layout, FILE *stream) {
    EACH(slot, layout->slots) {
        if (slot->column) {
            slot_print(slot, slot->column->heading, false, stream);
        }
        fputs_unlocked(text_or(slot->suffix, ""), stream);
    }
    putc_unlocked('\n', stream);
}

void layout_print_row(const layout_t *layout, const void *row, FILE *stream) {
    EACH(slot, layout->slots) {
        if (slot->column) {
            AUTO_CELL cell = slot->column->read(row, slot->column);
            const char *text = cell_text(&cell);
            AUTO_FREE char *escaped = text_is_plain(text) ? NULL : text_printable(text);
            slot_print(slot, escaped ? escaped : text, slot->right && slot->column->overflows, stream);
        }
        fputs_unlocked(text_or(slot->suffix, ""), stream);
    }
    putc_unlocked('\n', stream);
}
