#include "controller/daemon/desk.h"

#include <string.h>

#include "common/host/clock.h"
#include "common/limits.h"

enum {
    KEPT_PAST_DEADLINE_MS = 60000, // against a clock that is set back
    FILING_BYTES = 512,            // roughly what an answer costs beside its pages and texts
    ANSWERS_PER_SLICE = 1000,      // of a sweep
};

typedef struct {
    answer_t answer;
    int64_t expiry_ms;
    int64_t
        steady_expiry_ms; // it is kept until this too, or a clock that leaps ahead would have a request applied twice
    bool stored;
} filed_t;

struct filed_answer {
    char *key;
    filed_t value;
};

struct parked_share {
    char *key;
    int64_t value;
};

typedef struct long_task {
    envelope_t request;
    answer_t answer;
} long_task_t;

char *desk_key_of(const envelope_t *envelope) {
    AUTO_FREE char *party = sender_party(&envelope->sender);
    return text_is_empty(envelope->key) ? NULL : text_format("%s/%s", party, envelope->key);
}

static filed_t *find(desk_t *desk, const char *key) {
    struct filed_answer *found = key && desk->answers ? shgetp_null(desk->answers, key) : NULL;
    return found ? &found->value : NULL;
}

static int64_t size_of(const answer_t *answer) {
    size_t bytes =
        FILING_BYTES + strlen(text_or(answer->problem.detail, "")) + strlen(text_or(answer->problem.hint, ""));
    EACH(page, answer->pages) {
        bytes += page->size;
    }
    return (int64_t)bytes;
}

static void count_parked(desk_t *desk, const char *key, int64_t more_bytes) {
    AUTO_FREE char *party = text_copy_part(key, strcspn(key, "/"));
    int64_t bytes = shget(desk->shares, party) + more_bytes;
    shput(desk->shares, party, bytes);
    if (bytes == 0) {
        (void)shdel(desk->shares, party);
    }
    desk->parked_bytes += more_bytes;
}

// Takes what `filed.answer` holds.
static void file(desk_t *desk, const char *key, filed_t filed) {
    if (!desk->answers) {
        sh_new_strdup(desk->answers);
        sh_new_strdup(desk->shares);
    }
    count_parked(desk, key, size_of(&filed.answer));
    shput(desk->answers, key, filed);
}

static void discard(desk_t *desk, ptrdiff_t index) {
    count_parked(desk, desk->answers[index].key, -size_of(&desk->answers[index].value.answer));
    answer_clear(&desk->answers[index].value.answer);
    AUTO_FREE char *key = text_copy(desk->answers[index].key);
    (void)shdel(desk->answers, key);
}

static void drop_long_task(desk_t *desk, long_task_t *task) {
    envelope_clear(&task->request);
    answer_clear(&task->answer);
    ptrdiff_t index = task - desk->long_tasks;
    arrdel(desk->long_tasks, index);
    if (arrlen(desk->long_tasks) == 0) {
        arrfree(desk->long_tasks);
    }
}

void desk_clear(desk_t *desk) {
    while (desk->long_tasks) {
        drop_long_task(desk, &arrlast(desk->long_tasks));
    }
    while (shlen(desk->answers)) {
        discard(desk, shlen(desk->answers) - 1);
    }
    shfree(desk->answers);
    shfree(desk->shares);
    desk->sweep = (answer_sweep_t){0};
    allowances_clear(&desk->allowances);
    waiting_room_clear(&desk->waiting_room);
}

void desk_start(desk_t *desk, kept_answer_t *answers) {
    desk_clear(desk);
    EACH(kept, answers) {
        if (!find(desk, kept->key)) {
            filed_t filed = {.answer.problem = TAKE(kept->problem),
                             .expiry_ms = kept->expiry_ms,
                             .steady_expiry_ms = clock_steady_ms() + kept->life_ms,
                             .stored = true};
            arrput(filed.answer.pages, TAKE(kept->body));
            file(desk, kept->key, filed);
        }
    }
}

