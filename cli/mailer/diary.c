#include "cli/mailer/diary.h"

#include "common/notation/index_set.h"
#include "common/protocol/job_facts.h"

enum { WHOLE_PERCENT = 100 };

static const struct {
    occasion_t occasion;
    int64_t percent;
} warnings[] = {{MAIL_TIME_50, 50}, {MAIL_TIME_80, 80}, {MAIL_TIME_90, 90}, {MAIL_TIME_100, WHOLE_PERCENT}};

static bool has_type(const job_t *job, const char *type) {
    AUTO_TEXTS char **types = text_split(job->request.mail_types, ",");
    return texts_contain(types, type);
}

static bool wants(const job_t *job, occasion_t occasion) {
    return has_type(job, occasion_name(occasion));
}

// True the first time that it is asked of a wanted occasion.
static bool is_news(const job_t *job, occasion_t occasion, int64_t *told) {
    bool news = !(*told & 1 << occasion) && wants(job, occasion);
    *told |= (int64_t)news << occasion;
    return news;
}

static bool is_failure(job_state_t state) {
    return state != JOB_COMPLETED && state != JOB_CANCELLED;
}

// Whoever asks only for END hears of a failure too.
static occasion_t ending_of(const job_t *job, bool failed) {
    return failed && wants(job, MAIL_FAIL) ? MAIL_FAIL : MAIL_END;
}

static void warn(watched_job_t *watched, int64_t now_ms, mail_t **mails) {
    const job_t *job = &watched->job;
    int64_t limit_ms = job->request.time_limit_minutes * MS_PER_MINUTE;
    int64_t run_time_ms = job_run_time_ms(job, now_ms);
    bool timed_out = job->stopped_by == STOP_TIME_LIMIT;
    watched->due_ms = 0;
    if (limit_ms <= 0 || !(timed_out || (job->state == JOB_RUNNING && job_is_under_way(job)))) {
        return;
    }
    for (size_t row = 0; row < COUNT_OF(warnings) && !watched->due_ms; row++) {
        int64_t left_ms = timed_out ? 0 : limit_ms * warnings[row].percent / WHOLE_PERCENT - run_time_ms;
        if (left_ms > 0) {
            watched->due_ms = now_ms + left_ms;
        } else if (is_news(job, warnings[row].occasion, &watched->told)) {
            arrput(*mails, letter_about_job(job, warnings[row].occasion, run_time_ms));
        }
    }
}

static ptrdiff_t find_job(const diary_t *diary, int64_t id) {
    EACH(watched, diary->jobs) {
        if (watched->job.id == id) {
            return watched - diary->jobs;
        }
    }
    return -1;
}

static watched_job_t take_job(diary_t *diary, int64_t id) {
    ptrdiff_t index = find_job(diary, id);
    if (index < 0) {
        return (watched_job_t){0};
    }
    watched_job_t watched = diary->jobs[index];
    arrdelswap(diary->jobs, index);
    return watched;
}

// The record of a job that has been requeued no longer says how long it ran.
static void note_job(diary_t *diary, watched_job_t *watched, topic_t topic, const job_t *job, int64_t time_ms,
                     mail_t **mails) {
    if (topic == TOPIC_JOB_REQUEUED && wants(job, MAIL_REQUEUE)) {
        arrput(*mails, letter_about_job(job, MAIL_REQUEUE, job_run_time_ms(&watched->job, time_ms)));
    }
    if (topic == TOPIC_JOB_RELEASED || topic == TOPIC_JOB_REQUEUED) {
        return;
    }
    record_assign(job_type(), &watched->job, job);
    if (topic == TOPIC_JOB_STARTED && wants(job, MAIL_BEGIN)) {
        arrput(*mails, letter_about_job(job, MAIL_BEGIN, 0));
    }
    if (dependencies_can_never_be_met(job) && is_news(job, MAIL_INVALID_DEPEND, &watched->told)) {
        arrput(*mails, letter_about_job(job, MAIL_INVALID_DEPEND, 0));
    }
    bool is_on_nodes = job->state == JOB_RUNNING || job->state == JOB_SUSPENDED;
    if (is_on_nodes || topic == TOPIC_JOB_ENDED) {
        warn(watched, time_ms, mails);
    }
    occasion_t ending = ending_of(job, is_failure(job->state));
    if (topic == TOPIC_JOB_ENDED && wants(job, ending)) {
        arrput(*mails, letter_about_job(job, ending, job_run_time_ms(job, time_ms)));
    }
    if (is_on_nodes || (job->state == JOB_PENDING && watched->told)) {
        arrput(diary->jobs, TAKE(*watched));
    }
}

