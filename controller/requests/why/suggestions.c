// Smaller requests that would start now. Each is admitted and rehearsed as a submission would be.
#include <inttypes.h>
#include <string.h>

#include "controller/requests/admission.h"
#include "controller/requests/why/telling.h"
#include "controller/sched/forecast.h"

enum { MOST_SUGGESTIONS = 3 };

typedef struct knob knob_t;

// Something in a request that can be turned down: from `read`'s value to 1, or to 0 if it can be left out.
struct knob {
    const char *option;
    size_t offset;
    int64_t (*read)(const knob_t *knob, const job_request_t *request);
    // Returns the option's new value, or NULL if it is left out.
    char *(*turn)(const knob_t *knob, job_request_t *request, int64_t value);
    bool is_switch;
};

#define MEMBER(type, request, knob) ((type *)((char *)(request) + (knob)->offset))

static int64_t read_number(const knob_t *knob, const job_request_t *request) {
    return *MEMBER(int64_t, request, knob);
}

static char *turn_number(const knob_t *knob, job_request_t *request, int64_t value) {
    *MEMBER(int64_t, request, knob) = value;
    return text_format("%" PRId64, value);
}

static char *turn_nodes(const knob_t *knob, job_request_t *request, int64_t value) {
    request->max_nodes = value;
    return turn_number(knob, request, value);
}

static int64_t read_time(const knob_t *knob, const job_request_t *request) {
    return planned_length_ms(request->time_limit_minutes) / MS_PER_MINUTE;
}

// Rounded down to what a person would type.
static char *turn_time(const knob_t *knob, job_request_t *request, int64_t value) {
    int64_t grain = value > 24 * 60 ? 60 : value > 10 ? 5 : 1;
    request->time_limit_minutes = value / grain * grain;
    return duration_format_full(duration_minutes_to_seconds(request->time_limit_minutes));
}

static int64_t read_gpus(const knob_t *knob, const job_request_t *request) {
    AUTO_AMOUNTS *amounts = gres_of(*MEMBER(char *, request, knob));
    return arrlen(amounts) == 1 && text_equal(amounts[0].name, GPU) ? amounts[0].count : 0;
}

static char *turn_gpus(const knob_t *knob, job_request_t *request, int64_t value) {
    char **text = MEMBER(char *, request, knob);
    AUTO_AMOUNTS *amounts = gres_of(*text);
    const char *type = text_or(amounts[0].type, "");
    text_replace_formatted(text, GPU ":%s%s%" PRId64, type, *type ? ":" : "", value);
    return text_copy(*text + (text_equal(knob->option, "--gres") ? 0 : strlen(GPU ":")));
}

static int64_t read_flag(const knob_t *knob, const job_request_t *request) {
    return *MEMBER(bool, request, knob);
}

static char *drop_flag(const knob_t *knob, job_request_t *request, int64_t value) {
    *MEMBER(bool, request, knob) = false;
    return NULL;
}

static int64_t read_text(const knob_t *knob, const job_request_t *request) {
    return !text_is_empty(*MEMBER(char *, request, knob));
}

static char *drop_text(const knob_t *knob, job_request_t *request, int64_t value) {
    text_set(MEMBER(char *, request, knob), NULL);
    return NULL;
}

#define AT(member) offsetof(job_request_t, member)
static const knob_t time_knob = {"--time", AT(time_limit_minutes), read_time, turn_time, false};
static const knob_t knobs[] = {
    {"--gpus", AT(gres_per_job), read_gpus, turn_gpus, false},
    {"--gres", AT(gres_per_node), read_gpus, turn_gpus, false},
    {"--gpus-per-task", AT(gres_per_task), read_gpus, turn_gpus, false},
    {"--nodes", AT(min_nodes), read_number, turn_nodes, false},
    {"--ntasks", AT(tasks), read_number, turn_number, false},
    {"--ntasks-per-node", AT(tasks_per_node), read_number, turn_number, false},
    {"--cpus-per-task", AT(cpus_per_task), read_number, turn_number, false},
    {"--mem", AT(memory_mb), read_number, turn_number, false},
    {"--mem-per-cpu", AT(memory_per_cpu_mb), read_number, turn_number, false},
    {"--mem-per-gpu", AT(memory_per_gpu_mb), read_number, turn_number, false},
    {"--exclusive", AT(exclusive), read_flag, drop_flag, true},
    {"--nodelist", AT(required_nodes), read_text, drop_text, true},
    {"--constraint", AT(features), read_text, drop_text, true},
};

