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
