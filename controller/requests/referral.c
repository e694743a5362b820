#include "controller/requests/referral.h"

#include "common/limits.h"

#define DEFINE_UNTYPED(name, ...)                                                                        \
    static const node_entry_t *untyped_##name(call_t *call, const void *request, referral_t *referral) { \
        return refer_##name(call, request, referral);                                                    \
    }
REFERRED_VERBS(DEFINE_UNTYPED)

typedef struct {
    const verb_t *verb;
    const node_entry_t *(*refer)(call_t *call, const void *request, referral_t *referral);
} referrer_t;

#define REFERRER_ROW(name, ...) {&verb_##name, untyped_##name},
static const referrer_t referrers[] = {REFERRED_VERBS(REFERRER_ROW)};

static const referrer_t *find_referrer(const char *verb) {
    for (size_t row = 0; row < COUNT_OF(referrers); row++) {
        if (text_equal(referrers[row].verb->name, verb)) {
            return &referrers[row];
        }
    }
    return NULL;
}

static message_t reply_from(referral_t *referral) {
    bytes_t body = problem_is_set(&referral->problem) || !referral->answer.size ? EMPTY_BODY : referral->answer;
    envelope_t envelope = {
        .kind = MESSAGE_REPLY,
        .verb = TAKE(referral->verb),
        .key = TAKE(referral->slip.key),
        .route = TAKE(referral->slip.route),
        .problem = TAKE(referral->problem),
    };
    return (message_t){envelope, bytes_copy(body.data, body.size)};
}

static const node_entry_t *choose_node(call_t *call, const message_t *message, referral_t *referral) {
    const referrer_t *referrer = find_referrer(message->envelope.verb);
    const record_type_t *type = referrer->verb->request();
    AUTO_FREE void *request = memory_allocate(type->size);
    AUTO_FREE char *error = NULL;
    const node_entry_t *node = NULL;
    if (call->sender->uid == NO_UID) {
        problem_set(call->problem, PROBLEM_DENIED, text_copy("a monitor's key cannot look inside nodes"), NULL);
    } else if (!record_unpack_bounded(type, message->body, MAX_REQUEST_ITEMS, request, &error)) {
        problem_set(call->problem, PROBLEM_BAD_MESSAGE, TAKE(error), NULL);
    } else {
        node = referrer->refer(call, request, referral);
    }
    record_clear(type, request);
    return node;
}

static message_t refer(cluster_t *cluster, const message_t *request) {
    const envelope_t *asked = &request->envelope;
    AUTO_RECORD(referral) referral = {.verb = text_copy(asked->verb)};
    referral.slip = (return_slip_t){text_copy(asked->key), texts_copy(asked->route)};
    call_t call = {.cluster = cluster, .sender = &asked->sender, .problem = &referral.problem};
    const node_entry_t *node = choose_node(&call, request, &referral);
    if (!node) {
        return reply_from(&referral);
    }
    envelope_t envelope = {.kind = MESSAGE_NOTICE, .verb = text_copy(asked->verb), .node = text_copy(node_name(node))};
    return (message_t){envelope, record_pack(referral_type(), &referral)};
}

static message_t pass_back(const message_t *notice) {
    AUTO_RECORD(referral) referral = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack_bounded(referral_type(), notice->body, MAX_REQUEST_ITEMS, &referral, &error)) {
        problem_set(&referral.problem, PROBLEM_BAD_MESSAGE, TAKE(error), NULL);
    }
    return reply_from(&referral);
}

message_t referral_relay(cluster_t *cluster, const message_t *message) {
    return message->envelope.kind == MESSAGE_REQUEST ? refer(cluster, message) : pass_back(message);
}
