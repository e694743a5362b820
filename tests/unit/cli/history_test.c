// sacct's columns and options, seff, and `jitney report`, on rows that are made up.
#include <string.h>

#include "cli/history/columns.h"
#include "cli/history/spool.h"
#include "cli/report/print.h"
#include "cli/sacct/options.h"
#include "cli/seff/sheet.h"
#include "common/limits.h"
#include "common/protocol/job_facts.h"
#include "common/protocol/tres.h"
#include "tests/unit/cli/listing.h"
#include "tests/unit/test.h"

#define HOURS(count) ((int64_t)((count)*60.0 * MS_PER_MINUTE))
#define AT(hours) (HOURS(1000) + HOURS(hours))

#define PRINTED(stream, statement)                     \
    __extension__({                                    \
        char *text_ = NULL;                            \
        size_t size_ = 0;                              \
        FILE *stream = open_memstream(&text_, &size_); \
        statement;                                     \
        fclose(stream);                                \
        text_;                                         \
    })

static void add_step(history_row_t *row, int64_t from_ms, int64_t to_ms, usage_t usage) {
    step_t step = {.job_id = row->job.id,
                   .number = arrlen(row->steps),
                   .state = JOB_COMPLETED,
                   .start_time_ms = from_ms,
                   .end_time_ms = to_ms,
                   .usage = usage};
    step_part_t part = {.share.node = text_copy("n1"), .usage = usage};
    arrput(part.ranks, 0);
    arrput(part.ranks, 1);
    arrput(step.parts, part);
    arrput(row->steps, step);
}

// It waited for an hour, and ran from hour 1 to hour 5 on 4 CPUs, a GPU and 4G, of which it used half and a quarter.
static history_row_t ran(int64_t id, const char *name) {
    history_row_t row = {
        .job = {.id = id,
                .user = text_copy("ann"),
                .group = text_copy("lab"),
                .request.name = text_copy(name),
                .state = JOB_COMPLETED,
                .eligible_time_ms = AT(0),
                .start_time_ms = AT(1),
                .end_time_ms = AT(5)},
        .state = text_copy("COMPLETED"),
    };
    tres_add(&row.allocated, TRES_CPU, 4);
    tres_add(&row.allocated, TRES_MEMORY, 4096);
    tres_add(&row.allocated, TRES_NODE, 1);
    tres_add_gres(&row.allocated, GPU, NULL, 1);
    add_step(&row, AT(1), AT(5), (usage_t){.user_cpu_ms = HOURS(8), .peak_memory_kb = MIB});
    return row;
}

static char *line(const entry_t *entry, const char *format) {
    AUTO_LAYOUT layout = {0};
    AUTO_FREE char *error = NULL;
    ck_assert_msg(history_add_columns(&layout, format, &error), "%s", error);
    return PRINTED(stream, ruled_print_row(&layout, &(ruled_style_t){.parsable = true}, entry, stream));
}

#define assert_line(outlook, row, step, format, expected) \
    assert_owned_text(line(&(entry_t){outlook, row, step}, format), expected "\n")

TEST(each_column_asks_for_all_that_it_reads) {
    AUTO_RECORD(history_row) whole = {0};
    listing_fill(history_row_type(), &whole);
    whole.steps[0].wishes.distribution = DISTRIBUTE_CYCLIC;
    outlook_t outlook = {.now_ms = AT(0)};
    for (size_t index = 0; index < history_columns.count; index++) {
        const char *name = history_columns.columns[index].heading;
        AUTO_LAYOUT layout = {0};
        AUTO_FREE char *error = NULL;
        ck_assert(history_add_columns(&layout, name, &error));
        ck_assert_str_eq(layout.slots[0].column->heading, name);
        AUTO_TEXTS char **needs = history_layout_needs(&layout);
        AUTO_RECORD(history_row) part = {0};
        listing_send(history_row_type(), &part, &whole, needs);
        for (int of_step = 0; of_step < 2; of_step++) {
            AUTO_FREE char *expected = line(&(entry_t){&outlook, &whole, of_step ? whole.steps : NULL}, name);
            AUTO_FREE char *got = line(&(entry_t){&outlook, &part, of_step ? part.steps : NULL}, name);
            ck_assert_msg(text_equal(got, expected), "%s: %s, not %s", name, got, expected);
        }
    }
}

