#include "common/notation/size.h"

#include "tests/unit/test.h"

static const struct {
    const char *text;
    int64_t megabytes;
    const char *shown;
} sizes[] = {{"0G", 0, "0"},          {"1k", 1, "1M"},           {"1025K", 2, "2M"},
             {"1280", 1280, "1280M"}, {"1536MB", 1536, "1.50G"}, {"2gb", 2048, "2G"},
             {"1T", 1048576, "1T"},   {"512", 512, "512M"}};

TEST_EACH(size_is_parsed_and_shown, COUNT_OF(sizes)) {
    int64_t megabytes = -1;
    ck_assert(size_parse_mb(sizes[_i].text, &megabytes));
    ck_assert_int_eq(megabytes, sizes[_i].megabytes);
    assert_owned_text(size_format_mb(megabytes), sizes[_i].shown);
}

static const char *const bad[] = {
    NULL, "", "G", "-1", "1.5G", "1GiB", "1B", "1P", "1 G", "9999999T", "99999999999999999999K"};

TEST_EACH(bad_size_is_refused, COUNT_OF(bad)) {
    int64_t megabytes = 0;
    ck_assert(!size_parse_mb(bad[_i], &megabytes));
}
