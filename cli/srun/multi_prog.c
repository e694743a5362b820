#include "cli/srun/multi_prog.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "common/host/file.h"
#include "common/limits.h"

typedef struct {
    int64_t first;
    int64_t last;
} range_t;

typedef struct {
    range_t *ranges; // none for *
    char **words;
} line_t;

struct multi_prog {
    line_t *lines;
    char **command;
};

void multi_prog_destroy(multi_prog_t **programs) {
    multi_prog_t *closing = TAKE(*programs);
    if (closing) {
        EACH(line, closing->lines) {
            arrfree(line->ranges);
            texts_free(&line->words);
        }
        arrfree(closing->lines);
        texts_free(&closing->command);
        free(closing);
    }
}

// A % that is quoted comes out doubled, and so stands for itself.
static char *read_word(const char **next, char **error) {
    AUTO_ARRAY char *word = NULL;
    char quote = 0;
    const char *at = *next;
    for (; *at && *at != '\n' && (quote || !isspace((unsigned char)*at)); at++) {
        bool is_escaped = *at == '\\' && quote != '\'' && at[1] && at[1] != '\n';
        at += is_escaped;
        if (!is_escaped && (quote ? *at == quote : *at == '\'' || *at == '"')) {
            quote = quote ? 0 : *at;
            continue;
        }
        if (*at == '%' && (is_escaped || quote == '\'')) {
            arrput(word, '%');
        }
        arrput(word, *at);
    }
    *next = at;
    if (quote) {
        text_replace_formatted(error, "a quote is not closed");
        return NULL;
    }
    return text_copy_part(word ? word : "", arrlenu(word));
}

// Leaves `*next` at the line's end. A backslash there joins the next line on.
static bool read_words(const char **next, int64_t *line_number, char ***words, char **error) {
    for (;;) {
        *next += strspn(*next, " \t\r\f\v");
        size_t joint = text_starts_with(*next, "\\\n") ? 2 : text_starts_with(*next, "\\\r\n") ? 3 : 0;
        if (joint) {
            *next += joint;
            ++*line_number;
        } else if (!**next || **next == '\n' || (**next == '#' && !*words)) {
            *next = strchrnul(*next, '\n');
            return true;
        } else {
            char *word = read_word(next, error);
            if (!word) {
                return false;
            }
            arrput(*words, word);
        }
    }
}

static bool read_ranges(const char *text, range_t **ranges, char **error) {
    AUTO_TEXTS char **pieces = text_split(text, ",");
    bool good = pieces != NULL;
    EACH(piece, pieces) {
        char *dash = strchr(*piece, '-');
        AUTO_FREE char *first = text_copy_part(*piece, strcspn(*piece, "-"));
        range_t range = {0};
        good = good && text_to_integer(first, 0, MAX_TASKS - 1, &range.first) &&
               text_to_integer(dash ? dash + 1 : first, range.first, MAX_TASKS - 1, &range.last);
        arrput(*ranges, range);
    }
    return good || fail(error, "'%.40s' is not a list of ranks, such as 0-3,7 or *", text);
}

// Takes `words`.
static bool add_line(multi_prog_t *programs, char ***words, char **error) {
    AUTO_FREE char *ranks = (*words)[0];
    arrdel(*words, 0);
    arrput(programs->lines, (line_t){.words = TAKE(*words)});
    line_t *line = &arrlast(programs->lines);
    return (text_equal(ranks, "*") || read_ranges(ranks, &line->ranges, error)) &&
           (arrlen(line->words) > 0 || fail(error, "no program follows the ranks"));
}

static int compare_ranges(const void *a, const void *b) {
    return COMPARE(((const range_t *)a)->first, ((const range_t *)b)->first);
}

static range_t *sorted_ranges(const multi_prog_t *programs) {
    range_t *ranges = NULL;
    EACH(line, programs->lines) {
        EACH(range, line->ranges) {
            arrput(ranges, *range);
        }
    }
    array_sort(ranges, compare_ranges);
    return ranges;
}

static bool check_whole(const multi_prog_t *programs, char **error) {
    AUTO_ARRAY range_t *ranges = sorted_ranges(programs);
    for (ptrdiff_t index = 1; index < arrlen(ranges); index++) {
        if (ranges[index].first <= ranges[index - 1].last) {
            return fail(error, "%s: rank %" PRId64 " is named twice", programs->command[0], ranges[index].first);
        }
    }
    return programs->lines || fail(error, "%s names no program", programs->command[0]);
}