TEST(truncating_moves_times_and_the_state_into_the_period) {
    AUTO_RECORD(history_row) row = ran(1, "a");
    const char *format = "elapsed,cputimeraw,state";
    assert_line(&(outlook_t){.now_ms = AT(9)}, &row, NULL, format, "04:00:00|57600|COMPLETED");
    assert_line((&(outlook_t){.now_ms = AT(9), .since_ms = AT(4)}), &row, NULL, format, "01:00:00|14400|COMPLETED");
    assert_line((&(outlook_t){.now_ms = AT(9), .until_ms = AT(3)}), &row, NULL, format, "02:00:00|28800|RUNNING");
    assert_line((&(outlook_t){.now_ms = AT(9), .until_ms = AT(0.5)}), &row, NULL, format, "00:00:00|0|PENDING");
}

TEST(a_suspension_is_not_elapsed_time) {
    AUTO_RECORD(history_row) row = ran(1, "a");
    row.job.suspended_ms = HOURS(1);
    row.job.suspend_time_ms = AT(3);
    outlook_t outlook = {.now_ms = AT(9)};
    assert_line(&outlook, &row, NULL, "elapsed,suspended", "03:00:00|01:00:00");
    row.job.state = JOB_SUSPENDED;
    row.job.suspend_time_ms = AT(4);
    row.job.end_time_ms = 0;
    assert_line(&outlook, &row, NULL, "elapsed,suspended", "02:00:00|06:00:00");
}

TEST(use_is_shown_in_slurms_units) {
    AUTO_RECORD(history_row) row = {0};
    add_step(&row, 1, 2,
             (usage_t){.user_cpu_ms = 61007,
                       .tasks = 2,
                       .resident_kb = {.total = 66704, .most = 64656, .most_rank = 1, .least = 2048},
                       .written_bytes = {.total = 3001702, .most = 3001702}});
    const char *format = "maxrss,maxrsstask,maxrssnode,averss,maxdiskwrite,totalcpu";
    assert_line(&(outlook_t){0}, &row, row.steps, format, "64656K|1|n1|33352K|2.86M|01:01.007");
    assert_line(&(outlook_t){0}, &row, NULL, format, "|||||01:01.007");
    assert_line(&(outlook_t){.unit = 'G'}, &row, row.steps, "maxrss", "0.06G");
    assert_line(&(outlook_t){.keeps_units = true}, &row, row.steps, "maxrss", "66207744");
    assert_line(&(outlook_t){0}, &row, row.steps, "tresusageinmin,tresusageouttot",
                "cpu=00:00:00,fs/disk=0,mem=2M,pages=0,vmem=0|fs/disk=3001702");
}

static const struct {
    const char *arguments;
    const char *complaint;
} bad_arguments[] = {
    {"-j x", "Bad job/step specified: x"},
    {"-j 1.x", "Bad job/step specified: 1.x"},
    {"-j 1_[5-2]", "Bad job/step specified: 1_[5-2]"},
    {"-j 99999999999999999999", "Bad job/step"},
    {"-s done", "unrecognized job state value 'done'"},
    {"-S 2026-02-30", "Invalid time specification: 2026-02-30"},
    {"-S 2026-02-02 -E 2026-02-01", "is after end time"},
    {"-i 4-2", "--nnodes"},
    {"-k soon", "--timelimit-min"},
    {"-g no-such-group", "Invalid group id: no-such-group"},
    {"--units=Z", "Invalid unit type"},
    {"-B", "-j"},
    {"-c", "completion"},
    {"7", "Unknown arguments: 7"},
};

TEST_EACH(a_bad_argument_is_named, COUNT_OF(bad_arguments)) {
    AUTO_FREE char *command = text_format("sacct %s", bad_arguments[_i].arguments);
    AUTO_TEXTS char **words = listing_arguments(command);
    AUTO(sacct_options_clear) sacct_options_t options = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!sacct_options_read(&options, (int)arrlen(words) - 1, words, AT(0), &error));
    assert_contains(error, bad_arguments[_i].complaint);
}

TEST(the_memory_of_steps_adds_up_only_while_they_run_together) {
    AUTO_RECORD(history_row) row = {0};
    add_step(&row, 1, 100, (usage_t){.peak_memory_kb = 1});
    add_step(&row, 10, 20, (usage_t){.peak_memory_kb = 500});
    add_step(&row, 20, 40, (usage_t){.peak_memory_kb = 300});
    add_step(&row, 30, 30, (usage_t){.peak_memory_kb = 400});
    ck_assert_int_eq(entry_peak_memory_kb(&(entry_t){.row = &row}), 701);
}

