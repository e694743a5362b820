#include "controller/requests/why/telling.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

enum { S_PER_DAY = 24 * 60 * 60 };

void telling_clear(telling_t *telling) {
    texts_free(&telling->kept);
}

void say(telling_t *telling, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sentence = text_format_list(format, arguments);
    va_end(arguments);
    if (text_starts_with(sentence, "job ")) {
        sentence[0] = 'J';
    }
    text_append(&sentence, "%s", sentence[strlen(sentence) - 1] == '.' ? "" : ".");
    arrput(telling->reply->sentences, sentence);
}

const char *keep(telling_t *telling, char *text) {
    arrput(telling->kept, text);
    return text;
}

// Seconds since 1970 on the asker's wall clock.
static time_t wall_seconds(const telling_t *telling, int64_t time_ms) {
    time_t seconds = time_ms / MS_PER_S;
    struct tm local;
    return seconds + (telling->has_offset ? telling->utc_offset_s : localtime_r(&seconds, &local)->tm_gmtoff);
}

const char *say_time(telling_t *telling, int64_t time_ms) {
    time_t seconds = wall_seconds(telling, time_ms);
    int64_t days_ahead = seconds / S_PER_DAY - wall_seconds(telling, telling->cluster->now_ms) / S_PER_DAY;
    struct tm wall;
    gmtime_r(&seconds, &wall);
    AUTO_FREE char *date = text_format("%d-%02d-%02d ", wall.tm_year + 1900, wall.tm_mon + 1, wall.tm_mday);
    const char *day = days_ahead == 0 ? "" : days_ahead == 1 ? "tomorrow " : date;
    return keep(telling, text_format("%s%02d:%02d", day, wall.tm_hour, wall.tm_min));
}

const char *say_minutes(telling_t *telling, int64_t minutes) {
    return keep(telling, duration_format_full(duration_minutes_to_seconds(minutes)));
}

const char *say_count(telling_t *telling, int64_t count, const char *thing) {
    return keep(telling, text_format("%" PRId64 " %s%s", count, thing, count == 1 ? "" : "s"));
}

const char *say_list(telling_t *telling, const char *const *phrases) {
    char *list = text_copy("");
    EACH(phrase, phrases) {
        text_append(&list, "%s%s", phrase == phrases ? "" : phrase == &arrlast(phrases) ? " and " : ", ", *phrase);
    }
    return keep(telling, list);
}

const char *say_blocker(telling_t *telling, const job_t *job) {
    if (!call_sees_job(telling->call, job)) {
        return "another user's job";
    }
    bool listed = false;
    EACH(id, telling->reply->blocking_jobs) {
        listed |= *id == job->id;
    }
    if (!listed) {
        arrput(telling->reply->blocking_jobs, job->id);
    }
    return keep(telling, text_format("job %s", keep(telling, job_name_for_commands(job))));
}

const char *say_how_long(telling_t *telling, const job_t *job) {
    if (!job_is_under_way(job) || job->state == JOB_SUSPENDED) {
        return job_is_under_way(job) ? "while it is suspended" : "while it ends";
    }
    int64_t leaves_ms = job_leaves_at_ms(telling->cluster, job);
    if (job->request.time_limit_minutes == UNLIMITED &&
        leaves_ms >= job->start_time_ms + planned_length_ms(UNLIMITED)) {
        return "with no time limit";
    }
    return keep(telling, text_format("until %s%s", say_time(telling, leaves_ms),
                                     job->grace_end_ms ? ", when it is preempted" : ""));
}

bool is_out_of_sight(const telling_t *telling, int64_t time_ms) {
    return time_ms > telling->cluster->now_ms + planned_length_ms(UNLIMITED) / 2;
}