multi_prog_t *multi_prog_parse(const char *text, char *const *command, char **error) {
    AUTO(multi_prog_destroy) multi_prog_t *programs = NEW(multi_prog_t);
    programs->command = texts_copy(command);
    int64_t number = 1;
    for (const char *next = text; *next; next += *next == '\n', number++) {
        AUTO_TEXTS char **words = NULL;
        if (!read_words(&next, &number, &words, error) || (words && !add_line(programs, &words, error))) {
            text_replace_formatted(error, "%s, line %" PRId64 ": %s", command[0], number, *error);
            return NULL;
        }
    }
    return check_whole(programs, error) ? TAKE(programs) : NULL;
}

multi_prog_t *multi_prog_read(char *const *command, char **error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    AUTO(bytes_free) bytes_t content = {0};
    if (!file_read(command[0], MAX_SCRIPT_BYTES, &content, error)) {
        text_replace_formatted(error, "cannot read the file of --multi-prog: %s", *error);
        return NULL;
    }
    if (strlen(content.data) < content.size) {
        text_replace_formatted(error, "%s is no list of programs: it holds zero bytes", command[0]);
        return NULL;
    }
    size_t start = text_starts_with(content.data, byte_order_mark) ? strlen(byte_order_mark) : 0;
    return multi_prog_parse(content.data + start, command, error);
}

// NULL if there is none.
static const line_t *line_for_others(const multi_prog_t *programs) {
    EACH(line, programs->lines) {
        if (!line->ranges) {
            return line;
        }
    }
    return NULL;
}

int64_t multi_prog_rank_count(const multi_prog_t *programs) {
    AUTO_ARRAY range_t *ranges = sorted_ranges(programs);
    return ranges && !line_for_others(programs) ? arrlast(ranges).last + 1 : 0;
}

bool multi_prog_covers(const multi_prog_t *programs, int64_t task_count, char **error) {
    AUTO_ARRAY range_t *ranges = sorted_ranges(programs);
    int64_t uncovered = 0;
    EACH(range, ranges) {
        uncovered = range->first == uncovered ? range->last + 1 : uncovered;
    }
    if (task_count && ranges && arrlast(ranges).last >= task_count) {
        return fail(error, "%s names rank %" PRId64 ", and the step has %" PRId64 " tasks", programs->command[0],
                    arrlast(ranges).last, task_count);
    }
    return uncovered >= task_count || line_for_others(programs) ||
           fail(error, "%s names no program for rank %" PRId64, programs->command[0], uncovered);
}

static const line_t *find_line(const multi_prog_t *programs, int64_t rank, int64_t *offset) {
    int64_t named_below = 0;
    EACH(line, programs->lines) {
        *offset = 0;
        EACH(range, line->ranges) {
            if (rank >= range->first && rank <= range->last) {
                *offset += rank - range->first;
                return line;
            }
            *offset += range->last - range->first + 1;
            named_below += range->last < rank ? range->last - range->first + 1 : 0;
        }
    }
    *offset = rank - named_below;
    return line_for_others(programs);
}

static char *fill_in(const char *word, int64_t rank, int64_t offset) {
    char *filled = text_copy("");
    for (const char *next = word; *next;) {
        size_t plain = strcspn(next + 1, "%") + 1;
        if (*next != '%' || !next[1] || !strchr("to%", next[1])) {
            text_append(&filled, "%.*s", (int)plain, next);
            next += plain;
            continue;
        }
        if (next[1] == '%') {
            text_append(&filled, "%%");
        } else {
            text_append(&filled, "%" PRId64, next[1] == 't' ? rank : offset);
        }
        next += 2;
    }
    return filled;
}

char **multi_prog_words(const multi_prog_t *programs, int64_t rank) {
    int64_t offset = 0;
    const line_t *line = find_line(programs, rank, &offset);
    char **words = NULL;
    EACH(word, line->words) {
        arrput(words, fill_in(*word, rank, offset));
    }
    for (ptrdiff_t index = 1; index < arrlen(programs->command); index++) {
        arrput(words, text_copy(programs->command[index]));
    }
    return words;
}
