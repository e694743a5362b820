#include "cli/sinfo/columns.h"
#include "cli/sinfo/report.h"
#include "tests/unit/cli/listing.h"
#include "tests/unit/test.h"

#define AUTO_REPORT AUTO(node_report_clear) node_report_t

// Returns the error, if any.
static char *prepare(node_report_t *report, const char *options) {
    AUTO_FREE char *command = text_format("sinfo %s", options);
    AUTO_TEXTS char **words = listing_arguments(command);
    char *error = NULL;
    ck_assert(node_report_prepare(report, (int)arrlen(words) - 1, words, &error) || error);
    return error;
}

static char *print(const char *options, const node_listing_t *nodes, bool whole_rows) {
    AUTO_REPORT report = {0};
    assert_owned_text(prepare(&report, options), NULL);
    AUTO_RECORD(node_listing) sent = {0};
    EACH(row, nodes->rows) {
        arrput(sent.rows, (node_row_t){0});
        listing_send(node_row_type(), &arrlast(sent.rows), row, whole_rows ? NULL : report.query.fields);
    }
    AUTO_ARRAY partition_row_t *partitions = NULL;
    arrput(partitions, ((partition_row_t){{.name = "main", .is_default = true}, .visible = true}));
    arrput(partitions, ((partition_row_t){{.name = "everything", .max_time_minutes = 90}, .visible = true}));
    arrput(partitions, ((partition_row_t){.partition.name = "hidden"}));
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    node_report_print(&report, &(partition_listing_t){partitions}, &sent, stream);
    fclose(stream);
    return text;
}

static node_row_t *add_node(node_listing_t *nodes, const char *name, int64_t cpus, const char *partitions) {
    node_row_t row = {.node.spec = {.name = text_copy(name), .hardware.cpus = cpus}, .responding = true};
    row.partitions = text_split(partitions, ",");
    arrput(nodes->rows, row);
    return &arrlast(nodes->rows);
}

static node_listing_t small_cluster(void) {
    node_listing_t nodes = {0};
    add_node(&nodes, "n10", 4, "main,everything")->load_hundredths = 150;
    add_node(&nodes, "n9", 4, "main,everything")->allocated_cpus = 1;
    add_node(&nodes, "big-memory1", 16, "everything");
    add_node(&nodes, "stray", 4, "");
    node_row_t *draining = add_node(&nodes, "n8", 4, "main,everything");
    draining->allocated_cpus = 3;
    draining->node.drain = true;
    draining->node.reason = text_copy("fan\nn1");
    node_row_t *dead = add_node(&nodes, "n7", 4, "everything");
    dead->responding = false;
    dead->node.down = true;
    return nodes;
}

static const struct {
    const char *options;
    const char *text;
} tables[] = {
    {"", "PARTITION  AVAIL  TIMELIMIT  NODES  STATE NODELIST\n"
         "main*         up   infinite      1   drng n8\n"
         "main*         up   infinite      1    mix n9\n"
         "main*         up   infinite      1   idle n10\n"
         "everything    up    1:30:00      1  down* n7\n"
         "everything    up    1:30:00      1   drng n8\n"
         "everything    up    1:30:00      1    mix n9\n"
         "everything    up    1:30:00      2   idle big-memory1,n10\n"},
    {"-N -t idle", "NODELIST     NODES  PARTITION STATE \n"
                   "big-memory1      1 everything idle  \n"
                   "n10              1      main* idle  \n"
                   "n10              1 everything idle  \n"},
    {"-h -o %N|%D|%F|%C|%c|%O", "big-memory1,n[7-10]|5|2/2/1/5|4/23/5/32|4+|0.00-1.50\n"},
    {"-he -S -c -o %c|%N", "16|big-memory1\n4|n[7-10]\n"},
    {"-h -S n -o %n", "big-memory1\nn7\nn8\nn9\nn10\n"},
    {"-h -S l -o %l|%D", "1:30:00|5\ninfinite|3\n"},
    {"-ha -S -#P -o %R|%D|%t|%N -t mix&drain", "hidden|0|n/a|\neverything|1|drng|n8\nmain|1|drng|n8\n"},
    {"-hR -S E -o %N|%E", "n7|none\nn8|fan\\x0an1\n"},
    {"-ha -S t -t mix -o %R|%t", "hidden|n/a\nmain|mix\neverything|mix\nmain|drng\neverything|drng\n"},
    {"-h -p hidden -o %R", "hidden\n"},
    {"-h -d -o %N|%O|%e", "n7|N/A|N/A\n"},
    {"-h -r -o %N", "big-memory1,n[8-10]\n"},
    {"-h -t ALLOC,dow -o %N", "n[7-9]\n"},
    {"-h -t drained,maint -o %N", ""},
    {"-hR -o %N|%E", "n8|fan\\x0an1\nn7|none\n"},
    {"-hR -O StateComplete:", "mixed+drain\ndown+not_responding\n"},
};

TEST_EACH(nodes_share_a_line_when_the_columns_agree, COUNT_OF(tables)) {
    AUTO_RECORD(node_listing) nodes = small_cluster();
    assert_owned_text(print(tables[_i].options, &nodes, false), tables[_i].text);
}

TEST(format_variable_yields_to_a_view) {
    AUTO_RECORD(node_listing) nodes = small_cluster();
    setenv("SINFO_FORMAT", "%R", true);
    setenv("SINFO_PARTITION", "main", true);
    assert_owned_text(print("-h", &nodes, false), "main\n");
    assert_owned_text(print("-hs", &nodes, false), "main*        up   infinite          2/1/0/3 n[8-10]\n");
}

TEST(every_node_column_asks_for_all_that_it_reads) {
    AUTO_RECORD(node_listing) nodes = {0};
    arrput(nodes.rows, (node_row_t){0});
    listing_fill(node_row_type(), nodes.rows);
    arrput(nodes.rows->partitions, text_copy("main"));
    for (size_t index = 0; index < sinfo_columns.count; index++) {
        const char *names = text_or(sinfo_columns.columns[index].names, "All");
        AUTO_FREE char *options = text_format("-O %.*s", (int)strcspn(names, " "), names);
        AUTO_FREE char *from_whole_row = print(options, &nodes, true);
        assert_owned_text(print(options, &nodes, false), from_whole_row);
    }
}

static const struct {
    const char *options;
    const char *error;
} mistakes[] = {
    {"-t sleepy", "Bad state string: \"sleepy\""}, {"-n n[1", "Invalid node name n[1"},
    {"main", "unexpected argument 'main'"},        {"-S k", "Invalid sort specification: k"},
    {"--yaml", "--yaml is not supported"},
};

TEST_EACH(sinfo_mistake_is_refused_by_name, COUNT_OF(mistakes)) {
    AUTO_REPORT report = {0};
    AUTO_FREE char *error = prepare(&report, mistakes[_i].options);
    assert_contains(error, mistakes[_i].error);
}