static void send_page(batch_t *batch, const envelope_t *request, const answer_t *answer) {
    bytes_t page = answer->pages ? answer->pages[request->page] : EMPTY_BODY;
    batch_add_reply(batch, request, &answer->problem, page, request->page + 1 < arrlen(answer->pages));
}

void desk_refuse_lost_page(batch_t *batch, const envelope_t *request) {
    AUTO_RECORD(problem) problem = {0};
    problem_set(&problem, PROBLEM_TIMED_OUT, text_copy("the rest of the listing is no longer kept: ask again"), NULL);
    batch_add_reply(batch, request, &problem, EMPTY_BODY, false);
}

// Asking for a page shows that the one before has arrived.
static void send_filed(desk_t *desk, batch_t *batch, const envelope_t *request, filed_t *filed, int64_t now_ms) {
    bytes_t *pages = filed ? filed->answer.pages : NULL;
    bool there = request->page >= 0 && request->page < arrlen(pages) && pages[request->page].data;
    if (!filed || (!there && (request->page || !problem_is_set(&filed->answer.problem)))) {
        desk_refuse_lost_page(batch, request);
        return;
    }
    if (request->page > 0) {
        AUTO_FREE char *key = desk_key_of(request);
        count_parked(desk, key, -(int64_t)pages[request->page - 1].size);
        bytes_free(&pages[request->page - 1]);
        filed->expiry_ms = now_ms + PAGES_KEPT_MS;
    }
    send_page(batch, request, &filed->answer);
}

// However many users ask for all of the controller's time, together they leave some over.
static void charge(desk_t *desk, const sender_t *sender, int64_t start_us) {
    int64_t cost_us = (clock_steady_us() - start_us) * (MAX(desk->allowances.heavy_count, 1) + 1);
    allowance_charge(&desk->allowances, sender, cost_us, start_us);
}

static answer_t work_out(desk_t *desk, core_t *core, const message_t *request, const verb_t *verb, int64_t now_ms) {
    const envelope_t *envelope = &request->envelope;
    answer_t answer = {0};
    if (!verb) {
        problem_set(&answer.problem, PROBLEM_UNKNOWN_VERB,
                    text_format("this controller knows no request %.60s", text_or(envelope->verb, "")), NULL);
        return answer;
    }
    int64_t start_us = clock_steady_us();
    answer = core_request(core, now_ms, &envelope->sender, verb, request->body);
    charge(desk, &envelope->sender, start_us);
    return answer;
}

// The request is left untouched, so its client sends it again.
static bool check_share(desk_t *desk, const sender_t *sender, problem_t *problem) {
    AUTO_FREE char *party = sender_party(sender);
    if (sender->role < ROLE_ADMIN && desk->shares && shget(desk->shares, party) > MAX_USER_ANSWER_BYTES) {
        return refuse_with_detail(problem, PROBLEM_UNREACHABLE,
                                  "the controller keeps %d MiB of answers for one user, and yours fill that",
                                  MAX_USER_ANSWER_BYTES / MIB);
    }
    return !allowance_is_spent(&desk->allowances, sender, clock_steady_us()) ||
           refuse_with_detail(problem, PROBLEM_UNREACHABLE,
                              "one user may have half of the controller's time, and your requests take more");
}

static void keep_waiting(desk_t *desk, batch_t *batch, const message_t *request, awaited_t awaited, int64_t due_ms) {
    if (!waiting_room_admit(&desk->waiting_room, awaited, request, due_ms)) {
        AUTO_RECORD(problem) problem = {0};
        problem_set(&problem, PROBLEM_UNREACHABLE, text_copy("too many of your commands are waiting for their jobs"),
                    NULL);
        batch_add_reply(batch, &request->envelope, &problem, EMPTY_BODY, false);
    }
}

