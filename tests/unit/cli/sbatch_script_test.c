#include "cli/sbatch/script.h"

#include "tests/unit/test.h"

#define SCRIPT(text) \
    { text, sizeof(text) - 1 }

static const struct {
    bytes_t text;
    const char *cause;
} unfit[] = {
    {SCRIPT(""), "is empty"},
    {SCRIPT(" \n\t\n"), "only whitespace"},
    {SCRIPT("\n#!/bin/sh\n"), "must start with #!"},
    {SCRIPT("\xEF\xBB\xBF#!/bin/sh\n"), "byte order mark"},
    {SCRIPT("\xFF\xFE#\0!\0"), "UTF-16"},
    {SCRIPT("#!/bin/sh\ntrue\0\n"), "NULL character"},
    {SCRIPT("#!/bin/sh\ntrue\r\n"), "DOS line breaks"},
    {SCRIPT("#!/bin/sh\r#SBATCH -n2\rtrue\r"), "Mac line breaks"},
};

TEST_EACH(unfit_script_is_refused_with_its_cause, COUNT_OF(unfit)) {
    AUTO_FREE char *error = NULL;
    ck_assert(!script_check(unfit[_i].text, &error));
    assert_contains(error, unfit[_i].cause);
}

TEST(endless_script_is_refused_at_the_limit) {
    AUTO_RECORD(script) script = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!script_read("/dev/zero", NULL, &script, &error));
    assert_contains(error, "limit of 4 MiB");
}
