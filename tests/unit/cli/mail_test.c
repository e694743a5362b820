// The subjects are those that Slurm 22.05.8 gave its MailProg; that of TIME_LIMIT is model-written.
#include "cli/mailer/diary.h"
#include "common/protocol/job_facts.h"
#include "tests/unit/test.h"

enum { EPOCH_MS = 1000000 };

static int64_t at(int64_t seconds) {
    return EPOCH_MS + seconds * MS_PER_S;
}

static job_t job_wanting(char *types) {
    return (job_t){.id = 7,
                   .user = "ada",
                   .submit_time_ms = at(0),
                   .request = {.name = "x", .mail_types = types, .time_limit_minutes = 10}};
}

static char *subjects_of(mail_t *mails) {
    char *subjects = text_copy("");
    EACH(mail, mails) {
        text_append(&subjects, "%s%s", *subjects ? "|" : "", mail->subject);
        mail_clear(mail);
    }
    arrfree(mails);
    return subjects;
}

// Changes the job as the topic implies, and gives the subjects that follow.
static char *tell(diary_t *diary, job_t *job, topic_t topic, job_state_t state, int64_t seconds) {
    job->state = state;
    job->start_time_ms = topic == TOPIC_JOB_STARTED    ? at(seconds)
                         : topic == TOPIC_JOB_REQUEUED ? 0
                                                       : job->start_time_ms;
    job->end_time_ms = topic == TOPIC_JOB_ENDED ? at(seconds) : 0;
    mail_t *mails = NULL;
    diary_note_event(diary, topic, job, at(seconds), &mails);
    return subjects_of(mails);
}

static char *wait_until(diary_t *diary, int64_t seconds) {
    mail_t *mails = NULL;
    diary_note_time(diary, at(seconds), &mails);
    return subjects_of(mails);
}

TEST(job_is_reported_as_it_begins_is_requeued_and_ends) {
    AUTO_RECORD(diary) diary = {0};
    job_t job = job_wanting("BEGIN,END,FAIL,REQUEUE");
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_SUBMITTED, JOB_PENDING, 0), "");
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_STARTED, JOB_RUNNING, 2),
                      "Slurm Job_id=7 Name=x Began, Queued time 00:00:02");
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_REQUEUED, JOB_PENDING, 7),
                      "Slurm Job_id=7 Name=x Requeued, Run time 00:00:05");
    free(tell(&diary, &job, TOPIC_JOB_STARTED, JOB_RUNNING, 10));
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_ENDED, JOB_COMPLETED, 71),
                      "Slurm Job_id=7 Name=x Ended, Run time 00:01:01, COMPLETED, ExitCode 0");
    ck_assert_int_eq(arrlen(diary.jobs), 0);
}

TEST(failure_is_an_end_too_and_cancelling_is_no_failure) {
    AUTO_RECORD(diary) diary = {0};
    job_t job = job_wanting("FAIL");
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_ENDED, JOB_CANCELLED, 0), "");
    job = job_wanting("END");
    job.exit_code = 3;
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_ENDED, JOB_FAILED, 0),
                      "Slurm Job_id=7 Name=x Ended, Run time 00:00:00, FAILED, ExitCode 3");
}

TEST(time_warnings_come_once_and_follow_a_changed_limit) {
    AUTO_RECORD(diary) diary = {0};
    job_t job = job_wanting("TIME_LIMIT_50,TIME_LIMIT_90,TIME_LIMIT");
    free(tell(&diary, &job, TOPIC_JOB_STARTED, JOB_RUNNING, 0));
    assert_owned_text(wait_until(&diary, 299), "");
    assert_owned_text(wait_until(&diary, 300), "Slurm Job_id=7 Name=x Reached 50% of time limit, Run time 00:05:00");
    job.request.time_limit_minutes = 20;
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_UPDATED, JOB_RUNNING, 301), "");
    assert_owned_text(wait_until(&diary, 1079), "");
    assert_owned_text(wait_until(&diary, 1080), "Slurm Job_id=7 Name=x Reached 90% of time limit, Run time 00:18:00");
    job.stopped_by = STOP_TIME_LIMIT;
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_ENDED, JOB_TIMEOUT, 1200),
                      "Slurm Job_id=7 Name=x Reached time limit, Run time 00:20:00");
    assert_owned_text(wait_until(&diary, 9999), "");
}

TEST(hopeless_dependency_is_reported_once) {
    AUTO_RECORD(diary) diary = {0};
    job_t job = job_wanting("INVALID_DEPEND");
    arrput(job.dependencies, (dependency_t){.failed = true});
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_UPDATED, JOB_PENDING, 1),
                      "Slurm Job_id=7 Name=x Invalid dependency");
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_UPDATED, JOB_PENDING, 2), "");
    assert_owned_text(tell(&diary, &job, TOPIC_JOB_ENDED, JOB_CANCELLED, 3), "");
    arrfree(job.dependencies);
}

TEST(array_gets_one_summary_unless_it_asks_for_its_tasks) {
    AUTO_RECORD(diary) diary = {0};
    job_t first = job_wanting("BEGIN,END,FAIL");
    first.array = (array_part_t){.job_id = 7, .tasks = "1-2", .count = 2};
    free(tell(&diary, &first, TOPIC_JOB_SUBMITTED, JOB_PENDING, 0));
    job_t second = first;
    first.id = 8;
    first.array.tasks = "1";
    second.array.tasks = "2";
    second.exit_code = 2;
    assert_owned_text(tell(&diary, &first, TOPIC_JOB_STARTED, JOB_RUNNING, 1),
                      "Slurm Array Summary Job_id=7_* (7) Name=x Began");
    assert_owned_text(tell(&diary, &first, TOPIC_JOB_ENDED, JOB_COMPLETED, 2), "");
    assert_owned_text(tell(&diary, &second, TOPIC_JOB_STARTED, JOB_RUNNING, 3), "");
    assert_owned_text(tell(&diary, &second, TOPIC_JOB_ENDED, JOB_FAILED, 4),
                      "Slurm Array Summary Job_id=7_* (7) Name=x Failed, Mixed, ExitCode [0-2]");
    ck_assert_int_eq(arrlen(diary.arrays), 0);
    first.request.mail_types = "ARRAY_TASKS,BEGIN";
    assert_owned_text(tell(&diary, &first, TOPIC_JOB_STARTED, JOB_RUNNING, 5),
                      "Slurm Array Task Job_id=7_1 (8) Name=x Began, Queued time 00:00:05");
}

TEST(address_that_a_mail_program_would_obey_is_refused) {
    char *const refused[] = {"-Xfile", "|command", "/etc/motd", "./file", "a;b", "a\nb", "ada,+folder", ""};
    for (size_t row = 0; row < COUNT_OF(refused); row++) {
        AUTO_FREE char *error = NULL;
        ck_assert_ptr_null(letter_addresses(&(mail_t){.recipients = refused[row]}, NULL, &error));
        ck_assert_ptr_nonnull(error);
    }
    char *error = NULL;
    assert_owned_text(letter_addresses(&(mail_t){.recipients = "ada, b.c+d@example.net"}, "example.org", &error),
                      "ada@example.org,b.c+d@example.net");
}
