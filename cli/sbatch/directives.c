#include "cli/sbatch/directives.h"

#include <string.h>

#define BLANKS " \t\v\f\r"

static const struct {
    const char *marker;
    int most_commands; // lines that are neither blank nor comments, after which no directive is looked for
} dialects[] = {[DIALECT_SBATCH] = {"#SBATCH", 0}, [DIALECT_PBS] = {"#PBS", 100}, [DIALECT_BSUB] = {"#BSUB", 100}};

// What follows the marker, or NULL if the line is no directive.
static const char *after_marker(const char *line, dialect_t dialect) {
    // An old spelling, and also the way in which many a comment begins.
    if (dialect == DIALECT_SBATCH && text_starts_with(line, "#SLURM")) {
        const char *rest = line + strlen("#SLURM");
        return rest[strspn(rest, BLANKS)] == '-' ? rest : NULL;
    }
    const char *marker = dialects[dialect].marker;
    return text_starts_with(line, marker) ? line + strlen(marker) : NULL;
}

// Copies one word to `word`, and moves `*text` past it. A backslash takes the next character as it is, in either kind
// of quotes too. Returns the quote that is left open, or 0.
static char read_word(const char **text, char *word) {
    char quote = 0;
    const char *next = *text;
    for (; *next && (quote || !strchr(BLANKS "#", *next)); next++) {
        if (*next == '\\') {
            if (next[1]) {
                *word++ = *++next;
            }
        } else if (quote ? *next == quote : *next == '"' || *next == '\'') {
            quote = quote ? 0 : *next;
        } else {
            *word++ = *next;
        }
    }
    *word = '\0';
    *text = next;
    return quote;
}

static bool add_words(const char *text, int64_t line, directives_t *directives, char **error) {
    AUTO_FREE char *word = memory_allocate(strlen(text) + 1);
    for (const char *next = text; next += strspn(next, BLANKS), *next && *next != '#' && !text_equal(next, "\\");) {
        char quote = read_word(&next, word);
        if (quote) {
            return fail(error, "Unmatched `%c` in [%s]", quote, text);
        }
        arrput(directives->words, text_copy(word));
        arrput(directives->lines, line);
    }
    return true;
}

bool directives_read(const char *script, dialect_t dialect, directives_t *directives, int64_t *line, char **error) {
    int commands = 0;
    for (*line = 1; *script && commands <= dialects[dialect].most_commands; ++*line) {
        size_t length = strcspn(script, "\n");
        AUTO_FREE char *text = text_copy_part(script, length);
        script += length + (script[length] == '\n');
        char first = text[strspn(text, BLANKS)];
        commands += first && first != '#';
        const char *words = after_marker(text, dialect);
        if (words && !add_words(words, *line, directives, error)) {
            return false;
        }
    }
    return true;
}
