// event.snapshot
#include "common/limits.h"
#include "controller/requests/job_walk.h"
#include "controller/state/privacy.h"
#include "controller/state/reservations.h"

#define JOB_TOPIC "job" SNAPSHOT_SUFFIX

// The jobs are gathered first, and all else at the moment that they show.
typedef struct {
    long_answer_t answer;
    char **topics;
    char *stream;
    job_walk_t walk;
    int64_t sequence;
    int64_t time_ms;
    event_t *closing; // what follows the jobs; NULL until that moment

    snapshot_reply_t page;
    size_t page_bytes;
} album_t;

// Whoever follows job.ended gets the jobs.
static bool is_wanted(const album_t *album, const char *topic) {
    EACH(beginning, album->topics) {
        if (subject_of_topic(*beginning) == subject_of_topic(topic)) {
            return true;
        }
    }
    return topic_is_wanted(album->topics, topic);
}

static bool may_show(const call_t *call, const char *topic, int64_t uid) {
    return may_see_event(call->cluster, call->sender, &(event_header_t){.topic = (char *)topic, .uid = uid});
}

// Takes `body`.
static event_t event_of(const album_t *album, const char *topic, int64_t uid, bytes_t body) {
    event_header_t header = {.topic = text_copy(topic),
                             .stream = text_copy(album->stream),
                             .sequence = album->sequence,
                             .time_ms = album->time_ms,
                             .uid = uid};
    return (event_t){header, body};
}

static void turn_page(album_t *album) {
    arrput(album->answer.pages, record_pack(snapshot_reply_type(), &album->page));
    snapshot_reply_clear(&album->page);
    album->page_bytes = 0;
}

// Takes what `event` holds.
static void paste(album_t *album, event_t event) {
    if (arrlen(album->page.events) == ROWS_PER_PAGE || album->page_bytes > PAGE_BYTES) {
        turn_page(album);
    }
    album->page_bytes += event.body.size;
    arrput(album->page.events, event);
}

static void add_public(album_t *album, const call_t *call, const char *topic, const record_type_t *type,
                       const void *record) {
    if (is_wanted(album, topic) && may_show(call, topic, 0)) {
        paste(album, event_of(album, topic, 0, record_pack(type, record)));
    }
}

static void add_steps(album_t *album, const call_t *call) {
    const char *topic = "step" SNAPSHOT_SUFFIX;
    if (!is_wanted(album, topic)) {
        return;
    }
    EACH_JOB(job, &call->cluster->jobs) {
        EACH(step, job->steps) {
            if (may_show(call, topic, (*step)->uid)) {
                arrput(album->closing, event_of(album, topic, (*step)->uid, record_pack(step_type(), *step)));
            }
        }
    }
}

// A record comes after those that it names. The reply leaves once all that it shows is stored, so its number can be
// replayed from.
static void fix_moment(album_t *album, const call_t *call) {
    cluster_t *cluster = call->cluster;
    album->sequence = cluster->world.last_sequence(cluster->world.context);
    album->time_ms = cluster->now_ms;
    EACH(node, cluster->nodes.all) {
        add_public(album, call, "node" SNAPSHOT_SUFFIX, node_type(), &(*node)->record);
    }
    EACH_PARTITION(partition, cluster) {
        add_public(album, call, "partition" SNAPSHOT_SUFFIX, partition_type(), &partition->story.current);
    }
    EACH(reservation, cluster->reservations) {
        add_public(album, call, "reservation" SNAPSHOT_SUFFIX, reservation_type(), &(*reservation)->record);
    }
    add_steps(album, call);
    arrput(album->closing, event_of(album, SNAPSHOT_END_TOPIC, 0, record_pack(nothing_type(), &(nothing_t){0})));
}

static bytes_t pack_job(const void *context, const call_t *call, job_entry_t *job, const job_t *record) {
    return may_show(call, JOB_TOPIC, record->uid) ? record_pack(job_type(), record) : (bytes_t){0};
}

static bool proceed(long_answer_t *answer, const call_t *call) {
    album_t *album = (album_t *)answer;
    if (!album->walk.is_over) {
        job_walk_continue(&album->walk, call);
    }
    if (!album->walk.is_over) {
        return true;
    }
    if (!album->closing) {
        fix_moment(album, call);
    }
    ptrdiff_t page_count = arrlen(answer->pages);
    for (walked_row_t row; job_walk_take_row(&album->walk, &row);) {
        paste(album, event_of(album, JOB_TOPIC, row.uid, row.packed));
        if (arrlen(answer->pages) > page_count) {
            return true;
        }
    }
    EACH(event, album->closing) {
        paste(album, TAKE(*event));
    }
    turn_page(album);
    return false;
}

static void clear(long_answer_t *answer) {
    album_t *album = (album_t *)answer;
    snapshot_reply_clear(&(snapshot_reply_t){.events = album->closing});
    snapshot_reply_clear(&album->page);
    job_walk_clear(&album->walk);
    texts_free(&album->topics);
    free(album->stream);
}

bool handle_event_snapshot(call_t *call, const snapshot_request_t *request, snapshot_reply_t *reply) {
    const world_t *world = &call->cluster->world;
    AUTO_RECORD(replay_reply) standing = {0};
    if (!world->read_events(world->context, &(replay_request_t){.after = -1}, &standing, call->problem)) {
        return false;
    }
    album_t *album = NEW(album_t);
    *album = (album_t){
        .answer = {.verb = &verb_event_snapshot, .proceed = proceed, .clear = clear},
        .topics = texts_copy(request->topics),
        .stream = TAKE(standing.stream),
        .walk.make_row = pack_job,
    };
    album->walk.is_over = !is_wanted(album, JOB_TOPIC);
    call->unfinished = &album->answer;
    return true;
}
