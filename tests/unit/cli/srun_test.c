#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/srun/lines.h"
#include "cli/srun/multi_prog.h"
#include "common/host/file.h"
#include "common/limits.h"
#include "tests/unit/test.h"

static multi_prog_t *parse(const char *text, char **error) {
    AUTO_TEXTS char **command = text_split("ranks.conf last", " ");
    return multi_prog_parse(text, command, error);
}

static const struct {
    const char *text;
    int64_t rank;
    const char *words;
} programs[] = {
    {"0 a\n1-2,5 b %t %o\n", 5, "b|5|2|last"},
    {"* c %o\n0,2 a\n", 3, "c|1|last"},
    {"# note\r\n\r\n  0\ta  'b  c' \"d %t\" '' e\\ f\r\n", 0, "a|b  c|d 0||e f|last"},
    {"0 date '+%t' +\\%t +%s 100%", 0, "date|+%t|+%t|+%s|100%|last"},
    {"0 a \\\n  b #c", 0, "a|b|#c|last"},
};

TEST_EACH(multi_prog_gives_each_rank_its_words, COUNT_OF(programs)) {
    AUTO_FREE char *error = NULL;
    AUTO(multi_prog_destroy) multi_prog_t *parsed = parse(programs[_i].text, &error);
    ck_assert_msg(parsed, "%s", error);
    AUTO_TEXTS char **words = multi_prog_words(parsed, programs[_i].rank);
    assert_owned_text(texts_join(words, "|"), programs[_i].words);
}

static const struct {
    const char *text;
    const char *cause;
} broken[] = {
    {"", "ranks.conf names no program"},
    {"0 a\n\n1\n", "line 3: no program follows"},
    {"0 a 'b\n1 c'\n", "line 1: a quote is not closed"},
    {"0 a \\\nb\n3-1 a\n", "line 3: '3-1' is not a list of ranks"},
    {"echo hello\n", "'echo' is not a list of ranks"},
    {"0-2 a\n2 b\n", "rank 2 is named twice"},
    {"0 a\n2 b\n", "no program for rank 1"},
    {"0-3 a\n", "names rank 3, and the step has 3 tasks"},
};

TEST_EACH(broken_multi_prog_file_is_refused_with_the_cause, COUNT_OF(broken)) {
    AUTO_FREE char *error = NULL;
    AUTO(multi_prog_destroy) multi_prog_t *parsed = parse(broken[_i].text, &error);
    ck_assert(!parsed || !multi_prog_covers(parsed, 3, &error));
    assert_contains(error, broken[_i].cause);
}

// Two tasks take turns at the pieces between the bars, and then end.
static char *interleave(const char *pieces, bool is_labelled) {
    int file = memfd_create("output", MFD_CLOEXEC);
    AUTO(outlet_clear) outlet_t outlet = {0};
    lines_t tasks[] = {{.descriptor = file, .label = text_copy(is_labelled ? "0: " : NULL)},
                       {.descriptor = file, .label = text_copy(is_labelled ? "1: " : NULL)}};
    AUTO_TEXTS char **list = text_split(pieces, "|");
    EACH(piece, list) {
        lines_add(&tasks[(piece - list) % 2], &outlet, (bytes_t){*piece, strlen(*piece)});
    }
    for (size_t rank = 0; rank < COUNT_OF(tasks); rank++) {
        lines_end(&tasks[rank], &outlet);
        lines_clear(&tasks[rank]);
    }
    ck_assert(outlet_write(&outlet) && outlet.size == 0);
    bytes_t written = {0};
    AUTO_FREE char *error = NULL;
    lseek(file, 0, SEEK_SET);
    ck_assert(file_read_descriptor(file, "output", MIB, &written, &error));
    close(file);
    return written.data;
}

TEST(lines_of_tasks_stay_whole) {
    assert_owned_text(interleave("ab|x\ny|c\nd|z\n", false), "x\nabc\nyz\nd");
}

TEST(each_line_is_labelled_once_and_the_last_is_ended) {
    assert_owned_text(interleave("ab|x\n\ny|c\nd", true), "1: x\n1: \n0: abc\n0: d\n1: y\n");
}
