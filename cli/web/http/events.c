// /events: server-sent events. Each reader has a subscription of its own, so the cluster's replay lets it resume, and
// one that stalls costs what any stalled subscriber does.
#include <inttypes.h>
#include <string.h>

#include "cli/watch/line.h"
#include "cli/web/http/routes.h"
#include "common/bus/subscription.h"
#include "common/limits.h"

enum { KEEP_ALIVE_MS = 2000, RETRY_MS = 2000, BLOCK_BYTES = 16 * KIB };

typedef struct {
    atomic_int *open_streams;
    client_t *client;
    subscription_t *subscription; // NULL once the stream is over
    problem_t problem;
    char *text; // the message on its way out
    size_t length;
    size_t sent;
} event_stream_t;

static void stream_destroy(void *context) {
    event_stream_t *stream = context;
    subscription_destroy(&stream->subscription);
    client_destroy(&stream->client);
    problem_clear(&stream->problem);
    free(stream->text);
    --*stream->open_streams;
    free(stream);
}

// A snapshot has an id only at its end, so a reader that is cut off in it starts over.
static char *message_of_event(const event_t *event, problem_t *problem) {
    const event_header_t *header = &event->header;
    AUTO_FREE char *error = NULL;
    AUTO(event_body_clear) event_body_t body = {0};
    if (!event_body_read(event, &body, &error)) {
        problem_set(problem, PROBLEM_INVALID_VALUE, text_format("cannot read an event: %s", error), NULL);
        return NULL;
    }
    AUTO_FREE char *data = event_line_json(event, &body);
    AUTO_FREE char *id = strstr(header->topic, SNAPSHOT_SUFFIX)
                             ? NULL
                             : text_format("id: %s:%" PRId64 "\n", header->stream, header->sequence);
    return text_format("event: %s\n%sdata: %s\n\n", header->topic, text_or(id, ""), data);
}

// An id without data makes no event, and moves the reader's place on.
static char *message_of_quiet(const subscription_t *subscription) {
    const replay_request_t *place = subscription_place(subscription);
    return place->stream && place->after >= 0 ? text_format("id: %s:%" PRId64 "\n\n", place->stream, place->after)
                                              : text_copy(": waiting for the cluster\n\n");
}

static char *message_of_failure(const problem_t *problem) {
    json_auto_t *json =
        json_pack("{ss so}", "code", problem_code_name(problem->code), "error", text_to_json(problem_cause(problem)));
    AUTO_FREE char *data = memory_check(json_dumps(json, JSON_COMPACT));
    return text_format("event: failure\nretry: %d\ndata: %s\n\n", RETRY_MS, data);
}

static void prepare_message(event_stream_t *stream, int64_t patience_ms) {
    AUTO_RECORD(event) event = {0};
    free(TAKE(stream->text));
    if (stream->subscription && subscription_next_within(stream->subscription, patience_ms, &event, &stream->problem)) {
        stream->text = message_of_event(&event, &stream->problem);
    }
    if (problem_is_set(&stream->problem)) {
        stream->text = message_of_failure(&stream->problem);
        subscription_destroy(&stream->subscription);
    } else if (!stream->text) {
        stream->text = message_of_quiet(stream->subscription);
    }
    stream->length = strlen(stream->text);
    stream->sent = 0;
}

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t room) {
    event_stream_t *stream = context;
    if (stream->sent == stream->length) {
        if (!stream->subscription) {
            return MHD_CONTENT_READER_END_OF_STREAM;
        }
        prepare_message(stream, KEEP_ALIVE_MS);
    }
    size_t size = MIN(room, stream->length - stream->sent);
    memcpy(buffer, stream->text + stream->sent, size);
    stream->sent += size;
    return (ssize_t)size;
}

// STREAM:SEQ, SEQ or "snapshot". A browser that reconnects repeats the address, so the header counts for more.
static bool read_start(http_request_t *request, replay_request_t *place) {
    const char *start = text_or(request_header(request, "Last-Event-ID"), request_text(request, "since"));
    if (text_is_empty(start) || text_equal(start, "snapshot")) {
        place->after = text_is_empty(start) ? FROM_NOW : FROM_SNAPSHOT;
        return true;
    }
    const char *colon = strrchr(start, ':');
    place->stream = colon ? text_copy_part(start, colon - start) : NULL;
    return text_to_integer(colon ? colon + 1 : start, 0, INT64_MAX - 1, &place->after) ||
           request_refuse(request, MHD_HTTP_BAD_REQUEST, "'%s' is not an event's id, its number, or snapshot", start);
}

static bool read_topics(http_request_t *request, replay_request_t *place) {
    AUTO_FREE char *error = NULL;
    place->topics = text_split(request_text(request, "topic"), ",");
    return topics_check(place->topics, &error) || request_refuse(request, MHD_HTTP_BAD_REQUEST, "%s", error);
}

static event_stream_t *open_stream(http_request_t *request, const replay_request_t *place) {
    event_stream_t *stream = NEW(event_stream_t);
    AUTO_FREE char *error = NULL;
    stream->open_streams = request->open_streams;
    stream->client = monitor_connect(request->monitor, &error);
    if (stream->client) {
        stream->subscription = subscription_resume(stream->client, place);
    } else {
        problem_set(&stream->problem, PROBLEM_UNREACHABLE, TAKE(error), NULL);
    }
    prepare_message(stream, 0);
    return stream;
}

// A browser gives up on any status but 200, so only what will never work is refused.
response_t *serve_events(http_request_t *request) {
    AUTO_RECORD(replay_request) place = {0};
    if (!read_start(request, &place) || !read_topics(request, &place)) {
        return NULL;
    }
    if (++*request->open_streams > MAX_WEB_EVENT_STREAMS) {
        --*request->open_streams;
        return respond_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE, "at most %d readers may follow /events at once",
                               MAX_WEB_EVENT_STREAMS);
    }
    event_stream_t *stream = open_stream(request, &place);
    if (stream->problem.code == PROBLEM_EVENTS_GONE) {
        AUTO_RECORD(problem) problem = TAKE(stream->problem);
        stream_destroy(stream);
        return respond_refusal(request, MHD_HTTP_GONE, "%s; start over from /events?since=snapshot",
                               problem_cause(&problem));
    }
    response_t *response = memory_check(
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_stream, stream, stream_destroy));
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "text/event-stream");
    MHD_add_response_header(response, "X-Accel-Buffering", "no");
    return response;
}
