#include "controller/daemon/archive.h"

#include "common/host/clock.h"
#include "common/limits.h"
#include "controller/daemon/desk.h"
#include "controller/store/search.h"

typedef enum { READING_WAITING, READING_WORKING, READING_RESTING } activity_t;

// One listing, from its first request to its last page.
typedef struct reading {
    archive_t *archive; // NULL once that is closed
    char *key;
    char *party;        // who asks
    envelope_t request; // the latest
    activity_t activity;
    int64_t begun_ms;
    int64_t expiry_ms;
    answer_t answer; // to that request, while it rests: the client may ask again

    // The thread has these while it works.
    uv_work_t work;
    history_query_t query;
    sieve_t sieve;
    search_t *search;    // NULL after the last page
    history_row_t *rows; // a page's stay until the next is read, so that the loop need not free them
    char *error;
} reading_t;

static void drop_rows(reading_t *reading) {
    history_listing_clear(&(history_listing_t){.rows = TAKE(reading->rows)});
}

static void reading_destroy(reading_t *reading) {
    drop_rows(reading);
    search_destroy(&reading->search);
    sieve_clear(&reading->sieve);
    history_query_clear(&reading->query);
    answer_clear(&reading->answer);
    envelope_clear(&reading->request);
    free(reading->error);
    free(reading->key);
    free(reading->party);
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

// Whether a listing of `party` is within `limit`, and within one party's share of it, among those that count.
static bool has_room(const archive_t *archive, const char *party, bool (*counts)(const reading_t *), int limit) {
    int all = 0;
    int own = 0;
    EACH(reading, archive->readings) {
        all += counts(*reading);
        own += counts(*reading) && text_equal((*reading)->party, party);
    }
    return all < limit && own < limit / USERS_TO_FILL_HISTORY;
}

static bool is_any(const reading_t *reading) {
    return true;
}

// Each holds a connection, and keeps the database from reusing its log.
static bool is_long(const reading_t *reading) {
    return reading->search && (reading->request.page || reading->activity == READING_RESTING);
}

static answer_t answer_of(archive_t *archive, reading_t *reading, int64_t now_ms) {
    history_listing_t page = {.time_ms = reading->begun_ms, .rows = reading->rows};
    answer_t answer = {0};
    if (reading->error) {
        problem_set(&answer.problem, PROBLEM_OTHER, TAKE(reading->error), NULL);
    } else if (!reading->request.page && !search_is_over(reading->search) &&
               !has_room(archive, reading->party, is_long, MAX_OPEN_HISTORY_LISTINGS)) {
        problem_set(&answer.problem, PROBLEM_TOO_MANY_JOBS, text_copy("too many long listings are being read"), NULL);
    } else {
        answer =
            core_answer(*archive->core, now_ms, &reading->request.sender, &verb_history_list, &reading->query, &page);
    }
    return answer;
}

static void read_page(uv_work_t *work) {
    reading_t *reading = work->data;
    drop_rows(reading);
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
    for (int slot = 0; slot < MOST_PAGES_AT_ONCE; slot++) {
        archive->working[slot] = archive->working[slot] == reading ? NULL : archive->working[slot];
    }
    int64_t now_ms = clock_wall_ms();
    reading->answer = answer_of(archive, reading, now_ms);
    if (problem_is_set(&reading->answer.problem) || search_is_over(reading->search)) {
        search_destroy(&reading->search);
        drop_rows(reading);
    }
    reading->activity = READING_RESTING;
    reading->expiry_ms = MIN(now_ms + PAGES_KEPT_MS, reading->begun_ms + MAX_REQUEST_LIFE_MS);
    send_answer(archive, reading);
    if (!reading->search && !reading->request.page) { // should it be asked for again, it is read again
        unlist(archive, reading);
        reading_destroy(reading);
    }
    start_waiting(archive);
    archive->replied(archive->uv);
}

static bool is_being_served(const archive_t *archive, const char *party) {
    for (int slot = 0; slot < MOST_PAGES_AT_ONCE; slot++) {
        if (archive->working[slot] && text_equal(archive->working[slot]->party, party)) {
            return true;
        }
    }
    return false;
}

// The oldest, unless that would give one party every thread while another waits.
static reading_t *next_to_read(const archive_t *archive) {
    reading_t *oldest = NULL;
    EACH(reading, archive->readings) {
        if ((*reading)->activity == READING_WAITING) {
            if (!is_being_served(archive, (*reading)->party)) {
                return *reading;
            }
            oldest = oldest ? oldest : *reading;
        }
    }
    return oldest;
}

static void start_waiting(archive_t *archive) {
    for (int slot = 0; slot < MOST_PAGES_AT_ONCE; slot++) {
        reading_t *reading = archive->working[slot] ? NULL : next_to_read(archive);
        if (reading) {
            reading->activity = READING_WORKING;
            reading->search =
                reading->search ? reading->search : search_new(archive->store, &reading->sieve, reading->query.fields);
            archive->working[slot] = reading;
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
    AUTO_FREE char *party = sender_party(&request->envelope.sender);
    if (!has_room(archive, party, is_any, MAX_HISTORY_LISTINGS)) {
        return refuse_with_detail(problem, PROBLEM_TOO_MANY_JOBS, "too many listings are waiting to be read");
    }
    reading_t *reading = NEW(reading_t);
    if (!core_read_request(&verb_history_list, request->body, &reading->query, problem) ||
        !sieve_prepare(&reading->sieve, &reading->query.filter, now_ms, problem)) {
        reading_destroy(reading);
        return false;
    }
    reading->archive = archive;
    reading->party = TAKE(party);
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
