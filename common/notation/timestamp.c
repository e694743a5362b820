#include "common/notation/timestamp.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#include "common/base/text.h"
#include "common/limits.h"

enum { ABSENT = -1, TM_FIRST_YEAR = 1900, MAX_FORMATTED_BYTES = 64 * KIB };

#define STANDARD_FORMAT "%Y-%m-%dT%H:%M:%S"

// What has been read of a date and a time of day. A year below 100 lies in this century.
typedef struct {
    int year, month, day, hour, minute, second;
    int days_ahead; // "today" and "tomorrow"
} moment_t;

// A letter of FIELD_LETTERS stands for a digit of its field, or in lower case for one or two. Longer patterns come
// before their own beginnings.
static const char FIELD_LETTERS[] = "YMDHNS";
static const char *const clock_patterns[] = {"h:NN:SS", "h:NN"};
static const char *const date_patterns[] = {"YYYY-MM-DD", "m/d/YY", "m.d.YY", "m/d", "m.d", "MMDDYY", "MMDD"};

static const struct {
    const char *word;
    int hour;
} named_hours[] = {{"midnight", 0}, {"elevenses", 11}, {"noon", 12}, {"fika", 15}, {"teatime", 16}};

static const struct {
    const char *word;
    int64_t seconds;
} offset_units[] = {{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86400}, {"week", 604800}};

// The take_ functions move `*text` past what they accept, and otherwise leave it.
static bool take_word(const char **text, const char *word) {
    const char *start = *text + strspn(*text, " \t");
    if (strncasecmp(start, word, strlen(word)) != 0) {
        return false;
    }
    *text = start + strlen(word);
    return true;
}

static bool take_pattern(const char **text, const char *pattern, moment_t *moment) {
    moment_t read = *moment;
    int *fields[] = {&read.year, &read.month, &read.day, &read.hour, &read.minute, &read.second};
    const char *next = *text;
    for (; *pattern; pattern++) {
        const char *letter = strchr(FIELD_LETTERS, toupper(*pattern));
        if (letter ? !isdigit((unsigned char)*next) : *next != *pattern) {
            return false;
        }
        int digits = islower(*pattern) && isdigit((unsigned char)next[1]) ? 2 : 1;
        for (; digits > 0; digits--, next++) {
            if (letter) {
                int *field = fields[letter - FIELD_LETTERS];
                *field = MAX(*field, 0) * 10 + (*next - '0');
            }
        }
    }
    if (isdigit((unsigned char)*next)) {
        return false;
    }
    *text = next;
    *moment = read;
    return true;
}

static bool take_clock(const char **text, moment_t *moment) {
    for (size_t row = 0; row < COUNT_OF(named_hours); row++) {
        if (take_word(text, named_hours[row].word)) {
            moment->hour = named_hours[row].hour;
            return true;
        }
    }
    for (size_t row = 0; row < COUNT_OF(clock_patterns); row++) {
        if (take_pattern(text, clock_patterns[row], moment)) {
            if (moment->hour <= 12 && take_word(text, "AM")) {
                moment->hour %= 12;
            } else if (moment->hour <= 12 && take_word(text, "PM")) {
                moment->hour = moment->hour % 12 + 12;
            }
            return true;
        }
    }
    return false;
}

static bool take_date(const char **text, moment_t *moment) {
    bool today = take_word(text, "today");
    if (today || take_word(text, "tomorrow")) {
        moment->days_ahead = today ? 0 : 1;
        return true;
    }
    for (size_t row = 0; row < COUNT_OF(date_patterns); row++) {
        if (take_pattern(text, date_patterns[row], moment)) {
            return true;
        }
    }
    return false;
}

static bool has_date(const moment_t *moment) {
    return moment->day != ABSENT || moment->days_ahead != ABSENT;
}

// A date, a time of day, or both in either order.
static bool read_moment(const char *text, moment_t *moment) {
    *moment = (moment_t){ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT};
    while (*text) {
        bool taken =
            (moment->hour == ABSENT && take_clock(&text, moment)) || (!has_date(moment) && take_date(&text, moment));
        if (!taken && !strchr(" \t-T", *text++)) {
            return false;
        }
    }
    return (moment->hour != ABSENT || has_date(moment)) && moment->hour < 24 && moment->minute < 60 &&
           moment->second < 60;
}

// The moment, `later` years on if it has a date and that many days on if it has none. Fails on a day that does not
// exist.
static bool resolve(const moment_t *moment, time_t now, int later, time_t *time) {
    struct tm fields;
    localtime_r(&now, &fields);
    if (moment->day == ABSENT) {
        fields.tm_mday += MAX(moment->days_ahead, 0) + later;
    } else {
        int year = moment->year == ABSENT ? fields.tm_year + TM_FIRST_YEAR + later : moment->year;
        fields.tm_year = (year < 100 ? year + 2000 : year) - TM_FIRST_YEAR;
        fields.tm_mon = moment->month - 1;
        fields.tm_mday = moment->day;
    }
    fields.tm_hour = MAX(moment->hour, 0);
    fields.tm_min = MAX(moment->minute, 0);
    fields.tm_sec = MAX(moment->second, 0);
    fields.tm_isdst = -1;
    *time = mktime(&fields);
    return moment->day == ABSENT || (fields.tm_mon == moment->month - 1 && fields.tm_mday == moment->day);
}

