#include "common/notation/duration.h"

#include "tests/unit/test.h"

static const struct {
    const char *text;
    int64_t seconds;
} spellings[] = {
    {"0", 0},          {"90", 5400},     {"90:90", 5490},       {"0:10:0", 600},         {"2-", 172800},
    {"1-30", 194400},  {"1-2:3", 93780}, {"1-02:03:04", 93784}, {"infinite", UNLIMITED}, {"Unlimited", UNLIMITED},
    {"-1", UNLIMITED}, {"007", 420},
};

TEST_EACH(duration_is_parsed, COUNT_OF(spellings)) {
    int64_t seconds = 1;
    ck_assert(duration_parse_seconds(spellings[_i].text, &seconds));
    ck_assert_int_eq(seconds, spellings[_i].seconds);
}

static const char *const bad[] = {NULL,
                                  "",
                                  "1:2:3:4",
                                  "1--2",
                                  "1:",
                                  ":5",
                                  "1::2",
                                  "-5",
                                  " 5",
                                  "5m",
                                  "1.5",
                                  "1:2-",
                                  "1:2-3",
                                  "1-2:3:4:5",
                                  "1-2:3:4-",
                                  "99999-0",
                                  "99999999999999999999999"};

TEST_EACH(bad_duration_is_refused, COUNT_OF(bad)) {
    int64_t seconds = 0;
    ck_assert(!duration_parse_seconds(bad[_i], &seconds));
}

TEST(minutes_are_rounded_up) {
    int64_t minutes = 0;
    ck_assert(duration_parse_minutes("1:01", &minutes));
    ck_assert_int_eq(minutes, 2);
    ck_assert(duration_parse_minutes("UNLIMITED", &minutes));
    ck_assert_int_eq(duration_minutes_to_seconds(minutes), UNLIMITED);
}

static const struct {
    int64_t seconds;
    const char *brief;
    const char *full;
} shown[] = {{0, "0:00", "00:00:00"},
             {3599, "59:59", "00:59:59"},
             {5400, "1:30:00", "01:30:00"},
             {86400, "1-00:00:00", "1-00:00:00"},
             {UNLIMITED, "UNLIMITED", "UNLIMITED"},
             {-2, "INVALID", "INVALID"}};

TEST_EACH(duration_is_shown, COUNT_OF(shown)) {
    assert_owned_text(duration_format_short(shown[_i].seconds), shown[_i].brief);
    assert_owned_text(duration_format_full(shown[_i].seconds), shown[_i].full);
}
