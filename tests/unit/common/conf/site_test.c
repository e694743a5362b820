#include <inttypes.h>

#include "tests/unit/common/conf/reading.h"

#define SITE "tests/unit/common/conf/site/"

static conf_t read_site(void) {
    conf_t conf = {0};
    AUTO_FREE char *error = NULL;
    bool good = conf_read(SITE "slurm.conf", &conf, &error);
    ck_assert_msg(good, "%s", error);
    return conf;
}

TEST(site_is_read_through_its_includes) {
    AUTO_RECORD(conf) conf = read_site();
    AUTO_FREE char *summary = NULL;
    EACH(partition, conf.partitions) {
        AUTO_FREE char *members = members_of(&conf, partition);
        text_append(&summary, "%s %" PRId64 " %s\n", partition->name, partition->max_time_minutes, members);
    }
    ck_assert_str_eq(summary, "nightly 720 pipe[01-08],r1n[1-3],r2n[1-3]\n"
                              "scratch 720 pipe[01-08],spare\n"
                              "imaging 720 lens[1-2]\n"
                              "all 0 pipe[01-08],r1n[1-3],r2n[1-3],spare,lens[1-2]\n");
    ck_assert_int_eq(conf.nodes[0].hardware.cpus, 32);
    ck_assert_int_eq(conf.nodes[8].hardware.cpus, 16);
    ck_assert_int_eq(arrlast(conf.nodes).hardware.cpus, 48);
    ck_assert_str_eq(conf.nodes[6].reason, "memory errors, ticket #41");
}

TEST(site_is_warned_in_reading_order_with_file_and_line) {
    static const char *const expected[] = {
        SITE "plugstack.conf:2: optional /usr/lib/slurm/x11.so ",
    };
    AUTO_RECORD(conf) conf = read_site();
    ck_assert_int_eq(arrlen(conf.shown.warnings), COUNT_OF(expected));
    for (size_t at = 0; at < COUNT_OF(expected); at++) {
        assert_contains(conf.shown.warnings[at], expected[at]);
    }
}
