#include "cli/table/ruled.h"

#include <string.h>

#include "common/limits.h"

enum { LISTED_PER_LINE = 4, LISTED_WIDTH = 19 };

static bool set_parsable(void *target, const option_t *option, const char *value, char **error) {
    ruled_style_t *style = target;
    style->parsable = true;
    style->closes_fields = option->letter == 'p';
    return true;
}

static const option_t rows[] = {
    {'n', "noheader", NULL, "leave out the heading", option_set_flag, .offset = offsetof(ruled_style_t, no_heading)},
    {'p', "parsable", NULL, "end each field with |, and neither pad nor cut it", .apply = set_parsable},
    {'P', "parsable2", NULL, "the same, with no | after the last field", .apply = set_parsable},
};

const command_line_t ruled_command_line = {.options = rows, .option_count = COUNT_OF(rows)};

static const column_t *find_column(const column_set_t *set, const char *name, size_t length) {
    const column_t *found = column_find_name(set, name, length);
    for (size_t row = 0; !found && length && row < set->count; row++) {
        const column_t *column = &set->columns[row];
        found = strncasecmp(column->names, name, length) == 0 ? column : NULL;
    }
    return found;
}

static void add_slot(layout_t *layout, const column_t *column, const int64_t *given_width) {
    int64_t width = given_width ? *given_width : column->width;
    arrput(layout->slots, ((slot_t){.column = column, .width = llabs(width), .right = width > 0}));
}

static bool add_piece(layout_t *layout, const column_set_t *set, const char *piece, char **error) {
    size_t length = strcspn(piece, "%");
    int64_t width = 0;
    if (piece[length] && !text_to_integer(piece + length + 1, -MAX_COLUMN_WIDTH, MAX_COLUMN_WIDTH, &width)) {
        return fail(error, "%s\"%s\": a width is a number up to %d", set->unknown_name, piece, MAX_COLUMN_WIDTH);
    }
    const int64_t *given_width = piece[length] ? &width : NULL;
    if (length == strlen("all") && strncasecmp(piece, "all", length) == 0) {
        for (size_t row = 0; row < set->count; row++) {
            add_slot(layout, &set->columns[row], given_width);
        }
        return true;
    }
    const column_t *column = find_column(set, piece, length);
    if (!column) {
        return fail(error, "%s\"%.*s\"", set->unknown_name, (int)length, piece);
    }
    add_slot(layout, column, given_width);
    return true;
}

bool ruled_add_columns(layout_t *layout, const column_set_t *set, const char *format, char **error) {
    AUTO_TEXTS char **pieces = text_split(format, ", \t\n");
    EACH(piece, pieces) {
        if (!add_piece(layout, set, *piece, error)) {
            return false;
        }
    }
    return true;
}

static void print_field(const layout_t *layout, const ruled_style_t *style, const slot_t *slot, const char *text,
                        bool may_overflow, FILE *stream) {
    if (!style->parsable) {
        slot_print(slot, text, may_overflow, stream);
        putc_unlocked(' ', stream);
        return;
    }
    fputs_unlocked(text, stream);
    if (style->closes_fields || slot != &arrlast(layout->slots)) {
        fputs_unlocked(style->delimiter ? style->delimiter : "|", stream);
    }
}

void ruled_print_heading(const layout_t *layout, const ruled_style_t *style, FILE *stream) {
    if (style->no_heading) {
        return;
    }
    EACH(slot, layout->slots) {
        print_field(layout, style, slot, slot->column->heading, false, stream);
    }
    putc_unlocked('\n', stream);
    if (style->parsable) {
        return;
    }
    EACH(slot, layout->slots) {
        for (size_t dashes = slot->width ? slot->width : strlen(slot->column->heading); dashes; dashes--) {
            putc_unlocked('-', stream);
        }
        putc_unlocked(' ', stream);
    }
    putc_unlocked('\n', stream);
}

void ruled_print_row(const layout_t *layout, const ruled_style_t *style, const void *row, FILE *stream) {
    EACH(slot, layout->slots) {
        AUTO_CELL cell = slot->column->read(row, slot->column);
        AUTO_FREE char *text = text_printable(cell_text(&cell));
        if (!style->parsable && !slot->column->overflows && slot->width && strlen(text) > slot->width) {
            memcpy(text + layout_fitting_length(text, slot->width - 1), "+", sizeof "+");
        }
        print_field(layout, style, slot, text, true, stream);
    }
    putc_unlocked('\n', stream);
}

void ruled_list_columns(const column_set_t *set, FILE *stream) {
    for (size_t row = 0; row < set->count; row++) {
        bool ends_line = (row + 1) % LISTED_PER_LINE == 0 || row + 1 == set->count;
        fprintf(stream, "%-*s%c", LISTED_WIDTH, set->columns[row].heading, ends_line ? '\n' : ' ');
    }
}
