#include "controller/daemon/archive.h"

#include "common/host/clock.h"
#include "common/limits.h"
#include "controller/daemon/desk.h"
#include "controller/store/search.h"

enum { MOST_WORKING = 2 }; // of libuv's four threads, so that a commit always finds one

typedef enum { READING_WAITING, READING_WORKING, READING_RESTING } activity_t;

// One listing, from its first request to its last page.
typedef struct reading {
    archive_t *archive; // NULL once that is closed
    char *key;
    envelope_t request; // the latest
    activity_t activity;
    int64_t begun_ms;
    int64_t expiry_ms;
    answer_t answer; // to that request, while it rests: the client may ask again

    // The thread has these while it works.
    uv_work_t work;
    history_query_t query;
    sieve_t sieve;
    search_t *search; // NULL after the last page
    history_row_t *rows;
    char *error;
} reading_t;

static void reading_destroy(reading_t *reading) {
    history_listing_clear(&(history_listing_t){.rows = reading->rows});
    search_destroy(&reading->search);
    sieve_clear(&reading->sieve);
    history_query_clear(&reading->query);
    answer_clear(&reading->answer);
    envelope_clear(&reading->request);
    free(reading->error);
    free(reading->key);
    free(reading);
}

static void unlist(archive_t *archive, const reading_t *reading) {
    ptrdiff_t index = 0;
    while (archive->readings[index] != reading) {
        index++;
    }
    arrdel(archive->readings, index);
}

static void send_answer(archive_t *archive, const reading_t *reading) {
    const answer_t *answer = &reading->answer;
    batch_add_reply(archive->batch, &reading->request, &answer->problem, answer->pages ? answer->pages[0] : EMPTY_BODY,
                    reading->search != NULL);
}

// Each holds a connection, and keeps the database from reusing its log.
static bool has_room_for_long_listing(const archive_t *archive) {
    int open = 0;
    EACH(reading, archive->readings) {
        open += (*reading)->search && ((*reading)->request.page || (*reading)->activity == READING_RESTING);
    }
    return open < MAX_OPEN_HISTORY_LISTINGS;
}

static answer_t answer_of(archive_t *archive, reading_t *reading, int64_t now_ms) {
    AUTO_RECORD(history_listing) page = {.time_ms = reading->begun_ms, .rows = TAKE(reading->rows)};
    answer_t answer = {0};
    if (reading->error) {
        problem_set(&answer.problem, PROBLEM_OTHER, TAKE(reading->error), NULL);
    } else if (!reading->request.page && !search_is_over(reading->search) && !has_room_for_long_listing(archive)) {
        problem_set(&answer.problem, PROBLEM_TOO_MANY_JOBS, text_copy("too many long listings are being read"), NULL);
    } else {
        answer =
            core_answer(*archive->core, now_ms, &reading->request.sender, &verb_history_list, &reading->query, &page);
    }
    return answer;
}

static void read_page(uv_work_t *work) {
    reading_t *reading = work->data;
    search_read_page(reading->search, &reading->rows, &reading->error);
}

static void start_waiting(archive_t *archive);

static void after_page(uv_work_t *work, int status) {
    reading_t *reading = work->data;
    archive_t *archive = reading->archive;
    if (!archive) {
        reading_destroy(reading);
        return;
    }
    int64_t now_ms = clock_wall_ms();
    reading->answer = answer_of(archive, reading, now_ms);
    if (problem_is_set(&reading->answer.problem) || search_is_over(reading->search)) {
        search_destroy(&reading->search);
    }
    reading->activity = READING_RESTING;
    reading->expiry_ms = MIN(now_ms + PAGES_KEPT_MS, reading->begun_ms + MAX_REQUEST_LIFE_MS);
    send_answer(archive, reading);
    if (!reading->search && !reading->request.page) { // should it be asked for again, it is read again
        unlist(archive, reading);
        reading_destroy(reading);
    }
    archive->working--;
    start_waiting(archive);
    archive->replied(archive->uv);
}

static void start_waiting(archive_t *archive) {
    for (ptrdiff_t index = 0; index < arrlen(archive->readings) && archive->working < MOST_WORKING; index++) {
        reading_t *reading = archive->readings[index];
        if (reading->activity == READING_WAITING) {
            reading->activity = READING_WORKING;
            reading->search =
                reading->search ? reading->search : search_new(archive->store, &reading->sieve, reading->query.fields);
            archive->working++;
            uv_queue_work(archive->uv, &reading->work, read_page, after_page);
        }
    }
}

static void enqueue(archive_t *archive, reading_t *reading) {
    answer_clear(&reading->answer);
    reading->activity = READING_WAITING;
    reading->expiry_ms = reading->request.deadline_ms;
    arrput(archive->readings, reading);
    start_waiting(archive);
}

static bool begin_reading(archive_t *archive, const message_t *request, int64_t now_ms, problem_t *problem) {
    if (arrlen(archive->readings) >= MAX_HISTORY_LISTINGS) {
        return refuse_with_detail(problem, PROBLEM_TOO_MANY_JOBS, "too many listings are waiting to be read");
    }
    reading_t *reading = NEW(reading_t);
    if (!core_read_request(&verb_history_list, request->body, &reading->query, problem) ||
        !sieve_prepare(&reading->sieve, &reading->query.filter, now_ms, problem)) {
        reading_destroy(reading);
        return false;
    }
    reading->archive = archive;
    reading->key = desk_key_of(&request->envelope);
    reading->request = envelope_copy(&request->envelope);
    reading->begun_ms = now_ms;
    reading->work.data = reading;
    enqueue(archive, reading);
    return true;
}

static reading_t *find(const archive_t *archive, const envelope_t *request) {
    AUTO_FREE char *key = desk_key_of(request);
    EACH(reading, archive->readings) {
        if (key && text_equal((*reading)->key, key)) {
            return *reading;
        }
    }
    return NULL;
}

// Any other page is a late copy of a request that has been answered.
static void continue_reading(archive_t *archive, reading_t *reading, const envelope_t *request) {
    bool rests = reading->activity == READING_RESTING;
    bool is_next = rests && reading->search && request->page == reading->request.page + 1;
    if (!is_next && request->page != reading->request.page) {
        return;
    }
    record_assign(envelope_type(), &reading->request, request); // the way back may have changed
    if (is_next) {
        unlist(archive, reading);
        enqueue(archive, reading);
    } else if (rests) {
        send_answer(archive, reading);
    }
}

void archive_take_request(archive_t *archive, const message_t *request, int64_t now_ms) {
    const envelope_t *envelope = &request->envelope;
    reading_t *reading = find(archive, envelope);
    AUTO_RECORD(problem) problem = {0};
    if (reading) {
        continue_reading(archive, reading, envelope);
    } else if (envelope->page) {
        desk_refuse_lost_page(archive->batch, envelope);
    } else if (envelope->deadline_ms >= now_ms && !begin_reading(archive, request, now_ms, &problem)) {
        batch_add_reply(archive->batch, envelope, &problem, EMPTY_BODY, false);
    }
}

void archive_forget_expired(archive_t *archive, int64_t now_ms) {
    for (ptrdiff_t index = arrlen(archive->readings) - 1; index >= 0; index--) {
        reading_t *reading = archive->readings[index];
        if (reading->activity != READING_WORKING && reading->expiry_ms < now_ms) {
            arrdel(archive->readings, index);
            reading_destroy(reading);
        }
    }
}

void archive_close(archive_t *archive) {
    archive_forget_expired(archive, INT64_MAX);
    EACH(reading, archive->readings) {
        (*reading)->archive = NULL;
    }
    arrfree(archive->readings);
}
