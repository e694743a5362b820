#include "cli/table/table.h"
#include "common/limits.h"
#include "tests/unit/test.h"

typedef struct {
    const char *name;
    int64_t size;
} thing_t;

static cell_t read_name(const void *row, const column_t *column) {
    return cell_of_text(((const thing_t *)row)->name);
}

static cell_t read_size(const void *row, const column_t *column) {
    return cell_of_number(((const thing_t *)row)->size);
}

static cell_t rank_host(const void *row, const column_t *column) {
    return cell_of_first_host(((const thing_t *)row)->name);
}

static const column_t columns[] = {
    {'n', "Name Label", "NAME", read_name, .needs = "name"},
    {'S', "Size", "SIZE", read_size, "size name", .overflows = true},
    {'h', NULL, "HOST", read_name, .sort_key = rank_host},
};
static const column_set_t set = {columns, COUNT_OF(columns), "letter ", "name ", .all_capital_suffix = "~"};

static char *print(table_options_t options, const thing_t *things, size_t count) {
    AUTO(table_clear) table_t table = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(table_build(&table, &set, &options, "%n", NULL, &error));
    AUTO_ARRAY const void **rows = NULL;
    for (size_t index = 0; index < count; index++) {
        arrput(rows, &things[index]);
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    EACH(complaint, table.layout.complaints) {
        fprintf(stream, "!%s\n", *complaint);
    }
    table_print(&table, rows, stream);
    fclose(stream);
    return text;
}

static const struct {
    table_options_t options;
    const char *text;
} shapes[] = {
    {{.format.letters = "<%n=%S>"}, "<NAME=SIZE>\n<apple=12345>\n"},
    {{.format.letters = "%7n|%.7n|%3n|%.3n|%.n"}, "NAME   |   NAME|NAM|NAM|NAME\napple  |  apple|app|app|apple\n"},
    {{.format.letters = "%2S|%.2S"}, "SI|SI\n12|12345\n"},
    {{.format.letters = "%ALL"}, "HOST|NAME|SIZE~\napple|apple|12345~\n"},
    {{.format.letters = "%5x|%n%"}, "!letter x\n%5x|NAME\n%5x|apple\n"},
    {{.format.letters = "%5"}, "!letter \n%5\n%5\n"},
    {{.format.letters = ""}, "\n\n"},
    {{.format.names = "name", .no_heading = true}, "apple               \n"},
    {{.format.names = "LABEL:,size:.6;,name:2x:y,"}, "NAME  SIZE;NAx:y\napple 12345;apx:y\n"},
    {{.format.names = "nam:5|,name:\x1f"}, "!name nam\n|NAME\x1f\n|apple\x1f\n"},
};

TEST_EACH(format_shapes_the_line, COUNT_OF(shapes)) {
    assert_owned_text(print(shapes[_i].options, &(thing_t){"apple", 12345}, 1), shapes[_i].text);
}

TEST(absurd_width_is_bounded) {
    AUTO_FREE char *text = print((table_options_t){.format.letters = "%99999999999999999999999n"}, NULL, 0);
    ck_assert_uint_eq(strlen(text), MAX_COLUMN_WIDTH + 1);
}

TEST(cell_cannot_forge_a_line_or_steer_a_terminal) {
    thing_t thing = {"a\n7 b\x1b[2J\x1f%s\xc2\x9b", 0};
    assert_owned_text(print((table_options_t){.no_heading = true}, &thing, 1), "a\\x0a7 b\\x1b[2J\\x1f%s\\x9b\n");
}

TEST(character_is_never_cut_in_two) {
    table_options_t options = {.format.letters = "%2n|%.2n|%3n|", .no_heading = true};
    assert_owned_text(print(options, &(thing_t){"aéz", 0}, 1), "a | a|aé|\n");
}

static const struct {
    char *sort;
    const char *text;
} orders[] = {
    {NULL, "n10\nn[9,11]\n\nn2\n"},         {"n", "\nn10\nn2\nn[9,11]\n"},   {"h", "n2\nn[9,11]\nn10\n\n"},
    {"S", "n[9,11]\nn2\nn10\n\n"},          {"-S", "n10\n\nn[9,11]\nn2\n"},  {"+S,n", "n2\nn[9,11]\n\nn10\n"},
    {"-size,name", "\nn10\nn2\nn[9,11]\n"}, {"S-h", "n[9,11]\nn2\n\nn10\n"},
};

TEST_EACH(rows_are_sorted_and_ties_keep_their_order, COUNT_OF(orders)) {
    const thing_t things[] = {{"n10", 10}, {"n[9,11]", 9}, {NULL, 10}, {"n2", 9}};
    table_options_t options = {.sort = orders[_i].sort, .no_heading = true};
    assert_owned_text(print(options, things, COUNT_OF(things)), orders[_i].text);
}

TEST(unknown_sort_key_is_refused) {
    AUTO_ARRAY sort_key_t *keys = NULL;
    AUTO_FREE char *error = NULL;
    ck_assert(!sort_parse(&set, "n,-x", &keys, &error));
    ck_assert_str_eq(error, "Invalid sort specification: x");
}

TEST(needs_are_those_of_the_columns_and_the_keys_once_each) {
    AUTO(table_clear) table_t table = {0};
    AUTO_FREE char *error = NULL;
    AUTO_TEXTS char **paths = NULL;
    ck_assert(table_build(&table, &set, &(table_options_t){0}, "%n%n", "S", &error));
    table_add_needs(&table, &paths);
    assert_owned_text(texts_join(paths, " "), "name size");
}

static const struct {
    int64_t number;
    const char *text;
} numbers[] = {
    {0, "0"}, {10, "10"}, {-7, "-7"}, {INT64_MAX, "9223372036854775807"}, {INT64_MIN, "-9223372036854775808"}};

TEST_EACH(any_number_is_shown_in_decimal, COUNT_OF(numbers)) {
    AUTO_CELL cell = cell_of_number(numbers[_i].number);
    ck_assert_str_eq(cell_text(&cell), numbers[_i].text);
}
