// An explanation while it is being put together, and the phrases that its parts share.
#pragma once

#include "controller/requests/call.h"

typedef struct {
    call_t *call;
    cluster_t *cluster;
    const job_t *job;
    explanation_t *reply;
    bool has_offset;
    int64_t utc_offset_s;
    char **kept;
} telling_t;

void telling_clear(telling_t *telling);

// Adds a sentence, to which it gives a capital if that begins with "job", and a full stop.
void say(telling_t *telling, const char *format, ...) PRINTF_LIKE(2);

// These return text that lasts as long as the telling.
const char *keep(telling_t *telling, char *text);
// "14:20", "tomorrow 14:20", "2030-01-31 14:20"
const char *say_time(telling_t *telling, int64_t time_ms);
const char *say_minutes(telling_t *telling, int64_t minutes);
// "1 GPU", "4 GPUs"
const char *say_count(telling_t *telling, int64_t count, const char *thing);
// "a, b and c"
const char *say_list(telling_t *telling, const char *const *phrases);
// "job 7", which is then among the blocking jobs; or "another user's job" under PrivateData.
const char *say_blocker(telling_t *telling, const job_t *job);
// "until 14:20", "with no time limit", "while it ends"
const char *say_how_long(telling_t *telling, const job_t *job);

// Whether a time lies so far ahead that only a job with no time limit can have put it there.
bool is_out_of_sight(const telling_t *telling, int64_t time_ms);

// The parts, each in a file of its name.
void tell_obstacle(telling_t *telling, const job_entry_t *job); // for a waiting job that stands in no line
void tell_shortage(telling_t *telling, line_t *line);           // for one that waits for nodes
void tell_licenses(telling_t *telling, line_t *line);
void tell_suggestions(telling_t *telling, const job_entry_t *job);
void tell_fate(telling_t *telling); // for a job that has started or ended
