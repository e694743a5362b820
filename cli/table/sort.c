#include "cli/table/sort.h"

#include <string.h>

// Letters need no commas between them.
static bool parse_letters(const column_set_t *set, const char *letters, sort_key_t **keys, char **error) {
    for (const char *letter = letters; *letter; letter++) {
        if (strchr("+- ", *letter)) {
            continue;
        }
        sort_key_t key = {column_find_letter(set, *letter), letter > letters && letter[-1] == '-'};
        if (!key.column) {
            return fail(error, "Invalid sort specification: %c", *letter);
        }
        arrput(*keys, key);
    }
    return true;
}

bool sort_parse(const column_set_t *set, const char *text, sort_key_t **keys, char **error) {
    AUTO_TEXTS char **pieces = text_split(text, ",");
    EACH(piece, pieces) {
        const char *name = *piece + strspn(*piece, "+-");
        sort_key_t key = {column_find_name(set, name, strlen(name)), **piece == '-'};
        if (key.column) {
            arrput(*keys, key);
        } else if (!parse_letters(set, *piece, keys, error)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    cell_t cell;
    const void *row;
    size_t position; // qsort need not be stable
} entry_t;

static int compare_entries(const void *first, const void *second, void *key) {
    const entry_t *a = first;
    const entry_t *b = second;
    int order =
        ((const sort_key_t *)key)->descending ? cell_compare(&b->cell, &a->cell) : cell_compare(&a->cell, &b->cell);
    return order ? order : COMPARE(a->position, b->position);
}

// Each cell is read once, and rows that are already in order (as most are) cost no more than that.
static void sort_by_key(const void **rows, sort_key_t key, entry_t *entries) {
    column_reader_t *read = key.column->sort_key ? key.column->sort_key : key.column->read;
    size_t count = arrlenu(rows);
    bool in_order = true;
    for (size_t index = 0; index < count; index++) {
        entries[index] = (entry_t){read(rows[index], key.column), rows[index], index};
        in_order = in_order && (index == 0 || compare_entries(&entries[index - 1], &entries[index], &key) < 0);
    }
    if (!in_order) {
        qsort_r(entries, count, sizeof *entries, compare_entries, &key);
    }
    for (size_t index = 0; index < count; index++) {
        rows[index] = entries[index].row;
        cell_clear(&entries[index].cell);
    }
}

void sort_rows(const void **rows, const sort_key_t *keys) {
    if (arrlen(rows) < 2) {
        return;
    }
    AUTO_FREE entry_t *entries = memory_allocate(arrlenu(rows) * sizeof *entries);
    for (size_t index = arrlenu(keys); index--;) {
        sort_by_key(rows, keys[index], entries);
    }
}