static void deliver_reading(desk_t *desk, batch_t *batch, const envelope_t *request, answer_t *answer, int64_t now_ms) {
    if (arrlen(answer->pages) > 1 && desk->parked_bytes > MAX_PARKED_PAGE_BYTES) {
        answer_clear(answer);
        problem_set(&answer->problem, PROBLEM_TOO_MANY_JOBS, text_copy("too many long listings are waiting to be read"),
                    NULL);
    }
    send_page(batch, request, answer);
    AUTO_FREE char *key = desk_key_of(request);
    if (key && arrlen(answer->pages) > 1) {
        file(desk, key, (filed_t){.answer = TAKE(*answer), .expiry_ms = now_ms + PAGES_KEPT_MS, .stored = false});
    }
}

// A request that is sent again may have come by another way, so the answer goes to the latest copy.
static bool renew_long_task(desk_t *desk, const envelope_t *request, const char *key) {
    EACH(task, desk->long_tasks) {
        AUTO_FREE char *task_key = desk_key_of(&task->request);
        if (key && text_equal(key, task_key)) {
            record_assign(envelope_type(), &task->request, request);
            return true;
        }
    }
    return false;
}

// One at a time, since each holds its rows until it is done; but those who have had their share of time go last.
static long_task_t *next_long_task(desk_t *desk) {
    EACH(task, desk->long_tasks) {
        if (!allowance_is_spent(&desk->allowances, &task->request.sender, clock_steady_us())) {
            return task;
        }
    }
    return desk->long_tasks;
}

static void continue_long_task(desk_t *desk, long_task_t *task, core_t *core, batch_t *batch, int64_t now_ms) {
    if (task->request.deadline_ms < now_ms) {
        drop_long_task(desk, task);
        return;
    }
    int64_t start_us = clock_steady_us();
    core_continue(core, now_ms, &task->request.sender, &task->answer);
    charge(desk, &task->request.sender, start_us);
    if (!task->answer.unfinished) {
        deliver_reading(desk, batch, &task->request, &task->answer, now_ms);
        drop_long_task(desk, task);
    }
}

// A refusal is kept too: a copy of the request that is still on its way must not succeed after the client has been told
// that it failed.
static void take_request(desk_t *desk, core_t *core, batch_t *batch, const message_t *request, int64_t due_ms,
                         int64_t now_ms) {
    const envelope_t *envelope = &request->envelope;
    AUTO_FREE char *key = desk_key_of(envelope);
    filed_t *filed = find(desk, key);
    if (filed || envelope->page) {
        send_filed(desk, batch, envelope, filed, now_ms);
        return;
    }
    if (envelope->deadline_ms < now_ms || renew_long_task(desk, envelope, key)) {
        return;
    }
    AUTO_RECORD(problem) excess = {0};
    if (!check_share(desk, &envelope->sender, &excess)) {
        batch_add_reply(batch, envelope, &excess, EMPTY_BODY, false);
        return;
    }
    const verb_t *verb = core_find_verb(envelope->verb);
    AUTO(answer_clear) answer_t answer = work_out(desk, core, request, verb, now_ms);
    if (answer.awaited.job_id && now_ms < due_ms) {
        keep_waiting(desk, batch, request, answer.awaited, due_ms);
        return;
    }
    if (answer.unfinished) {
        arrput(desk->long_tasks, ((long_task_t){envelope_copy(envelope), TAKE(answer)}));
    } else if (key && verb && verb->changes && envelope->sender.uid != NO_UID) {
        send_page(batch, envelope, &answer);
        int64_t expiry_ms = envelope->deadline_ms + KEPT_PAST_DEADLINE_MS;
        kept_answer_t kept = {key, expiry_ms, answer.problem, answer.pages ? answer.pages[0] : (bytes_t){0},
                              expiry_ms - now_ms};
        changes_save_answer(&batch->changes, &kept);
        if (answer.pages) { // packing leaves room to spare
            AUTO(bytes_free) bytes_t roomy = answer.pages[0];
            answer.pages[0] = bytes_copy(roomy.data, roomy.size);
        }
        file(desk, key,
             (filed_t){.answer = TAKE(answer),
                       .expiry_ms = expiry_ms,
                       .steady_expiry_ms = clock_steady_ms() + kept.life_ms,
                       .stored = true});
    } else {
        deliver_reading(desk, batch, envelope, &answer, now_ms);
    }
}

