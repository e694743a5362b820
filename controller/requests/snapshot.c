// event.snapshot
#include "common/limits.h"
#include "controller/requests/call.h"
#include "controller/state/privacy.h"
#include "controller/state/reservations.h"

typedef struct {
    call_t *call;
    event_header_t header; // borrows its texts
    snapshot_reply_t *page;
    size_t page_bytes;
} album_t;

static void turn_page(album_t *album) {
    arrput(album->call->pages, record_pack(snapshot_reply_type(), album->page));
    snapshot_reply_clear(album->page);
    album->page_bytes = 0;
}

static void add(album_t *album, const record_type_t *type, const void *record, int64_t uid) {
    album->header.uid = uid;
    if (!may_see_event(album->call->cluster, album->call->sender, &album->header)) {
        return;
    }
    if (arrlen(album->page->events) == ROWS_PER_PAGE || album->page_bytes > PAGE_BYTES) {
        turn_page(album);
    }
    event_t event = {event_header_copy(&album->header), record_pack(type, record)};
    album->page_bytes += event.body.size;
    arrput(album->page->events, event);
}

static void add_partitions(album_t *album, cluster_t *cluster) {
    EACH_PARTITION(partition, cluster) {
        add(album, partition_type(), &partition->story.current, 0);
    }
}

static void add_reservations(album_t *album, cluster_t *cluster) {
    EACH(reservation, cluster->reservations) {
        add(album, reservation_type(), &(*reservation)->record, 0);
    }
}

static void add_nodes(album_t *album, cluster_t *cluster) {
    EACH(node, cluster->nodes.all) {
        add(album, node_type(), &(*node)->record, 0);
    }
}

static void add_jobs(album_t *album, cluster_t *cluster) {
    EACH_JOB(job, &cluster->jobs) {
        job_t record = job_glance(job);
        add(album, job_type(), &record, record.uid);
    }
}

static void add_steps(album_t *album, cluster_t *cluster) {
    EACH_JOB(job, &cluster->jobs) {
        EACH(step, job->steps) {
            add(album, step_type(), *step, (*step)->uid);
        }
    }
}

// A record comes after those that it names.
static const struct {
    char *topic;
    void (*add_all)(album_t *album, cluster_t *cluster);
} chapters[] = {
    {"node" SNAPSHOT_SUFFIX, add_nodes},
    {"partition" SNAPSHOT_SUFFIX, add_partitions},
    {"reservation" SNAPSHOT_SUFFIX, add_reservations},
    {"job" SNAPSHOT_SUFFIX, add_jobs},
    {"step" SNAPSHOT_SUFFIX, add_steps},
};

// Whoever follows job.ended gets the jobs.
static bool is_wanted(char *const *beginnings, const char *topic) {
    EACH(beginning, beginnings) {
        if (subject_of_topic(*beginning) == subject_of_topic(topic)) {
            return true;
        }
    }
    return topic_is_wanted(beginnings, topic);
}

// The reply leaves once all that it shows is stored, so its number can be replayed from.
bool handle_event_snapshot(call_t *call, const snapshot_request_t *request, snapshot_reply_t *reply) {
    const world_t *world = &call->cluster->world;
    AUTO_RECORD(replay_reply) standing = {0};
    if (!world->read_events(world->context, &(replay_request_t){.after = -1}, &standing, call->problem)) {
        return false;
    }
    album_t album = {.call = call, .page = reply};
    album.header = (event_header_t){
        .stream = standing.stream, .sequence = world->last_sequence(world->context), .time_ms = call->cluster->now_ms};
    for (size_t row = 0; row < COUNT_OF(chapters); row++) {
        album.header.topic = chapters[row].topic;
        if (is_wanted(request->topics, album.header.topic)) {
            chapters[row].add_all(&album, call->cluster);
        }
    }
    album.header.topic = SNAPSHOT_END_TOPIC;
    add(&album, nothing_type(), &(nothing_t){0}, 0);
    turn_page(&album);
    return true;
}
