#include "common/protocol/verbs.h"
#include "common/record/fold.h"
#include "tests/unit/test.h"

#define BYTES_OF(literal) \
    { (char *)(literal), sizeof(literal) - 1 }

static job_t sample_job(void) {
    job_t job = {.id = 7, .uid = -1, .state = JOB_RUNNING, .warned = true};
    job.request.name = text_copy("caf\xe9");
    job.request.arguments = text_split("one two", " ");
    arrput(job.request.arguments, text_copy(""));
    share_t share = {.node = text_copy("n1")};
    arrput(share.cpus, 0);
    arrput(share.cpus, 3);
    arrput(job.shares, share);
    return job;
}

TEST(record_survives_packing) {
    AUTO_RECORD(job) job = sample_job();
    AUTO(bytes_free) bytes_t packed = record_pack(job_type(), &job);
    AUTO_RECORD(job) read = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(record_unpack(job_type(), packed, &read, &error));
    ck_assert_int_eq(read.id, 7);
    ck_assert_int_eq(read.uid, -1);
    ck_assert_int_eq(read.state, JOB_RUNNING);
    ck_assert_str_eq(read.request.name, "caf\xe9");
    ck_assert_str_eq(read.request.arguments[2], "");
    ck_assert_int_eq(read.shares[0].cpus[1], 3);
    ck_assert(record_equal(job_type(), &job, &read));
}

TEST(record_survives_folding) {
    AUTO_RECORD(job) original = sample_job();
    AUTO_RECORD(job) job = sample_job();
    AUTO_FREE folded_t *folded = record_fold(job_type(), &job);
    ck_assert(record_equal(job_type(), &job, &(job_t){0}));
    job_t glance = {0};
    record_glance(folded, &glance);
    ck_assert(record_equal(job_type(), &glance, &original));
    record_unfold(folded, &job);
    ck_assert(record_equal(job_type(), &job, &original));
}

TEST(copy_shares_nothing) {
    AUTO_RECORD(job) job = sample_job();
    AUTO_RECORD(job) copy = job_copy(&job);
    ck_assert(record_equal(job_type(), &job, &copy));
    copy.shares[0].cpus[0] = 1;
    ck_assert(!record_equal(job_type(), &job, &copy));
}

TEST(text_that_is_not_utf8_travels_as_binary) {
    AUTO(bytes_free) bytes_t packed = record_pack(setting_type(), &(setting_t){.key = "\xe9", .value = "\xc3\xa9"});
    ck_assert(bytes_equal(packed, (bytes_t)BYTES_OF("\x82\xa3key\xc4\x01\xe9\xa5value\xa2\xc3\xa9")));
}

TEST(selection_packs_only_its_paths) {
    AUTO_RECORD(job) job = sample_job();
    AUTO_TEXTS char **paths = text_split("id request.name shares.node no.such", " ");
    AUTO(selection_destroy) selection_t *selection = selection_new(job_type(), paths);
    AUTO(bytes_free) bytes_t packed = record_pack_selected(job_type(), &job, selection);
    AUTO_RECORD(job) read = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(record_unpack(job_type(), packed, &read, &error));
    ck_assert(read.id == 7 && read.request.name && read.shares[0].node);
    ck_assert(!read.uid && !read.state && !read.request.arguments && !read.shares[0].cpus);
}

TEST(unknown_keys_and_nil_are_ignored) {
    AUTO_RECORD(job) job = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(record_unpack(job_type(), (bytes_t)BYTES_OF("\x83\xa3new\x91\x01\xa3uid\xc0\xa2id\x05"), &job, &error));
    ck_assert_int_eq(job.id, 5);
}

TEST(unknown_problem_code_reads_as_other) {
    AUTO_RECORD(problem) problem = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(record_unpack(problem_type(),
                            (bytes_t)BYTES_OF("\x81\xa4"
                                              "code\xa3new"),
                            &problem, &error));
    ck_assert_int_eq(problem.code, PROBLEM_OTHER);
}

static const struct {
    bytes_t packed;
    const char *error;
} malformed[] = {
    {BYTES_OF(""), "job is cut short, or is not msgpack"},
    {BYTES_OF("\xdd\x7f\xff\xff\xff"), "job is cut short, or is not msgpack"},
    {BYTES_OF("\xdb\x7f\xff\xff\xff"), "job is cut short, or is not msgpack"},
    {BYTES_OF("\xc1"), "job is not msgpack"},
    {BYTES_OF("\x80\x00"), "job has bytes after its end"},
    {BYTES_OF("\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x00"),
     "job is nested more than 16 deep"},
    {BYTES_OF("\x90"), "job must be a map"},
    {BYTES_OF("\x81\x01\x01"), "job has a key that is not a string"},
    {BYTES_OF("\x81\xa2id\xa1x"), "job.id must be a 64-bit integer"},
    {BYTES_OF("\x81\xa2id\xcf\xff\xff\xff\xff\xff\xff\xff\xff"), "job.id must be a 64-bit integer"},
    {BYTES_OF("\x81\xa5state\xa3new"), "job.state cannot be \"new\""},
    {BYTES_OF("\x81\xa4user\xa2x\x00"), "job.user holds a zero byte"},
    {BYTES_OF("\x81\xa6shares\x91\x81\xa4node\x01"), "job.shares[0].node must be text"},
};

TEST_EACH(malformed_message_is_refused_by_name, COUNT_OF(malformed)) {
    AUTO_RECORD(job) job = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!record_unpack(job_type(), malformed[_i].packed, &job, &error));
    ck_assert_str_eq(error, malformed[_i].error);
}
