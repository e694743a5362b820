// Unit tests, on check. A test registers itself, in a suite named after its file:
//
//     TEST(cancelled_pending_job_has_no_run_time) { ... }
//     TEST_EACH(time_is_parsed, COUNT_OF(spellings)) { ... spellings[_i] ... }
//
// CK_RUN_CASE=NAME runs one test, and CK_FORK=no lets a debugger follow it.
#pragma once

#include <check.h>
#undef fail // check's old name for ck_abort_msg

#include "common/base/text.h"

typedef struct {
    TTest test;
    int repeats;
} test_entry_t;

// The linker gathers pointers to the entries in one section, which main.c walks.
#define TEST_EACH(name, count)                                                                                      \
    static void name##_body(int _i);                                                                                \
    static const test_entry_t name##_entry = {{#name, name##_body, __FILE__, __LINE__}, count};                     \
    __attribute__((used, retain, section("tests"))) static const test_entry_t *const name##_listed = &name##_entry; \
    static void name##_body(int _i)

#define TEST(name) TEST_EACH(name, 1)

// Compares text that the caller owns, and frees it.
#define assert_owned_text(owned, expected)   \
    do {                                     \
        AUTO_FREE char *owned_ = (owned);    \
        ck_assert_pstr_eq(owned_, expected); \
    } while (0)

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text_or(text, ""), part), "\"%s\" lacks \"%s\"", text_or(text, ""), part)