static watched_array_t *find_array(const diary_t *diary, int64_t id) {
    EACH(array, diary->arrays) {
        if (array->id == id) {
            return array;
        }
    }
    return NULL;
}

static void add_unfinished(watched_array_t *array, const char *tasks) {
    AUTO_FREE char *both = text_format("%s,%s", tasks, text_or(array->unfinished, tasks));
    AUTO_INDEX_SET unfinished = {0};
    AUTO_FREE char *error = NULL;
    if (index_set_parse(both, &unfinished, NULL, &error)) {
        free(array->unfinished);
        array->unfinished = index_set_format(&unfinished);
    }
}

// True if no task is left.
static bool strike_off(watched_array_t *array, const job_t *job) {
    array_outcome_t *outcome = &array->outcome;
    outcome->least_exit_code = outcome->states ? MIN(outcome->least_exit_code, job->exit_code) : job->exit_code;
    outcome->greatest_exit_code = MAX(outcome->greatest_exit_code, job->exit_code);
    outcome->failed |= is_failure(job->state);
    if (!texts_contain(outcome->states, job_state_name(job->state))) {
        arrput(outcome->states, text_copy(job_state_name(job->state)));
    }
    AUTO_INDEX_SET unfinished = index_set_of(array->unfinished);
    AUTO_INDEX_SET tasks = index_set_of(job->array.tasks);
    AUTO_INDEX_SET struck_off = index_set_take(&unfinished, &tasks);
    free(array->unfinished);
    array->unfinished = index_set_format(&unfinished);
    return !unfinished.runs;
}

static bool wants_summary(const job_t *job) {
    return job->array.job_id && job->request.mail_types && !has_type(job, "ARRAY_TASKS");
}

// Tasks are struck off whatever they ask for by then, so that no array is watched for ever.
static void note_task(diary_t *diary, topic_t topic, const job_t *job, mail_t **mails) {
    watched_array_t *array = find_array(diary, job->array.job_id);
    if (wants_summary(job) && !job_state_is_final(job->state)) {
        if (!array) {
            arrput(diary->arrays, (watched_array_t){.id = job->array.job_id});
            array = &arrlast(diary->arrays);
        }
        add_unfinished(array, job->array.tasks);
    }
    if (!array) {
        return;
    }
    if (topic == TOPIC_JOB_STARTED && wants_summary(job) && is_news(job, MAIL_BEGIN, &array->told)) {
        arrput(*mails, letter_about_array(job, MAIL_BEGIN, &array->outcome));
    }
    if (dependencies_can_never_be_met(job) && wants_summary(job) && is_news(job, MAIL_INVALID_DEPEND, &array->told)) {
        arrput(*mails, letter_about_array(job, MAIL_INVALID_DEPEND, &array->outcome));
    }
    if (topic == TOPIC_JOB_ENDED && strike_off(array, job)) {
        occasion_t ending = ending_of(job, array->outcome.failed);
        if (wants_summary(job) && wants(job, ending)) {
            arrput(*mails, letter_about_array(job, ending, &array->outcome));
        }
        ptrdiff_t index = array - diary->arrays;
        watched_array_clear(array);
        arrdelswap(diary->arrays, index);
    }
}

void diary_note_event(diary_t *diary, topic_t topic, const job_t *job, int64_t time_ms, mail_t **mails) {
    AUTO_RECORD(watched_job) watched = take_job(diary, job->id);
    if (job->array.job_id) {
        note_task(diary, topic, job, mails);
    }
    if (job->request.mail_types && !wants_summary(job)) {
        note_job(diary, &watched, topic, job, time_ms, mails);
    }
}

void diary_note_time(diary_t *diary, int64_t now_ms, mail_t **mails) {
    EACH(watched, diary->jobs) {
        if (watched->due_ms && watched->due_ms <= now_ms) {
            warn(watched, now_ms, mails);
        }
    }
}
