#include "common/notation/file_pattern.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { WIDEST_PADDING = 10 };
static const int64_t NO_TASK = 4294967294; // what Slurm puts for %a outside an array

// Below 0 if the letter stands for no number, or for none yet.
static int64_t number_for(const pattern_facts_t *facts, char letter) {
    switch (letter) {
    case 'A':
        return facts->array_job_id ? facts->array_job_id : facts->job_id;
    case 'a':
        return facts->array_job_id ? facts->array_task : NO_TASK;
    case 'b':
        return facts->array_job_id ? facts->array_task % 10 : -1;
    case 'j':
    case 'J':
        return facts->job_id;
    case 'n':
        return facts->node_index;
    case 'r':
        return facts->restarts;
    case 's':
        return facts->step;
    case 't':
        return facts->rank;
    default:
        return -1;
    }
}

static const char *text_for(const pattern_facts_t *facts, char letter) {
    switch (letter) {
    case '%':
        return "%";
    case 'N':
        return facts->node;
    case 's':
        return facts->step < 0 ? "batch" : NULL;
    case 'u':
        return text_or(facts->user, "nobody");
    case 'x':
        return text_or(facts->job_name, "");
    default:
        return NULL;
    }
}

static const char *letter_after(const char *percent) {
    return percent + 1 + strspn(percent + 1, "0123456789");
}

// Writes what the text at `percent` stands for, and returns what follows it.
static const char *write_pattern(FILE *path, const pattern_facts_t *facts, const char *percent) {
    const char *letter = letter_after(percent);
    int width = (int)MIN(strtoul(percent + 1, NULL, 10), WIDEST_PADDING);
    int64_t number = number_for(facts, *letter);
    const char *text = text_for(facts, *letter);
    if (text) {
        fputs(text, path);
    } else if (number >= 0) {
        fprintf(path, "%0*" PRId64, width, number);
    } else {
        fputc('%', path);
        return percent + 1;
    }
    if (*letter == 'J' && facts->step >= 0) {
        fprintf(path, ".%" PRId64, facts->step);
    }
    return letter + 1;
}

// As in Slurm, a backslash anywhere turns the patterns off.
static bool is_literal(const char *pattern) {
    return strchr(pattern, '\\');
}

char *file_pattern_expand(const char *pattern, const pattern_facts_t *facts) {
    if (strcasecmp(pattern, "none") == 0) {
        return text_copy("/dev/null");
    }
    char *text = NULL;
    size_t size = 0;
    FILE *path = memory_check(open_memstream(&text, &size));
    if (pattern[0] != '/') {
        fprintf(path, "%s/", text_equal(facts->work_dir, "/") ? "" : text_or(facts->work_dir, ""));
    }
    bool literal = is_literal(pattern);
    for (const char *next = pattern; *next;) {
        if (*next == '%' && !literal) {
            next = write_pattern(path, facts, next);
        } else {
            next += *next == '\\' && next[1];
            fputc(*next++, path);
        }
    }
    fclose(path);
    return text;
}

bool file_pattern_varies(const char *pattern) {
    for (const char *next = is_literal(pattern) ? "" : pattern; (next = strchr(next, '%'));) {
        const char *letter = letter_after(next);
        if (*letter && strchr("tnN", *letter)) {
            return true;
        }
        next = letter + (*letter == '%');
    }
    return false;
}
