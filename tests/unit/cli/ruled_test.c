#include "cli/table/ruled.h"
#include "tests/unit/test.h"

static const column_t columns[] = {
    {0, "NameRaw", "NameRaw", column_read_constant, .otherwise = "a\nb", .width = -8},
    {0, "Name", "Name", column_read_constant, .otherwise = "naïveté", .width = 10},
    {0, "Time", "Time", column_read_constant, .otherwise = "00:00:04", .width = 4, .overflows = true},
};
static const column_set_t set = {columns, COUNT_OF(columns), .unknown_name = "No field "};

static const struct {
    const char *format;
    ruled_style_t style;
    const char *text;
} tables[] = {
    {"NAME,ti", {0}, "      Name Time \n---------- ---- \n naïveté 00:00:04 \n"},
    {"nam", {0}, "NameRaw  \n-------- \na\\x0ab   \n"},
    {"name%4, name%-5,name%1", {.no_heading = true}, " na+ naï+ + \n"},
    {"name%0", {0}, "Name \n---- \nnaïveté \n"},
    {"all%2", {.parsable = true}, "NameRaw|Name|Time\na\\x0ab|naïveté|00:00:04\n"},
    {"time,time,", {true, true, true, "::"}, "00:00:04::00:00:04::\n"},
    {"name,nosuch%3", {0}, "No field \"nosuch\""},
    {"%3", {0}, "No field \"\""},
    {"name%x", {0}, "No field \"name%x\": a width is a number up to 1048576"},
};

TEST_EACH(ruled_table_follows_its_format_and_style, COUNT_OF(tables)) {
    AUTO_LAYOUT layout = {0};
    AUTO_FREE char *text = NULL;
    if (ruled_add_columns(&layout, &set, tables[_i].format, &text)) {
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        ruled_print_heading(&layout, &tables[_i].style, stream);
        ruled_print_row(&layout, &tables[_i].style, NULL, stream);
        fclose(stream);
    }
    ck_assert_str_eq(text, tables[_i].text);
}
