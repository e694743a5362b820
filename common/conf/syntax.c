#include "common/conf/syntax.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\f\v"
#define LINE_ENDS "\r\n"
#define NO_BREAK_SPACE "\xc2\xa0" // comes with lines pasted from web pages

enum { MOST_BYTES_QUOTED = 60 };

static bool is_blank_from(const char *text, const char *end) {
    text += strspn(text, BLANKS);
    return text == end || *text == '#';
}

// Appends one line of the file to `*letters`, and returns true if the next line continues it.
static bool append_letters(char **letters, const char *text, const char *end) {
    bool quoted = false;
    for (; text < end && (quoted || *text != '#'); text++) {
        if (*text == '\\' && text[1] != '#' && is_blank_from(text + 1, end)) {
            return true;
        }
        if (*text == '"') {
            quoted = !quoted && memchr(text + 1, '"', end - text - 1);
        }
        bool is_pasted_blank = !quoted && text_starts_with(text, NO_BREAK_SPACE);
        text += is_pasted_blank || *text == '\\';
        arrput(*letters, is_pasted_blank ? ' ' : *text);
    }
    return false;
}

line_t line_take(const char **text, place_t *place) {
    AUTO_ARRAY char *letters = NULL;
    line_t line = {.place = {place->file, place->line + 1, place->order + 1}};
    for (bool continued = true; continued;) {
        const char *end = *text + strcspn(*text, LINE_ENDS);
        place->line++;
        place->order++;
        continued = append_letters(&letters, *text, end) && *end;
        *text = end + strspn(end, "\r"); // files that went to Windows and back twice have more than one
        *text = **text == '\n' ? *text + 1 : end + (*end != '\0');
        if (continued) {
            arrput(line.breaks, arrlenu(letters));
        }
    }
    while (arrlen(letters) && strchr(BLANKS, arrlast(letters))) {
        arrpop(letters);
    }
    arrput(letters, '\0');
    line.text = text_copy(letters);
    return line;
}

void line_clear(line_t *line) {
    free(line->text);
    arrfree(line->breaks);
}

// Moves `place` on to the line of the file that holds `at`.
static void advance_place(const line_t *line, const char *at, place_t *place) {
    for (size_t passed = place->line - line->place.line;
         passed < arrlenu(line->breaks) && line->text + line->breaks[passed] <= at; passed++) {
        place->line++;
        place->order++;
    }
}

// In "Nodes= Default=YES", which templates leave behind, the second word is not the value of the first.
static bool starts_another_pair(const char *text) {
    AUTO_FREE char *word = text_copy_part(text, strcspn(text, "=" BLANKS));
    return text[strlen(word)] == '=' && key_table_with(word);
}

// From just past the '=' to the end of the value. NULL if a quote is left open.
static char *take_value(const char **cursor) {
    const char *start = *cursor + strspn(*cursor, BLANKS);
    if (start > *cursor && starts_another_pair(start)) {
        return text_copy("");
    }
    if (*start != '"') {
        *cursor = start + strcspn(start, BLANKS);
        return text_copy_part(start, *cursor - start);
    }
    const char *end = strchr(start + 1, '"');
    if (!end) {
        return NULL;
    }
    *cursor = end + 1;
    return text_copy_part(start + 1, end - start - 1);
}

static void report_lone_word(findings_t *findings, place_t place, const char *word, const pair_t *before) {
    const key_table_t *table = before ? key_table_of_line(before->key) : &cluster_keys;
    const char *last_value = before ? arrlast(before).value : "";
    bool follows_comma = *word == ',' || (*last_value && last_value[strlen(last_value) - 1] == ',');
    AUTO_FREE char *advice = follows_comma           ? text_copy("a list may hold no blanks")
                             : key_find(table, word) ? text_copy("its '=' is missing")
                                                     : key_advice(table, word);
    findings_add_mistake(findings, place, "'%.*s' is not KEY=VALUE; %s%s", MOST_BYTES_QUOTED, word, advice,
                         before && !follows_comma ? " (A value with blanks needs double quotes.)" : "");
}

pair_t *line_split(const line_t *line, findings_t *findings) {
    AUTO(pairs_free) pair_t *pairs = NULL;
    place_t place = line->place;
    for (const char *cursor = line->text + strspn(line->text, BLANKS); *cursor; cursor += strspn(cursor, BLANKS)) {
        advance_place(line, cursor, &place);
        AUTO_FREE char *key = text_copy_part(cursor, MAX(strcspn(cursor, "=" BLANKS), 1));
        cursor += strlen(key);
        cursor += strspn(cursor, BLANKS);
        if (*cursor != '=') {
            report_lone_word(findings, place, key, pairs);
            return NULL;
        }
        cursor++;
        char *value = take_value(&cursor);
        if (!value) {
            findings_add_mistake(findings, place, "the value of %.*s lacks its closing quote", MOST_BYTES_QUOTED, key);
            return NULL;
        }
        arrput(pairs, ((pair_t){TAKE(key), value, place}));
    }
    return TAKE(pairs);
}

void pairs_free(pair_t **pairs) {
    EACH(pair, *pairs) {
        free(pair->key);
        free(pair->value);
    }
    arrfree(*pairs);
}

const pair_t *pairs_find(const pair_t *pairs, const char *key) {
    for (ptrdiff_t at = arrlen(pairs) - 1; at >= 0; at--) {
        if (strcasecmp(pairs[at].key, key) == 0) {
            return &pairs[at];
        }
    }
    return NULL;
}
