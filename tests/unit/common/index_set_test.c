#include "common/notation/index_set.h"
#include "tests/unit/test.h"

static const struct {
    const char *typed;
    const char *shown;
    int64_t count;
} sets[] = {
    {"5", "5", 1},
    {"0-9:4", "0-8:4", 3},
    {"[3,1,2,2]", "1-3", 3},
    {"1-3,20-30:5", "1-3,20,25,30", 6},
    {"1-9:2,2-10:2", "1-10", 10},
    {"1-4000000", "1-4000000", 4000000},
    {"0,10-1000000:10", "0,10-1000000:10", 100001},
};

TEST_EACH(index_set_is_read_and_written, COUNT_OF(sets)) {
    AUTO_INDEX_SET set = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(index_set_parse(sets[_i].typed, &set, NULL, &error));
    assert_owned_text(index_set_format(&set), sets[_i].shown);
    ck_assert_int_eq(index_set_count(&set), sets[_i].count);
}

static const char *const mistakes[][2] = {
    {"", "no index"},        {"5-1", "backwards"},   {"1-4:0", "step of 0"},
    {"one", "not an index"}, {"-1", "not an index"}, {"1-99999999999999999999", "greatest index"},
};

TEST_EACH(bad_index_set_is_refused_with_the_cause, COUNT_OF(mistakes)) {
    AUTO_INDEX_SET set = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!index_set_parse(mistakes[_i][0], &set, NULL, &error));
    assert_contains(error, mistakes[_i][1]);
}

static index_set_t random_set(unsigned *seed) {
    AUTO_FREE char *text = NULL;
    for (int pieces = 1 + rand_r(seed) % 4; pieces; pieces--) {
        int first = rand_r(seed) % 80;
        text_append(&text, "%d-%d:%d,", first, first + rand_r(seed) % 20, 1 + rand_r(seed) % 3);
    }
    return index_set_of(text);
}

TEST(taking_divides_a_set_member_by_member) {
    for (unsigned round = 0; round < 500; round++) {
        unsigned seed = round;
        unsigned same_seed = round;
        AUTO_INDEX_SET before = random_set(&same_seed);
        AUTO_INDEX_SET kept = random_set(&seed);
        AUTO_INDEX_SET wanted = random_set(&seed);
        AUTO_INDEX_SET taken = index_set_take(&kept, &wanted);
        bool right = index_set_count(&kept) + index_set_count(&taken) == index_set_count(&before);
        for (int64_t index = 0; index < 100; index++) {
            bool member = index_set_contains(&before, index);
            right &= index_set_contains(&taken, index) == (member && index_set_contains(&wanted, index));
            right &= index_set_contains(&kept, index) == (member && !index_set_contains(&wanted, index));
        }
        ck_assert_msg(right, "seed %u", round);
    }
}
