#include "common/notation/index_set.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

enum {
    MOST_LISTED_MEMBERS = 32,                 // of a run with a step, beside other runs
    MOST_OVERLAPPING_MEMBERS = 8 * MAX_INDEX, // counting repeats: pieces that overlap are merged member by member
};

static int64_t run_count(index_run_t run) {
    return (run.last - run.first) / run.step + 1;
}

// The run's members from `least` to `most`; first > last if there are none.
static index_run_t run_between(index_run_t run, int64_t least, int64_t most) {
    if (least > run.first) {
        run.first += (least - run.first + run.step - 1) / run.step * run.step;
    }
    if (most < run.last) {
        run.last -= (run.last - most + run.step - 1) / run.step * run.step;
    }
    return run;
}

// `run` lies after the set's members.
static void append(index_set_t *set, index_run_t run) {
    if (run.first > run.last) {
        return;
    }
    run.step = run.first == run.last ? 1 : run.step;
    index_run_t *tail = set->runs ? &arrlast(set->runs) : NULL;
    if (tail && run.first == tail->last + tail->step && run.step == tail->step) {
        tail->last = run.last;
    } else {
        arrput(set->runs, run);
    }
}

static bool read_number(const char **text, int64_t *number) {
    *text += strspn(*text, " ");
    size_t length = strspn(*text, "0123456789");
    *number = MIN(strtoll(*text, NULL, 10), INT32_MAX);
    *text += length;
    return length > 0;
}

// FIRST[-LAST[:STEP]]
static bool parse_run(const char *piece, index_run_t *run, char **error) {
    const char *next = piece;
    bool good = read_number(&next, &run->first);
    run->last = run->first;
    run->step = 1;
    if (good && *next == '-') {
        next++;
        good = read_number(&next, &run->last);
        if (good && *next == ':') {
            next++;
            good = read_number(&next, &run->step);
        }
    }
    if (!good || *next) {
        return fail(error, "'%.40s' is not an index, FIRST-LAST or FIRST-LAST:STEP", piece);
    }
    if (run->last < run->first) {
        return fail(error, "the range %.40s runs backwards", piece);
    }
    if (run->step == 0) {
        return fail(error, "the range %.40s has a step of 0", piece);
    }
    run->last -= (run->last - run->first) % run->step;
    return true;
}

static int compare_runs(const void *a, const void *b) {
    return COMPARE(((const index_run_t *)a)->first, ((const index_run_t *)b)->first);
}

static bool merge_overlapping(const index_run_t *runs, index_set_t *set, char **error) {
    int64_t members = 0;
    int64_t greatest = 0;
    EACH(run, runs) {
        members += run_count(*run);
        greatest = MAX(greatest, run->last);
    }
    if (members > MOST_OVERLAPPING_MEMBERS) {
        return fail(error, "the ranges overlap and name more than %d indices", MOST_OVERLAPPING_MEMBERS);
    }
    AUTO_FREE bool *present = memory_allocate(greatest + 1);
    EACH(run, runs) {
        for (int64_t index = run->first; index <= run->last; index += run->step) {
            present[index] = true;
        }
    }
    for (int64_t index = 0; index <= greatest; index++) {
        if (present[index]) {
            append(set, (index_run_t){index, index, 1});
        }
    }
    return true;
}

bool index_set_parse(const char *text, index_set_t *set, bool *too_large, char **error) {
    size_t length = strlen(text_or(text, ""));
    bool bracketed = length >= 2 && text[0] == '[' && text[length - 1] == ']';
    AUTO_FREE char *inner = bracketed ? text_copy_part(text + 1, length - 2) : text_copy(text);
    AUTO_TEXTS char **pieces = text_split(inner, ",");
    AUTO_ARRAY index_run_t *runs = NULL;
    EACH(piece, pieces) {
        index_run_t run;
        if (!parse_run(*piece, &run, error)) {
            return false;
        }
        if (run.last > MAX_INDEX) {
            if (too_large) {
                *too_large = true;
            }
            return fail(error, "'%.40s' goes past the greatest index, %d", *piece, MAX_INDEX);
        }
        arrput(runs, run);
    }
    if (!runs) {
        return fail(error, "no index is given");
    }
    array_sort(runs, compare_runs);
    for (ptrdiff_t position = 1; position < arrlen(runs); position++) {
        if (runs[position].first <= runs[position - 1].last) {
            return merge_overlapping(runs, set, error);
        }
    }
    EACH(run, runs) {
        append(set, *run);
    }
    return true;
}

index_set_t index_set_of(const char *text) {
    index_set_t set = {0};
    AUTO_FREE char *error = NULL;
    if (!text_is_empty(text)) {
        index_set_parse(text, &set, NULL, &error);
    }
    return set;
}

char *index_set_format(const index_set_t *set) {
    AUTO_INDEX_SET shown = {0};
    EACH(run, set->runs) {
        if (run->step == 1 || arrlen(set->runs) == 1 || run_count(*run) > MOST_LISTED_MEMBERS) {
            append(&shown, *run);
            continue;
        }
        for (int64_t index = run->first; index <= run->last; index += run->step) {
            append(&shown, (index_run_t){index, index, 1});
        }
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = memory_check(open_memstream(&text, &size));
    EACH(run, shown.runs) {
        fprintf(stream, "%s%" PRId64, run == shown.runs ? "" : ",", run->first);
        if (run->step > 1 && run_count(*run) == 2) {
            fprintf(stream, ",%" PRId64, run->last);
        } else if (run->step > 1) {
            fprintf(stream, "-%" PRId64 ":%" PRId64, run->last, run->step);
        } else if (run->last > run->first) {
            fprintf(stream, "-%" PRId64, run->last);
        }
    }
    fclose(stream);
    return text;
}

void index_set_clear(index_set_t *set) {
    arrfree(set->runs);
}

int64_t index_set_count(const index_set_t *set) {
    int64_t count = 0;
    EACH(run, set->runs) {
        count += run_count(*run);
    }
    return count;
}

static int locate_index(const void *index, const void *element) {
    const index_run_t *run = element;
    return *(const int64_t *)index < run->first ? -1 : *(const int64_t *)index > run->last;
}

bool index_set_contains(const index_set_t *set, int64_t index) {
    const index_run_t *run =
        set->runs ? bsearch(&index, set->runs, arrlenu(set->runs), sizeof *run, locate_index) : NULL;
    return run && (index - run->first) % run->step == 0;
}

// Sorts the members of `run` that lie within the span of `wanted` into the two sets.
static void divide_run(index_run_t run, index_run_t wanted, index_set_t *taken, index_set_t *kept) {
    if (wanted.step == 1) {
        append(taken, run);
        return;
    }
    for (int64_t index = run.first; index <= run.last; index += run.step) {
        append((index - wanted.first) % wanted.step ? kept : taken, (index_run_t){index, index, 1});
    }
}

index_set_t index_set_take(index_set_t *set, const index_set_t *wanted) {
    index_set_t taken = {0};
    index_set_t kept = {0};
    ptrdiff_t position = 0;
    EACH(run, set->runs) {
        index_run_t rest = *run;
        for (; position < arrlen(wanted->runs) && wanted->runs[position].first <= rest.last; position++) {
            index_run_t span = wanted->runs[position];
            append(&kept, run_between(rest, 0, span.first - 1));
            divide_run(run_between(rest, span.first, span.last), span, &taken, &kept);
            rest = run_between(rest, span.last + 1, MAX_INDEX);
            if (span.last > run->last) {
                break; // it may reach into the next run
            }
        }
        append(&kept, rest);
    }
    index_set_clear(set);
    *set = kept;
    return taken;
}