typedef struct {
    telling_t *telling;
    rehearsal_t rehearsal;
} search_t;

static void search_clear(search_t *search) {
    rehearsal_clear(&search->rehearsal);
}

static bool would_start(search_t *search, const job_request_t *request) {
    const call_t *call = search->telling->call;
    const job_t *original = search->telling->job;
    AUTO_RECORD(problem) problem = {0};
    AUTO_RECORD(job)
    job = {
        .uid = original->uid,
        .gid = original->gid,
        .user = text_copy(original->user),
        .request = job_request_copy(request),
    };
    return (!request->tasks || request->tasks >= request->min_nodes) && admit_values(call, &job.request, &problem) &&
           admit_to_partitions(call, &job, &problem) && rehearsal_starts(&search->rehearsal, &job);
}

static suggestion_t turned(const suggestion_t *from, const knob_t *knob, int64_t value) {
    suggestion_t suggestion = suggestion_copy(from);
    AUTO_FREE char *text = knob->turn(knob, &suggestion.request, value);
    if (text) {
        arrins(suggestion.options, 0, text_format("%s=%s", knob->option, text));
    } else {
        arrput(suggestion.without, text_copy(knob->option));
    }
    return suggestion;
}

// The least that the other options leave sensible.
static int64_t lowest_value(const knob_t *knob, const job_request_t *request) {
    if (knob->offset == AT(tasks) || knob->offset == AT(gres_per_job)) {
        return MAX(request->min_nodes, 1);
    }
    if (knob->offset == AT(min_nodes) && request->tasks && request->tasks_per_node) {
        return howmany(request->tasks, request->tasks_per_node);
    }
    return knob->is_switch ? 0 : 1;
}

// Turns the knob down as little as will do, by halving. Returns false if nothing will.
static bool turn_down(search_t *search, const suggestion_t *from, const knob_t *knob, suggestion_t *found) {
    bool any = false;
    int64_t too_much = knob->read(knob, &from->request);
    for (int64_t enough = lowest_value(knob, &from->request) - 1; too_much - enough > 1;) {
        int64_t value = (enough + too_much) / 2;
        AUTO_RECORD(suggestion) trial = turned(from, knob, value);
        bool starts = would_start(search, &trial.request);
        *(starts ? &enough : &too_much) = value;
        if (starts) {
            suggestion_clear(found);
            *found = TAKE(trial);
            any = true;
        }
    }
    return any;
}

// Finds how far the knob must go if time is no object, and then the longest time that will do.
static bool turn_down_with_time(search_t *search, const suggestion_t *from, const knob_t *knob, suggestion_t *found) {
    AUTO_RECORD(suggestion) brief = suggestion_copy(from);
    AUTO_RECORD(suggestion) smaller = {0};
    brief.request.time_limit_minutes = MAX(from->request.time_min_minutes, 1);
    if (!turn_down(search, &brief, knob, &smaller)) {
        return false;
    }
    smaller.request.time_limit_minutes = from->request.time_limit_minutes;
    return turn_down(search, &smaller, &time_knob, found);
}

static void offer(telling_t *telling, suggestion_t *suggestion) {
    AUTO_FREE char *with = texts_join(suggestion->options, " ");
    if (suggestion->without) {
        say(telling, "Without %s%s%s it would start now", suggestion->without[0],
            suggestion->options ? ", and with " : "", text_or(with, ""));
    } else {
        say(telling, "With %s it would start now", with);
    }
    arrput(telling->reply->suggestions, TAKE(*suggestion));
}

void tell_suggestions(telling_t *telling, const job_entry_t *job) {
    AUTO(search_clear) search_t search = {telling, rehearsal_without(telling->call->scheduler, job)};
    const suggestion_t same = {.request = job_record(job)->request};
    AUTO_RECORD(suggestion) found = {0};
    if (would_start(&search, &same.request)) { // a new job would be no smaller, only luckier
        return;
    }
    bool time_is_enough = turn_down(&search, &same, &time_knob, &found);
    if (time_is_enough) {
        offer(telling, &found);
    }
    for (const knob_t *knob = knobs; knob < knobs + COUNT_OF(knobs); knob++) {
        if (arrlen(telling->reply->suggestions) < MOST_SUGGESTIONS &&
            (turn_down(&search, &same, knob, &found) ||
             (!time_is_enough && turn_down_with_time(&search, &same, knob, &found)))) {
            offer(telling, &found);
        }
    }
}
