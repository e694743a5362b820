#include "controller/simulator/trace.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "common/base/utf8.h"
#include "common/limits.h"

enum { SUBMIT = 1, RUN = 3, GIVEN_PROCESSORS = 4, ASKED_PROCESSORS = 7, ASKED_TIME = 8, USER = 11, FIELD_COUNT = 18 };
static const double MOST_SECONDS = MAX_TIME_LIMIT_MINUTES * 60.0;

#define BLANKS " \t\r"

static void read_comment(const char *text, trace_t *trace) {
    AUTO_TEXTS char **words = text_split(text, ";:" BLANKS);
    int64_t count = 0;
    if (arrlen(words) >= 2 && text_to_integer(words[1], 1, INT32_MAX, &count) &&
        (strcasecmp(words[0], "MaxProcs") == 0 || (strcasecmp(words[0], "MaxNodes") == 0 && !trace->processors))) {
        trace->processors = count;
    }
}

static bool read_fields(const char *text, double *fields, char **error) {
    size_t count = 0;
    for (; *text && *text != ';'; text += strspn(text, BLANKS), count++) {
        char *end = NULL;
        double value = strtod(text, &end);
        if (end != text + strcspn(text, ";" BLANKS) || !isfinite(value)) {
            return fail(error, "field %zu is not a number", count + 1);
        }
        fields[MIN(count, FIELD_COUNT - 1)] = value;
        text = end;
    }
    return count == FIELD_COUNT || fail(error, "a job has %d fields, and this line has %zu", FIELD_COUNT, count);
}

static bool read_job(const char *text, trace_t *trace, char **error) {
    double fields[FIELD_COUNT] = {0};
    if (!read_fields(text, fields, error)) {
        return false;
    }
    double processors = fields[ASKED_PROCESSORS] >= 1 ? fields[ASKED_PROCESSORS] : fields[GIVEN_PROCESSORS];
    double limit_s = fields[ASKED_TIME] >= 1 ? fields[ASKED_TIME] : fields[RUN];
    if (fields[SUBMIT] > MOST_SECONDS || limit_s > MOST_SECONDS || processors > MAX_TASKS) {
        return fail(error, "a time or the number of processors is out of range");
    }
    if (fields[RUN] < 1 || processors < 1 || fields[SUBMIT] < 0) {
        trace->dropped++;
        return true;
    }
    trace_job_t job = {
        .submit_s = (int64_t)fields[SUBMIT],
        .run_s = (int64_t)fmin(fields[RUN], limit_s),
        .limit_minutes = (int64_t)ceil(limit_s / 60),
        .processors = (int64_t)processors,
        .user = (int64_t)fmin(fmax(fields[USER], 0), INT32_MAX / 2.0),
    };
    ptrdiff_t at = arrlen(trace->jobs); // logs are in order, or nearly
    while (at > 0 && trace->jobs[at - 1].submit_s > job.submit_s) {
        at--;
    }
    arrins(trace->jobs, at, job);
    return true;
}

bool trace_parse(const char *name, const char *text, size_t size, trace_t *trace, char **error) {
    if (strlen(text) != size) {
        return fail(error, "%s is not plain text: unpack it, or save it as UTF-8", name);
    }
    text = utf8_skip_mark(text);
    for (size_t number = 1; *text; number++) {
        AUTO_FREE char *line = text_copy_part(text, strcspn(text, "\r\n"));
        text += strlen(line);
        text += text_starts_with(text, "\r\n") ? 2 : *text != '\0';
        const char *start = line + strspn(line, BLANKS);
        if (*start == ';') {
            read_comment(start, trace);
        } else if (*start && !read_job(start, trace, error)) {
            return fail(error, "%s:%zu: %s", name, number, *error);
        }
    }
    return trace->jobs || fail(error, "%s has no job that ran", name);
}

void trace_clear(trace_t *trace) {
    arrfree(trace->jobs);
}
