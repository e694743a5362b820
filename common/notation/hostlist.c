#include "common/notation/hostlist.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/base/text.h"
#include "common/limits.h"

#define SEPARATORS ", \t\r\n"
#define DIGITS "0123456789"

enum { MAX_DIGITS = 18 }; // what an int64_t always holds

// 08-11 stands for 08, 09, 10 and 11: the first number sets the width.
typedef struct {
    int64_t first;
    int64_t last;
    int width;
} range_t;

// Some text and the bracket that follows it, if any. rack[1-2]-n[01-04]-ib is three of them.
typedef struct {
    const char *text;
    size_t length;
    range_t *ranges;
} segment_t;

// One item of a list.
typedef struct {
    segment_t *segments;
    int64_t name_count; // stops growing once past the limit
    size_t longest_name;
} pattern_t;

static void patterns_free(pattern_t **patterns) {
    EACH(pattern, *patterns) {
        EACH(segment, pattern->segments) {
            arrfree(segment->ranges);
        }
        arrfree(pattern->segments);
    }
    arrfree(*patterns);
}

static bool read_number(const char **cursor, int64_t *number, int *width, char **error) {
    size_t length = strspn(*cursor, DIGITS);
    if (length == 0 || length > MAX_DIGITS) {
        return fail(error, "brackets hold numbers and ranges of up to %d digits, such as [1-4,7]", MAX_DIGITS);
    }
    *number = strtoll(*cursor, NULL, 10);
    *width = (int)length;
    *cursor += length;
    return true;
}

// From the opening bracket to just past the closing one.
static bool read_bracket(const char **cursor, segment_t *segment, pattern_t *pattern, char **error) {
    int64_t count = 0;
    int widest = 0;
    do {
        range_t range = {0};
        ++*cursor;
        if (!read_number(cursor, &range.first, &range.width, error)) {
            return false;
        }
        range.last = range.first;
        int last_width = range.width;
        if (**cursor == '-') {
            ++*cursor;
            if (!read_number(cursor, &range.last, &last_width, error)) {
                return false;
            }
        }
        if (range.last < range.first) {
            return fail(error, "the range %" PRId64 "-%" PRId64 " runs backwards", range.first, range.last);
        }
        arrput(segment->ranges, range);
        count = MIN(count + range.last - range.first + 1, MAX_HOSTLIST_NAMES + 1);
        widest = MAX(widest, MAX(range.width, last_width));
    } while (**cursor == ',');
    if (**cursor != ']') {
        return fail(error, "a ']' is missing");
    }
    ++*cursor;
    pattern->name_count = MIN(pattern->name_count * count, MAX_HOSTLIST_NAMES + 1);
    pattern->longest_name += widest;
    return true;
}

static bool read_pattern(const char **cursor, pattern_t *pattern, char **error) {
    while (**cursor && !strchr(SEPARATORS, **cursor)) {
        segment_t segment = {.text = *cursor, .length = strcspn(*cursor, "[]" SEPARATORS)};
        arrput(pattern->segments, segment);
        pattern->longest_name += segment.length;
        *cursor += segment.length;
        if (**cursor == ']') {
            return fail(error, "a '[' is missing");
        }
        if (**cursor == '[' && !read_bracket(cursor, &arrlast(pattern->segments), pattern, error)) {
            return false;
        }
        if (pattern->longest_name > MAX_HOST_NAME_BYTES) {
            return fail(error, "a name is longer than the limit of %d bytes", MAX_HOST_NAME_BYTES);
        }
    }
    return true;
}

static bool read_patterns(const char *list, size_t names_before, pattern_t **patterns, char **error) {
    int64_t total = (int64_t)names_before;
    for (list += strspn(list, SEPARATORS); *list; list += strspn(list, SEPARATORS)) {
        arrput(*patterns, (pattern_t){.name_count = 1});
        if (!read_pattern(&list, &arrlast(*patterns), error)) {
            return false;
        }
        total += arrlast(*patterns).name_count;
        if (total > MAX_HOSTLIST_NAMES) {
            return fail(error, "the host list has " PAST_LIMIT " %d names", MAX_HOSTLIST_NAMES);
        }
    }
    return true;
}

