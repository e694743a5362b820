#include "cli/table/galley.h"

#include <string.h>

typedef struct {
    tiebreak_t tiebreak;
    const void *row; // or NULL, and then its text is this part of the galley's:
    size_t start;
    size_t size;
} line_t;

struct galley {
    const layout_t *layout;
    const sort_key_t *keys;
    line_t *lines;
    cell_t *cells; // for each line, one for each key
    FILE *writer;
    char *text; // a growing array of what that has been given
};

static ssize_t add_text(void *galley, const char *data, size_t size) {
    memcpy(arraddnptr(((galley_t *)galley)->text, size), data, size);
    return (ssize_t)size;
}

galley_t *galley_new(const layout_t *layout, const sort_key_t *keys) {
    galley_t *galley = NEW(galley_t);
    *galley = (galley_t){.layout = layout, .keys = keys};
    galley->writer = memory_check(fopencookie(galley, "w", (cookie_io_functions_t){.write = add_text}));
    return galley;
}

void galley_destroy(galley_t **galley) {
    AUTO_FREE galley_t *ending = TAKE(*galley);
    if (ending) {
        EACH(cell, ending->cells) {
            cell_clear(cell);
        }
        arrfree(ending->cells);
        arrfree(ending->lines);
        fclose(ending->writer);
        arrfree(ending->text);
    }
}

static void add_line(galley_t *galley, const void *row, line_t line) {
    EACH(key, galley->keys) {
        cell_t cell = (key->column->sort_key ? key->column->sort_key : key->column->read)(row, key->column);
        if (!line.row && cell.text && !cell.owns_text) {
            cell.text = text_copy(cell.text);
            cell.owns_text = true;
        }
        arrput(galley->cells, cell);
    }
    arrput(galley->lines, line);
}

void galley_add(galley_t *galley, const void *row, tiebreak_t tiebreak) {
    add_line(galley, row, (line_t){.tiebreak = tiebreak, .row = row});
}

void galley_add_text_of(galley_t *galley, const void *row, tiebreak_t tiebreak) {
    size_t start = arrlenu(galley->text);
    layout_print_row(galley->layout, row, galley->writer);
    fflush_unlocked(galley->writer);
    add_line(galley, row, (line_t){.tiebreak = tiebreak, .start = start, .size = arrlenu(galley->text) - start});
}

static int compare_lines(const void *first, const void *second, void *context) {
    const galley_t *galley = context;
    size_t a = *(const size_t *)first;
    size_t b = *(const size_t *)second;
    int order = 0;
    for (size_t key = 0, count = arrlenu(galley->keys); !order && key < count; key++) {
        order = cell_compare(&galley->cells[a * count + key], &galley->cells[b * count + key]);
        order = galley->keys[key].descending ? -COMPARE(order, 0) : order;
    }
    for (size_t index = 0; !order && index < COUNT_OF(galley->lines->tiebreak.of); index++) {
        order = COMPARE(galley->lines[a].tiebreak.of[index], galley->lines[b].tiebreak.of[index]);
    }
    return order ? order : COMPARE(a, b);
}

void galley_print(galley_t *galley, FILE *stream) {
    size_t count = arrlenu(galley->lines);
    AUTO_FREE size_t *order = memory_allocate(count * sizeof *order);
    bool is_sorted = true;
    for (size_t index = 0; index < count; index++) {
        order[index] = index;
        is_sorted = is_sorted && (!index || compare_lines(&order[index - 1], &order[index], galley) < 0);
    }
    if (!is_sorted) {
        qsort_r(order, count, sizeof *order, compare_lines, galley);
    }
    for (size_t index = 0; index < count && !ferror_unlocked(stream); index++) {
        const line_t *line = &galley->lines[order[index]];
        if (line->row) {
            layout_print_row(galley->layout, line->row, stream);
        } else {
            fwrite_unlocked(galley->text + line->start, 1, line->size, stream);
        }
    }
}
