#include "cli/squeue/columns.h"
#include "cli/squeue/report.h"
#include "tests/unit/cli/listing.h"
#include "tests/unit/test.h"

#define AUTO_REPORT AUTO(queue_report_clear) queue_report_t

// Returns the error, if any.
static char *prepare(queue_report_t *report, const char *options) {
    AUTO_FREE char *command = text_format("squeue %s", options);
    AUTO_TEXTS char **words = listing_arguments(command);
    char *error = NULL;
    ck_assert(queue_report_prepare(report, (int)arrlen(words) - 1, words, &error) || error);
    return error;
}

static void add_partition(queue_t *queue, const char *name, int64_t tier) {
    arrput(queue->partitions.rows, ((partition_row_t){.partition = {.name = text_copy(name), .priority_tier = tier}}));
}

static char *print(const char *options, const job_row_t *rows, size_t count, bool whole_rows) {
    AUTO_REPORT report = {0};
    assert_owned_text(prepare(&report, options), NULL);
    AUTO(queue_replies_clear) queue_t queue = queue_report_begin(&report);
    add_partition(&queue, "a", 1);
    add_partition(&queue, "b", 2);
    for (size_t index = 0; index < count; index++) {
        arrput(queue.jobs.rows, (job_row_t){0});
        listing_send(job_row_type(), &arrlast(queue.jobs.rows), &rows[index],
                     whole_rows ? NULL : report.query.jobs.fields);
        if (index % 2) { // so that every test with several rows has pages
            queue_take_page(&queue);
        }
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    queue_report_print(&report, &queue, stream);
    fclose(stream);
    return text;
}

#define assert_prints(options, rows, expected) assert_owned_text(print(options, rows, COUNT_OF(rows), false), expected)

TEST(every_column_asks_for_all_that_it_reads) {
    AUTO_RECORD(job_row) row = {0};
    listing_fill(job_row_type(), &row);
    text_set(&row.job.array.tasks, "1-3");
    for (row.state = 0; row.state < job_state_enumeration()->count; row.state++) {
        for (size_t index = 0; index < squeue_columns.count; index++) {
            const char *names = squeue_columns.columns[index].names;
            AUTO_FREE char *options = text_format("-S t -O %.*s:", (int)strcspn(names, " "), names);
            AUTO_FREE char *from_whole_row = print(options, &row, 1, true);
            assert_owned_text(print(options, &row, 1, false), from_whole_row);
        }
    }
}

TEST(every_letter_is_a_column) {
    for (int letter = 'a'; letter <= 'z'; letter++) {
        ck_assert(column_find_letter(&squeue_columns, (char)letter));
        ck_assert(column_find_letter(&squeue_columns, (char)(letter - 'a' + 'A')));
    }
}

TEST(poll_for_states_fetches_nothing_costly) {
    AUTO_REPORT report = {0};
    assert_owned_text(prepare(&report, "--only-job-state"), NULL);
    ck_assert(!texts_contain(report.query.jobs.fields, "reason"));
    ck_assert(!texts_contain(report.query.jobs.fields, "node_list"));
}

#define TASKS(job_id_, tasks_) .job.array = {.job_id = job_id_, .tasks = tasks_}

static const job_row_t sweep[] = {
    {.job.id = 5, TASKS(5, "4,6,10"), .partition = "a", .reason = "Resources", .priority = 9},
    {.job.id = 6, TASKS(5, "1"), .partition = "a", .state = JOB_RUNNING, .priority = 9},
    {.job.id = 7, TASKS(5, "7-8"), .partition = "a", .reason = "JobHeldUser", .job.hold = HOLD_USER},
    {.job.id = 8, TASKS(5, "5"), .partition = "a", .reason = "Resources", .priority = 9},
    {.job.id = 9, TASKS(5, "9"), .partition = "b", .reason = "Priority", .priority = 9},
};

TEST(waiting_tasks_of_one_partition_share_a_line) {
    assert_prints("-h -o %i|%r", sweep, "5_[4-8,10]|Resources,JobHeldUser\n5_1|None\n5_9|Priority\n");
}

TEST(array_unique_keeps_changed_tasks_apart) {
    assert_prints("-h -o %i --array-unique", sweep, "5_[4,6,10]\n5_5\n5_[7-8]\n5_1\n5_9\n");
}

TEST(unfolded_tasks_sort_across_records) {
    assert_prints("-rh -S -i -o %i|%K|%A", sweep,
                  "5_10|10|5\n5_9|9|9\n5_8|8|7\n5_7|7|7\n5_6|6|5\n5_5|5|8\n5_4|4|5\n5_1|1|6\n");
}

TEST(array_of_one_task_is_a_range_unless_it_was_asked_for) {
    const job_row_t rows[] = {{.job = {.id = 5, .array = {.job_id = 5, .tasks = "3", .count = 1}}}};
    assert_prints("-h -o %i", rows, "5_[3]\n");
    assert_prints("-h -o %i -r", rows, "5_3\n");
    assert_prints("-h -o %i -j 5_3", rows, "5_3\n");
}

TEST(million_tasks_unfold_in_order) {
    const job_row_t rows[] = {{.job.id = 1, TASKS(1, "0-999999")}};
    AUTO_FREE char *text = print("-rh -o %K", rows, 1, false);
    ck_assert(text_starts_with(text, "0\n1\n2\n"));
    ck_assert_str_eq(text + strlen(text) - strlen("999998\n999999\n"), "999998\n999999\n");
}

TEST(held_jobs_come_newest_first_but_oldest_first_by_start) {
    const job_row_t rows[] = {
        {.job = {.id = 1, .hold = HOLD_USER}},
        {.job = {.id = 2, .hold = HOLD_ADMIN}},
        {.job.id = 3, .priority = 1},
        {.job.id = 4, .priority = 1, .start_time_ms = 1000},
    };
    assert_prints("-h -o %i", rows, "3\n4\n2\n1\n");
    assert_prints("-h -o %i --start", rows, "4\n1\n2\n3\n");
}

TEST(priority_view_lists_each_partition_by_tier) {
    const job_row_t rows[] = {
        {.job.id = 1, .partition = "a", .priority = UINT32_MAX},
        {.job.id = 2, .partition = "a,b", .priority = 1},
        {.job.id = 3, .partition = "gone"},
    };
    assert_prints("-hP -S -p -o %i%P", rows, "2b\n1a\n2a\n3gone\n");
    assert_owned_text(print("-hP -p b -o %i%P", &rows[1], 1, false), "2b\n");
}

TEST(times_without_end_or_past_it_are_named) {
    const job_row_t rows[] = {
        {.job = {.id = 1, .request.time_limit_minutes = UNLIMITED}, .start_time_ms = 1000},
        {.job = {.id = 2, .request.time_limit_minutes = 1}, .run_time_s = 61},
        {.job = {.id = 3, .request.time_limit_minutes = 1440}},
    };
    assert_prints("-h -S l -o %.9l|%L|%e", rows,
                  "     1:00|INVALID|N/A\n1-00:00:00|1-00:00:00|N/A\nUNLIMITED|UNLIMITED|NONE\n");
}

TEST(noconvert_keeps_megabytes) {
    const job_row_t rows[] = {{.job.id = 1, .memory_mb = 2048}};
    assert_prints("-h -o %m|%d", rows, "2G|0\n");
    assert_prints("-h -o %m|%d --noconvert", rows, "2048M|0\n");
}

TEST(format_variables_yield_to_any_view_on_the_command_line) {
    const job_row_t rows[] = {{.job.id = 1}};
    setenv("SQUEUE_FORMAT2", "State:", true);
    assert_prints("-h", rows, "PENDING\n");
    setenv("SQUEUE_FORMAT", "%t", true);
    assert_prints("-h", rows, "PD\n");
    assert_prints("-h -O JobID:", rows, "1\n");
    assert_prints("-h --only-job-state", rows, "                 1 PD\n");
}

static const struct {
    const char *options;
    const char *ids;
    bool must_exist;
} id_lists[] = {
    {"-j 7", "7", true},
    {"--job 7,7", "7 7", false},
    {"-j1 -j7,", "7", true},
    {"--jobs=7_3,8_[1,4-6%2],9", "7_[3] 8_[1,4-6] 9", false},
    {"-j7.batch,8+0,9;local,10_*,11_2.0", "7 8 9 10 11_[2]", false},
    {"-j", "", false},
};

TEST_EACH(job_ids_are_read_as_commands_print_them, COUNT_OF(id_lists)) {
    AUTO_REPORT report = {0};
    assert_owned_text(prepare(&report, id_lists[_i].options), NULL);
    assert_owned_text(texts_join(report.query.jobs.filter.ids, " "), id_lists[_i].ids);
    ck_assert_int_eq(report.query.jobs.must_exist, id_lists[_i].must_exist);
    ck_assert(!report.query.matches_nothing);
}

static const char *const empty_filters[] = {
    "--jobs=",   "--user=",     "--name=,",        "--partition=", "--account=",     "--qos=",
    "--states=", "--nodelist=", "-t CF,BOOT_FAIL", "--licenses=",  "--reservation=",
};

TEST_EACH(filter_that_names_nothing_does_not_list_everything, COUNT_OF(empty_filters)) {
    AUTO_REPORT report = {0};
    assert_owned_text(prepare(&report, empty_filters[_i]), NULL);
    ck_assert(report.query.matches_nothing);
}

static const struct {
    const char *options;
    const char *error;
} mistakes[] = {
    {"-j abc", "Invalid job id: abc"},
    {"-j 0", "Invalid job id: 0"},
    {"-j 7_x", "Invalid job id: 7_x"},
    {"-j 7_", "Invalid job id: 7_"},
    {"-j 99999999999999999999", "Invalid job id"},
    {"7", "Unrecognized option: 7"},
    {"-j 7 8", "Unrecognized option: 8"},
    {"-t sleepy", "Invalid job state specified: sleepy\n"},
    {"-w n[1", "Invalid node name n[1"},
    {"-i 0", "--iterate=0"},
    {"-S 1", "Invalid sort specification: 1"},
    {"-o %i -O Name", "incompatible"},
    {"-o %i -l", "mutually exclusive"},
    {"--steps=7.x", "Invalid job step id"},
};

TEST_EACH(mistake_is_refused_by_name, COUNT_OF(mistakes)) {
    AUTO_REPORT report = {0};
    AUTO_FREE char *error = prepare(&report, mistakes[_i].options);
    assert_contains(error, mistakes[_i].error);
}