// What names no day, or no year, means the next time that it comes round. Looking back, it means today, or the last
// time that the month came round.
static bool parse_moment(const char *text, time_t now, bool looks_back, time_t *time) {
    moment_t moment;
    if (!read_moment(text, &moment)) {
        return false;
    }
    bool exists = resolve(&moment, now, 0, time);
    bool recurs = moment.year == ABSENT && moment.days_ahead == ABSENT;
    if (looks_back) {
        struct tm today;
        localtime_r(&now, &today);
        return recurs && moment.month > today.tm_mon + 1 ? resolve(&moment, now, -1, time) : exists;
    }
    return recurs && (!exists || *time < now) ? resolve(&moment, now, 1, time) : exists;
}

// What follows "now": nothing, or a sign, a count and perhaps a unit.
static bool parse_offset(const char *text, int64_t *offset_s) {
    *offset_s = 0;
    int sign = take_word(&text, "+") ? 1 : take_word(&text, "-") ? -1 : 0;
    text += strspn(text, " \t");
    if (!sign || !isdigit((unsigned char)*text)) {
        return !sign && !*text;
    }
    char *end = NULL;
    int64_t count = strtoll(text, &end, 10);
    text = end;
    int64_t unit_s = 1;
    for (size_t row = 0; row < COUNT_OF(offset_units); row++) {
        if (take_word(&text, offset_units[row].word)) {
            unit_s = offset_units[row].seconds;
            take_word(&text, "s");
            break;
        }
    }
    if (*text || count > MAX_TIME_MS / 1000 / unit_s) {
        return false;
    }
    *offset_s = sign * count * unit_s;
    return true;
}

static bool parse(const char *text, int64_t now_ms, bool looks_back, int64_t *time_ms) {
    if (text_is_empty(text)) {
        return false;
    }
    int64_t seconds = 0;
    bool good = false;
    if (take_word(&text, "now")) {
        good = parse_offset(text, &seconds);
        seconds += now_ms / 1000;
    } else if (take_word(&text, "uts")) {
        good = text_to_integer(text, 1, INT64_MAX, &seconds);
    } else {
        time_t time = 0;
        good = parse_moment(text, now_ms / 1000, looks_back, &time);
        seconds = time;
    }
    seconds = looks_back ? MAX(seconds, 1) : seconds; // 1970-01-01 is a way to say "ever"
    if (!good || seconds <= 0 || seconds > MAX_TIME_MS / 1000) {
        return false;
    }
    *time_ms = seconds * 1000;
    return true;
}

bool timestamp_parse(const char *text, int64_t now_ms, int64_t *time_ms) {
    return parse(text, now_ms, false, time_ms);
}

bool timestamp_parse_past(const char *text, int64_t now_ms, int64_t *time_ms) {
    return parse(text, now_ms, true, time_ms);
}

// The nearer the day, the less is said of it.
static const char *relative_format(const struct tm *then, time_t now) {
    struct tm today;
    localtime_r(&now, &today);
    if (then->tm_year != today.tm_year) {
        return "%-d %b %Y";
    }
    int days_ahead = then->tm_yday - today.tm_yday;
    if (days_ahead < -1 || days_ahead > 6) {
        return "%-d %b %H:%M";
    }
    static const char *const near_days[] = {"Ystday %H:%M", "%H:%M:%S", "Tomorr %H:%M"};
    return days_ahead <= 1 ? near_days[days_ahead + 1] : "%a %H:%M";
}

char *timestamp_format(int64_t time_ms, const char *format, int64_t now_ms) {
    time_t time = time_ms / 1000;
    struct tm fields;
    if (!localtime_r(&time, &fields)) {
        return text_copy("Unknown");
    }
    if (text_equal(format, "relative")) {
        format = relative_format(&fields, now_ms / 1000);
    } else if (!format || !strchr(format, '%')) {
        format = STANDARD_FORMAT;
    }
    // strftime cannot tell how much room it needs, and returns 0 for an empty result too.
    for (size_t size = 64; size <= MAX_FORMATTED_BYTES; size *= 32) {
        AUTO_FREE char *text = memory_allocate(size);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" // the format is the user's own, and strftime takes no arguments
        if (strftime(text, size, format, &fields) > 0) {
            return TAKE(text);
        }
#pragma GCC diagnostic pop
    }
    return text_copy("");
}