TEST(seff_compares_use_with_the_allocation) {
    AUTO_RECORD(history_row) row = ran(7, "a");
    assert_owned_text(PRINTED(stream, efficiency_print(&(entry_t){&(outlook_t){.cluster = "c"}, &row, NULL}, stream)),
                      "Job ID: 7\nCluster: c\nUser/Group: ann/lab\nState: COMPLETED (exit code 0)\n"
                      "Nodes: 1\nCores per node: 4\nCPU Utilized: 08:00:00\n"
                      "CPU Efficiency: 50.00% of 16:00:00 core-walltime\nJob Wall-clock time: 04:00:00\n"
                      "Memory Utilized: 1.00 GB\nMemory Efficiency: 25.00% of 4.00 GB\n");
}

static char *report(report_printer_t *print, outlook_t outlook, const history_row_t *rows, size_t count) {
    AUTO(totals_clear) totals_t totals = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(groupings_add(&totals.groupings, "name", &error));
    AUTO_TEXTS char **needs = totals_needs();
    for (size_t index = 0; index < count; index++) {
        AUTO_RECORD(history_row) sent = {0};
        listing_send(history_row_type(), &sent, &rows[index], needs);
        totals_add(&totals, &(entry_t){&outlook, &sent, NULL});
    }
    return PRINTED(stream, print(&(usage_report_t){.totals = &totals, .no_heading = true}, stream));
}

TEST(reports_of_neighbouring_periods_add_up) {
    AUTO_RECORD(history_row) row = ran(1, "a");
    assert_owned_text(report(report_print_csv, (outlook_t){.now_ms = AT(9), .until_ms = AT(2)}, &row, 1),
                      "\"a\",1,4.000000,1.000000,3600.000,3600.000,50.00,25.00\r\n");
    assert_owned_text(report(report_print_csv, (outlook_t){.now_ms = AT(9), .since_ms = AT(2)}, &row, 1),
                      "\"a\",1,12.000000,3.000000,,,50.00,25.00\r\n");
}

TEST(a_report_counts_a_requeued_job_once_and_a_running_one_without_its_use) {
    history_row_t rows[] = {ran(1, "twice"), ran(1, "twice"), ran(2, "running")};
    rows[2].job.end_time_ms = 0;
    assert_owned_text(report(report_print_table, (outlook_t){.now_ms = AT(11)}, rows, COUNT_OF(rows)),
                      "running  1  40.00  10.00  01:00:00  01:00:00      -      -\n"
                      "twice    1  32.00   8.00  01:00:00  01:00:00  50.0%  25.0%\n");
    for (size_t index = 0; index < COUNT_OF(rows); index++) {
        history_row_clear(&rows[index]);
    }
}

static const char *const csv_names[][2] = {
    {"=SUM(A1)", "\"'=SUM(A1)\","}, {"+1", "\"'+1\","},         {"-1", "\"'-1\","},   {"@x", "\"'@x\","},
    {" =1", "\"' =1\","},           {"007", "\"'007\","},       {"＝1", "\"'＝1\","}, {"émile", "\"émile\","},
    {"a\",=1", "\"a\"\",=1\","},    {"a\n=1", "\"a\\x0a=1\","},
};

TEST_EACH(a_name_stays_text_in_a_spreadsheet, COUNT_OF(csv_names)) {
    AUTO_RECORD(history_row) row = ran(1, csv_names[_i][0]);
    AUTO_FREE char *text = report(report_print_csv, (outlook_t){.now_ms = AT(9)}, &row, 1);
    ck_assert_msg(text_starts_with(text, csv_names[_i][1]), "%s", text);
}

TEST(a_spool_gives_back_what_overflowed_its_memory) {
    AUTO(spool_clear) spool_t spool;
    spool_open(&spool);
    enum { LINES = 2500, LINE_BYTES = 4000 };
    for (int number = 0; number < LINES; number++) {
        fprintf(spool.stream, "%*d\n", LINE_BYTES - 1, number);
        spool_spill(&spool);
    }
    ck_assert(spool.file);
    AUTO_FREE char *error = NULL;
    AUTO_FREE char *text = PRINTED(stream, ck_assert(spool_pour(&spool, stream, &error)));
    ck_assert_int_eq(strlen(text), (size_t)LINES * LINE_BYTES);
    for (long number = 0; number < LINES; number++) {
        ck_assert_int_eq(strtol(text + number * LINE_BYTES, NULL, 10), number);
    }
}
