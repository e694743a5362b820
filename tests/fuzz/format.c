// Format strings: --format, --Format and --sort of each table, the patterns of file names, and SLURM_TIME_FORMAT.
#include "cli/history/columns.h"
#include "cli/sinfo/columns.h"
#include "cli/squeue/columns.h"
#include "cli/table/ruled.h"
#include "cli/table/table.h"
#include "common/notation/file_pattern.h"
#include "common/notation/timestamp.h"
#include "tests/fuzz/targets.h"

static void try_table(const column_set_t *set, table_options_t options, FILE *stream) {
    AUTO(table_clear) table_t table = {0};
    AUTO_TEXTS char **needs = NULL;
    AUTO_FREE char *error = NULL;
    if (table_build(&table, set, &options, "%P", "P", &error)) {
        table_add_needs(&table, &needs);
        table_print(&table, NULL, stream);
    }
}

void fuzz_format(bytes_t input) {
    FILE *stream = fopen("/dev/null", "we");
    const column_set_t *sets[] = {&squeue_columns, &sinfo_columns};
    for (size_t row = 0; row < COUNT_OF(sets); row++) {
        try_table(sets[row], (table_options_t){.format.letters = input.data}, stream);
        try_table(sets[row], (table_options_t){.format.names = input.data}, stream);
        try_table(sets[row], (table_options_t){.sort = input.data}, stream);
    }
    AUTO(layout_clear) layout_t layout = {0};
    AUTO_FREE char *error = NULL;
    if (history_add_columns(&layout, input.data, &error)) {
        ruled_print_heading(&layout, &(ruled_style_t){0}, stream);
    }
    fclose(stream);

    pattern_facts_t facts = {"/work", 7, 6, 1, .job_name = input.data, .user = "ann", .node = "n1"};
    AUTO_FREE char *path = file_pattern_expand(input.data, &facts);
    assert(path[0] == '/');
    file_pattern_varies(input.data);
    free(timestamp_format(1800000000000, input.data, 1800000000000));
}
