#include "common/notation/timestamp.h"

#include <time.h>

#include "tests/unit/test.h"

// Friday 27 March 2026, 14:30:15 in Berlin, two days before the clocks go forward.
#define NOW_MS 1774618215400LL

static void live_in_berlin(void) {
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
}

static const struct {
    const char *text;
    const char *meant;
} spellings[] = {
    {"now", "2026-03-27T14:30:15"},
    {"now+90", "2026-03-27T14:31:45"},
    {"NOW + 1Hour", "2026-03-27T15:30:15"},
    {"now-2days", "2026-03-25T14:30:15"},
    {"now+1week", "2026-04-03T15:30:15"},
    {"16:00", "2026-03-27T16:00:00"},
    {"14:30:10", "2026-03-28T14:30:10"},
    {"4:30 PM", "2026-03-27T16:30:00"},
    {"12:05am", "2026-03-28T00:05:00"},
    {"12:05pm", "2026-03-28T12:05:00"},
    {"teatime", "2026-03-27T16:00:00"},
    {"midnight", "2026-03-28T00:00:00"},
    {"today", "2026-03-27T00:00:00"},
    {"noon tomorrow", "2026-03-28T12:00:00"},
    {"tomorrowT10:00", "2026-03-28T10:00:00"},
    {"2030-07-31T08:00", "2030-07-31T08:00:00"},
    {"2020-01-31 08:00:09", "2020-01-31T08:00:09"},
    {"01/31/30-08:00", "2030-01-31T08:00:00"},
    {"08:00 1.3.30", "2030-01-03T08:00:00"},
    {"013130", "2030-01-31T00:00:00"},
    {"0131", "2027-01-31T00:00:00"},
    {"12/24", "2026-12-24T00:00:00"},
    {"uts1900000000", "2030-03-17T18:46:40"},
};

TEST_EACH(time_is_parsed, COUNT_OF(spellings)) {
    live_in_berlin();
    int64_t time_ms = 0;
    ck_assert(timestamp_parse(spellings[_i].text, NOW_MS, &time_ms));
    assert_owned_text(timestamp_format(time_ms, NULL, NOW_MS), spellings[_i].meant);
}

static const char *const bad[] = {NULL,
                                  "",
                                  "T",
                                  "soon",
                                  "60",
                                  "3600",
                                  "4PM",
                                  "13:00PM",
                                  "25:00",
                                  "4:5",
                                  "10:61",
                                  "now+",
                                  "now+1d",
                                  "now5",
                                  "now+1hour+5",
                                  "now+99999999999999999999weeks",
                                  "2030-02-31",
                                  "2030-13-01",
                                  "2030-01-31T08",
                                  "01/31/2030",
                                  "noon noon",
                                  "today tomorrow",
                                  "1960-01-01",
                                  "uts"};

TEST_EACH(bad_time_is_refused, COUNT_OF(bad)) {
    int64_t time_ms = 0;
    ck_assert(!timestamp_parse(bad[_i], NOW_MS, &time_ms));
}

static const struct {
    const char *time;
    const char *format;
    const char *shown;
} formats[] = {
    {"now", "standard", "2026-03-27T14:30:15"},
    {"now", "nonsense", "2026-03-27T14:30:15"},
    {"now", "%s", "1774618215"},
    {"now", "%A %A %A %A %A %A %A %A %A %B", "Friday Friday Friday Friday Friday Friday Friday Friday Friday March"},
    {"now", "relative", "14:30:15"},
    {"now-1day", "relative", "Ystday 14:30"},
    {"now+1day", "relative", "Tomorr 14:30"},
    {"04/02-9:00", "relative", "Thu 09:00"},
    {"04/03-9:00", "relative", "3 Apr 09:00"},
    {"2027-01-05", "relative", "5 Jan 2027"},
};

TEST_EACH(time_is_shown_as_the_format_says, COUNT_OF(formats)) {
    live_in_berlin();
    int64_t time_ms = 0;
    ck_assert(timestamp_parse(formats[_i].time, NOW_MS, &time_ms));
    assert_owned_text(timestamp_format(time_ms, formats[_i].format, NOW_MS), formats[_i].shown);
}
