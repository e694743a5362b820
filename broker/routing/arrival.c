// Reading and checking what a peer has sent.
#include <string.h>

#include "broker/routing/switchboard.h"
#include "common/limits.h"

enum { MOST_ENVELOPE_ITEMS = 256 };

void arrival_clear(arrival_t *arrival) {
    envelope_clear(&arrival->envelope);
}

bool arrival_read(arrival_t *arrival, const bytes_t *frames, problem_t *problem) {
    AUTO_FREE char *error = NULL;
    if (arrlen(frames) > 0 &&
        !record_unpack_bounded(envelope_type(), frames[0], MOST_ENVELOPE_ITEMS, &arrival->envelope, &error)) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", error);
    }
    if (arrlen(frames) != 2) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "a message must be two frames, an envelope and a body");
    }
    arrival->envelope_bytes = frames[0].size;
    arrival->body = frames[1];
    return true;
}

bool arrival_check_request(const arrival_t *arrival, problem_t *problem) {
    const envelope_t *envelope = &arrival->envelope;
    const struct {
        const char *part;
        size_t bytes;
        size_t most_bytes;
    } sizes[] = {
        {"envelope", arrival->envelope_bytes, MAX_ENVELOPE_BYTES},
        {"verb", strlen(text_or(envelope->verb, "")), MAX_NAME_BYTES},
        {"key", strlen(text_or(envelope->key, "")), MAX_REQUEST_KEY_BYTES},
        {"body", arrival->body.size, MAX_REQUEST_BYTES},
    };
    for (size_t row = 0; row < COUNT_OF(sizes); row++) {
        if (sizes[row].bytes > sizes[row].most_bytes) {
            return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE,
                                      "the request's %s is %zu bytes long; the limit is %zu", sizes[row].part,
                                      sizes[row].bytes, sizes[row].most_bytes);
        }
    }
    if (text_is_empty(envelope->verb)) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "the request has no verb");
    }
    if (envelope->time_left_ms <= 0) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "the request's time_left_ms must be above 0");
    }
    return envelope->page >= 0 || refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "the request's page is below 0");
}