void desk_take_request(desk_t *desk, core_t *core, batch_t *batch, const message_t *request, int64_t now_ms) {
    take_request(desk, core, batch, request, now_ms + (request->envelope.deadline_ms - now_ms) / 2, now_ms);
}

void desk_review_waiting(desk_t *desk, core_t *core, batch_t *batch, awaited_t **changed, bool looks_at_clock,
                         int64_t now_ms) {
    AUTO_ARRAY waiter_t *called = NULL;
    if (looks_at_clock) {
        waiting_room_call_due(&desk->waiting_room, now_ms, &called);
    }
    do {
        EACH(awaited, *changed) {
            waiting_room_call(&desk->waiting_room, *awaited, &called);
        }
        arrfree(*changed);
        EACH(waiter, called) {
            take_request(desk, core, batch, &waiter->request, waiter->due_ms, now_ms);
            message_clear(&waiter->request);
        }
        arrfree(called);
    } while (*changed);
}

// A commit that is reported as failed may have reached the disk after all, and then the store has the answer. A request
// that only reads is told to come again, which its client does by itself.
void desk_retract(desk_t *desk, batch_t *batch, const envelope_t *reply, const char *cause, int64_t now_ms) {
    const verb_t *verb = core_find_verb(reply->verb);
    bool changes = verb && verb->changes;
    AUTO_FREE char *key = desk_key_of(reply);
    filed_t *filed = find(desk, key);
    if (filed) {
        send_filed(desk, batch, reply, filed, now_ms);
        return;
    }
    AUTO(answer_clear) answer_t answer = {0};
    problem_set(&answer.problem, changes ? PROBLEM_NOT_STORED : PROBLEM_UNREACHABLE, text_copy(cause), NULL);
    send_page(batch, reply, &answer);
    if (key && changes) {
        file(desk, key,
             (filed_t){.answer = TAKE(answer),
                       .expiry_ms = now_ms + KEPT_PAST_DEADLINE_MS,
                       .steady_expiry_ms = clock_steady_ms() + KEPT_PAST_DEADLINE_MS});
    }
}

void desk_forget_expired(desk_t *desk, int64_t now_ms) {
    if (!desk->sweep.left) {
        desk->sweep = (answer_sweep_t){.left = shlen(desk->answers), .dropped_through_ms = now_ms};
    }
}

// Answers that are filed meanwhile go to the end, and expire later than the sweep began.
static void continue_sweep(desk_t *desk, batch_t *batch, int64_t now_ms) {
    answer_sweep_t *sweep = &desk->sweep;
    int64_t steady_ms = clock_steady_ms();
    for (int count = 0; sweep->left && count < ANSWERS_PER_SLICE; count++) {
        const filed_t *filed = &desk->answers[--sweep->left].value;
        if (filed->expiry_ms <= now_ms && filed->steady_expiry_ms <= steady_ms) {
            sweep->has_dropped_stored |= filed->stored;
            discard(desk, sweep->left);
        } else if (filed->stored) {
            sweep->dropped_through_ms = MIN(sweep->dropped_through_ms, filed->expiry_ms - 1);
        }
    }
    if (!sweep->left && sweep->has_dropped_stored) {
        changes_drop_expired_answers(&batch->changes, sweep->dropped_through_ms);
    }
}

bool desk_continue(desk_t *desk, core_t *core, batch_t *batch, int64_t now_ms) {
    long_task_t *task = next_long_task(desk);
    bool sweeps = desk->sweep.left;
    if (task) {
        continue_long_task(desk, task, core, batch, now_ms);
    }
    if (sweeps) {
        continue_sweep(desk, batch, now_ms);
    }
    return task || sweeps;
}
