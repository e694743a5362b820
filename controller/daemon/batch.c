#include "controller/daemon/batch.h"

#include "common/host/log.h"

bool batch_is_empty(const batch_t *batch) {
    return !batch->changes.list && !batch->letters;
}

static void drop_order(letter_t *letter) {
    if (letter->order) {
        order_clear(letter->order);
        free(TAKE(letter->order));
    }
}

void batch_clear(batch_t *batch) {
    changes_clear(&batch->changes);
    EACH(letter, batch->letters) {
        message_clear(&letter->message);
        drop_order(letter);
    }
    arrfree(batch->letters);
}

void batch_add_event(batch_t *batch, event_header_t *header, bytes_t *body) {
    message_t message = {.envelope = {.kind = MESSAGE_EVENT, .event = TAKE(*header)}, .body = TAKE(*body)};
    arrput(batch->letters, (letter_t){.message = message});
}

void batch_add_reply(batch_t *batch, const envelope_t *request, const problem_t *problem, bytes_t body, bool more) {
    body = problem_is_set(problem) ? EMPTY_BODY : body;
    envelope_t envelope = {
        .kind = MESSAGE_REPLY,
        .verb = text_copy(request->verb),
        .key = text_copy(request->key),
        .page = request->page,
        .more = more,
        .problem = problem_copy(problem),
        .route = texts_copy(request->route),
        .sender = sender_copy(&request->sender), // whose key it is, should the commit fail; the broker replaces it
    };
    arrput(batch->letters, ((letter_t){.message = {envelope, bytes_copy(body.data, body.size)}}));
}

void batch_add_order(batch_t *batch, const char *node, const order_t *order, int64_t family_id) {
    letter_t letter = {
        .message.envelope = {.kind = MESSAGE_NOTICE, .verb = text_copy(VERB_NODE_ORDER), .node = text_copy(node)},
        .family_id = family_id,
    };
    if (family_id) {
        letter.order = NEW(order_t);
        *letter.order = order_copy(order);
    } else {
        letter.message.body = record_pack(order_type(), order);
    }
    arrput(batch->letters, letter);
}

// A launch whose script cannot be read goes without one, which fails the job rather than leaving it to hang.
void letter_finish(letter_t *letter, store_t *store) {
    if (!letter->order) {
        return;
    }
    launch_t *launch = &letter->order->launch;
    AUTO_FREE char *error = NULL;
    if (!store_read_contents(store, letter->family_id, &launch->script, &launch->context, &error)) {
        log_error("%s", error);
        bytes_free(&launch->script);
    }
    letter->message.body = record_pack(order_type(), letter->order);
    drop_order(letter);
}
