#include "common/notation/hostlist.h"

#include "common/limits.h"
#include "tests/unit/test.h"

typedef struct {
    const char *given;
    const char *expected;
} example_t;

static const example_t expansions[] = {
    {"n[1-3]", "n1 n2 n3"},
    {"n[08-11]", "n08 n09 n10 n11"},
    {"n[8-11]", "n8 n9 n10 n11"},
    {"n[3,1,2],n1", "n3 n1 n2 n1"},
    {"w_[2-4,3-4]", "w_2 w_3 w_4 w_3 w_4"},
    {"gpu[1,3-4],cpu07,login", "gpu1 gpu3 gpu4 cpu07 login"},
    {"rack[1-2]-n[01-02]", "rack1-n01 rack1-n02 rack2-n01 rack2-n02"},
    {"n[1-2]-ib", "n1-ib n2-ib"},
    {"n[1-2][0,5]", "n10 n15 n20 n25"},
    {"big+mem:a[0]", "big+mem:a0"},
    {" a b,,c\nd, ", "a b c d"},
    {"n[999999999999999999]", "n999999999999999999"},
    {"", ""},
    {NULL, ""},
};

TEST_EACH(expansion_keeps_order_padding_and_repeats, COUNT_OF(expansions)) {
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    ck_assert(hostlist_expand(expansions[_i].given, &names, &error));
    assert_owned_text(texts_join(names, " "), expansions[_i].expected);
}

static const example_t refusals[] = {
    {"a,n[3-1]", "invalid host list 'a,n[3-1]': the range 3-1 runs backwards"},
    {"n[1-3", "']' is missing"},
    {"n[1-2-3]", "']' is missing"},
    {"n1-3]", "'[' is missing"},
    {"n[]", "numbers and ranges"},
    {"n[1,]", "numbers and ranges"},
    {"n[1-]", "numbers and ranges"},
    {"n[a-c]", "numbers and ranges"},
    {"n[[1]]", "numbers and ranges"},
    {"n[1000000000000000000]", "up to 18 digits"},
    {"n[1-1000000]", "limit of 1000000 names"}, // with the one that is there already
    {"a[1-600000],b[1-600000]", "limit of 1000000 names"},
    {"n[0-999999999999999999]x[0-999999999999999999]y[0-999999999999999999]", "limit of 1000000 names"},
};

TEST_EACH(bad_list_is_refused_and_adds_nothing, COUNT_OF(refusals)) {
    AUTO_TEXTS char **names = text_split("kept", ",");
    AUTO_FREE char *error = NULL;
    ck_assert(!hostlist_expand(refusals[_i].given, &names, &error));
    assert_contains(error, refusals[_i].expected);
    ck_assert_int_eq(arrlen(names), 1);
}

TEST(names_may_be_as_long_as_the_limit_and_no_longer) {
    AUTO_FREE char *longest = text_format("%0*d[9-10]", MAX_HOST_NAME_BYTES - 2, 0);
    AUTO_FREE char *too_long = text_format("x%s", longest);
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    ck_assert(hostlist_expand(longest, &names, &error));
    ck_assert_int_eq(strlen(names[1]), MAX_HOST_NAME_BYTES);
    ck_assert(!hostlist_expand(too_long, &names, &error));
    assert_contains(error, "limit of 255 bytes");
}

static const example_t foldings[] = {
    {"", ""},
    {"n1", "n1"},
    {"n1,n2,n4,n7,n8", "n[1-2,4,7-8]"},
    {"n08,n09,n10", "n[08-10]"},
    {"n9,n10,n011", "n[9-10,011]"},
    {"n1,n01,n001", "n[1,01,001]"},
    {"n3,n1,n2,n2", "n[3,1-2,2]"},
    {"a1,b1,a2", "a1,b1,a2"},
    {"n,n,n1,n2,nn3", "n,n,n[1-2],nn3"},
    {"r1n1,r1n2,r2n1,r2n2", "r1n[1-2],r2n[1-2]"},
    {"n99999999999999999998,n99999999999999999999", "n99[999999999999999998-999999999999999999]"},
};

TEST_EACH(folding_is_undone_by_expansion, COUNT_OF(foldings)) {
    AUTO_TEXTS char **names = text_split(foldings[_i].given, ",");
    AUTO_FREE char *folded = hostlist_fold(names);
    ck_assert_str_eq(folded, foldings[_i].expected);
    AUTO_TEXTS char **again = NULL;
    AUTO_FREE char *error = NULL;
    ck_assert(hostlist_expand(folded, &again, &error));
    assert_owned_text(texts_join(again, ","), foldings[_i].given);
}

TEST(names_sort_by_stem_then_padding_then_number) {
    AUTO_TEXTS char **names = text_split("r10n1 n10 n-a1 n001 r2n10 n2 n r2n9 n01 login n1", " ");
    hostlist_sort(names);
    assert_owned_text(texts_join(names, " "), "login n n1 n2 n01 n10 n001 n-a1 r2n9 r2n10 r10n1");
    ck_assert_int_eq(hostlist_compare_names("n7", "n7"), 0);
}
