#include "common/notation/duration.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "common/base/text.h"
#include "common/limits.h"

enum { SECOND = 1, MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MOST_PARTS = 4 };

#define MAX_SECONDS ((int64_t)MAX_TIME_LIMIT_MINUTES * MINUTE)

// What the numbers mean depends on the marks between them.
static const struct {
    const char *marks;
    int64_t units[MOST_PARTS];
} shapes[] = {
    {"", {MINUTE}},     {":", {MINUTE, SECOND}},     {"::", {HOUR, MINUTE, SECOND}},
    {"-", {DAY, HOUR}}, {"-:", {DAY, HOUR, MINUTE}}, {"-::", {DAY, HOUR, MINUTE, SECOND}},
};

static bool split_numbers(const char *text, int64_t numbers[MOST_PARTS], char marks[MOST_PARTS + 1]) {
    for (int part = 0; part < MOST_PARTS && isdigit((unsigned char)*text); part++) {
        char *end = NULL;
        numbers[part] = strtoll(text, &end, 10);
        marks[part] = *end;
        if (numbers[part] > MAX_SECONDS) {
            return false;
        }
        if (!*end || text_equal(end, "-")) { // "2-" is two days
            return true;
        }
        text = end + 1;
    }
    return false;
}

bool duration_parse_seconds(const char *text, int64_t *seconds) {
    text = text_or(text, "");
    if (strcasecmp(text, "UNLIMITED") == 0 || strcasecmp(text, "INFINITE") == 0 || text_equal(text, "-1")) {
        *seconds = UNLIMITED;
        return true;
    }
    int64_t numbers[MOST_PARTS] = {0};
    char marks[MOST_PARTS + 1] = "";
    if (!split_numbers(text, numbers, marks)) {
        return false;
    }
    for (size_t row = 0; row < COUNT_OF(shapes); row++) {
        int64_t sum = 0;
        for (int part = 0; part < MOST_PARTS; part++) {
            sum += numbers[part] * shapes[row].units[part];
        }
        if (text_equal(marks, shapes[row].marks) && sum <= MAX_SECONDS) {
            *seconds = sum;
            return true;
        }
    }
    return false;
}

bool duration_parse_minutes(const char *text, int64_t *minutes) {
    int64_t seconds = 0;
    if (!duration_parse_seconds(text, &seconds)) {
        return false;
    }
    *minutes = seconds == UNLIMITED ? UNLIMITED : (seconds + MINUTE - 1) / MINUTE;
    return true;
}

char *duration_format_full(int64_t seconds) {
    if (seconds < 0) {
        return text_copy(seconds == UNLIMITED ? "UNLIMITED" : "INVALID");
    }
    char *text = seconds >= DAY ? text_format("%" PRId64 "-", seconds / DAY) : NULL;
    int rest = (int)(seconds % DAY);
    text_append(&text, "%02d:%02d:%02d", rest / HOUR, rest % HOUR / MINUTE, rest % MINUTE);
    return text;
}

char *duration_format_short(int64_t seconds) {
    if (seconds < 0 || seconds >= DAY) {
        return duration_format_full(seconds);
    }
    int rest = (int)seconds;
    return rest >= HOUR ? text_format("%d:%02d:%02d", rest / HOUR, rest % HOUR / MINUTE, rest % MINUTE)
                        : text_format("%d:%02d", rest / MINUTE, rest % MINUTE);
}

int64_t duration_minutes_to_seconds(int64_t minutes) {
    return minutes == UNLIMITED ? UNLIMITED : minutes * MINUTE;
}