// Appends each way of finishing `name`, whose first `length` bytes stand for the segments before `next`.
static void add_names(const pattern_t *pattern, size_t next, char *name, size_t length, char ***names) {
    if (next == arrlenu(pattern->segments)) {
        arrput(*names, text_copy_part(name, length));
        return;
    }
    const segment_t *segment = &pattern->segments[next];
    memcpy(name + length, segment->text, segment->length);
    length += segment->length;
    if (!segment->ranges) {
        add_names(pattern, next + 1, name, length, names);
    }
    EACH(range, segment->ranges) {
        for (int64_t number = range->first; number <= range->last; number++) {
            int digits = sprintf(name + length, "%0*" PRId64, range->width, number);
            add_names(pattern, next + 1, name, length + digits, names);
        }
    }
}

bool hostlist_expand(const char *list, char ***names, char **error) {
    AUTO(patterns_free) pattern_t *patterns = NULL;
    if (!read_patterns(text_or(list, ""), arrlenu(*names), &patterns, error)) {
        return fail(error, "invalid host list '%.*s': %s", MAX_HOST_NAME_BYTES, list, *error);
    }
    EACH(pattern, patterns) {
        AUTO_FREE char *name = memory_allocate(pattern->longest_name + 1);
        add_names(pattern, 0, name, 0, names);
    }
    return true;
}

// A name, seen as a stem and the number that ends it.
typedef struct {
    const char *stem;
    size_t stem_length;
    const char *digits; // empty if there is no number
} split_name_t;

static split_name_t split_name(const char *name) {
    size_t length = strlen(name);
    size_t stem_length = length;
    while (stem_length && length - stem_length < MAX_DIGITS && isdigit((unsigned char)name[stem_length - 1])) {
        stem_length--;
    }
    return (split_name_t){name, stem_length, name + stem_length};
}

static bool share_bracket(split_name_t a, split_name_t b) {
    return *a.digits && *b.digits && a.stem_length == b.stem_length && memcmp(a.stem, b.stem, a.stem_length) == 0;
}

// Whether a range that starts at `first` would spell its member number `steps` as `digits`.
static bool continues_range(const char *first, size_t steps, const char *digits) {
    char expected[MAX_DIGITS + 2];
    snprintf(expected, sizeof expected, "%0*lld", (int)strlen(first), strtoll(first, NULL, 10) + (long long)steps);
    return text_equal(expected, digits);
}

static void print_bracket(FILE *stream, char *const *names, size_t count, size_t stem_length) {
    fwrite(names[0], 1, stem_length, stream);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        const char *first = names[start] + stem_length;
        while (end < count && continues_range(first, end - start, names[end] + stem_length)) {
            end++;
        }
        fprintf(stream, "%c%s", start ? ',' : '[', first);
        if (end - start > 1) {
            fprintf(stream, "-%s", names[end - 1] + stem_length);
        }
    }
    fputc(']', stream);
}

char *hostlist_fold(char *const *names) {
    char *list = NULL;
    size_t size = 0;
    FILE *stream = memory_check(open_memstream(&list, &size));
    for (size_t start = 0, end = 1; start < arrlenu(names); start = end++) {
        split_name_t first = split_name(names[start]);
        while (end < arrlenu(names) && share_bracket(first, split_name(names[end]))) {
            end++;
        }
        fputs(start ? "," : "", stream);
        if (end - start > 1) {
            print_bracket(stream, names + start, end - start, first.stem_length);
        } else {
            fputs(names[start], stream);
        }
    }
    return memory_check(fclose(stream) == 0 ? list : NULL);
}

// Runs of digits compare by length first, so that names with the same padding stay together and fold well.
static int compare_naturally(const char *a, size_t a_length, const char *b, size_t b_length) {
    for (size_t at = 0; at < a_length && at < b_length; at++) {
        size_t a_digits = MIN(strspn(a + at, DIGITS), a_length - at);
        size_t b_digits = MIN(strspn(b + at, DIGITS), b_length - at);
        if (a_digits && b_digits && a_digits != b_digits) {
            return COMPARE(a_digits, b_digits);
        }
        if (a[at] != b[at]) {
            return COMPARE((unsigned char)a[at], (unsigned char)b[at]);
        }
    }
    return COMPARE(a_length, b_length);
}

int hostlist_compare_names(const char *a, const char *b) {
    split_name_t left = split_name(a);
    split_name_t right = split_name(b);
    int order = compare_naturally(left.stem, left.stem_length, right.stem, right.stem_length);
    return order ? order : compare_naturally(left.digits, strlen(left.digits), right.digits, strlen(right.digits));
}

static int compare_elements(const void *a, const void *b) {
    return hostlist_compare_names(*(char *const *)a, *(char *const *)b);
}

void hostlist_sort(char **names) {
    array_sort(names, compare_elements);
}
