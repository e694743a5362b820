#include "controller/requests/examine.h"

#include "common/limits.h"
#include "common/protocol/examination.h"

enum { NOBODY_ID = 65534 };

// Takes what `problem` holds.
static message_t reply_to(const return_slip_t *slip, problem_t *problem, const diagnosis_t *diagnosis) {
    envelope_t envelope = {
        .kind = MESSAGE_REPLY,
        .verb = text_copy(VERB_NODE_EXAMINE),
        .key = text_copy(slip->key),
        .route = texts_copy(slip->route),
        .problem = TAKE(*problem),
    };
    return (message_t){envelope, record_pack(diagnosis_type(), diagnosis)};
}

// A root who may only read must not borrow the rights of each node's root.
static bool read_request(cluster_t *cluster, const message_t *request, referral_t *referral, problem_t *problem) {
    const sender_t *sender = &request->envelope.sender;
    AUTO_FREE char *error = NULL;
    if (sender->uid == NO_UID) {
        return refuse_with_detail(problem, PROBLEM_DENIED, "a monitor's key cannot look inside nodes");
    }
    if (!record_unpack_bounded(examination_type(), request->body, MAX_REQUEST_ITEMS, &referral->examination, &error)) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", error);
    }
    referral->uid = sender->role == ROLE_READER ? NOBODY_ID : sender->uid;
    referral->gid = sender->role == ROLE_READER ? NOBODY_ID : sender->gid;
    return node_table_find(&cluster->nodes, text_or(referral->examination.node, "")) ||
           refuse(problem, PROBLEM_INVALID_NODE);
}

static message_t refer(cluster_t *cluster, const message_t *request) {
    AUTO_RECORD(referral)
    referral = {.slip = {text_copy(request->envelope.key), texts_copy(request->envelope.route)}};
    problem_t problem = {0};
    if (!read_request(cluster, request, &referral, &problem)) {
        return reply_to(&referral.slip, &problem, &referral.diagnosis);
    }
    envelope_t envelope = {
        .kind = MESSAGE_NOTICE,
        .verb = text_copy(VERB_NODE_EXAMINE),
        .node = text_copy(referral.examination.node),
    };
    return (message_t){envelope, record_pack(referral_type(), &referral)};
}

static message_t pass_back(const message_t *notice) {
    AUTO_RECORD(referral) referral = {0};
    AUTO_FREE char *error = NULL;
    problem_t problem = {0};
    if (!record_unpack_bounded(referral_type(), notice->body, MAX_REQUEST_ITEMS, &referral, &error)) {
        problem_set(&problem, PROBLEM_BAD_MESSAGE, TAKE(error), NULL);
    }
    return reply_to(&referral.slip, &problem, &referral.diagnosis);
}

message_t examine_relay(cluster_t *cluster, const message_t *message) {
    return message->envelope.kind == MESSAGE_REQUEST ? refer(cluster, message) : pass_back(message);
}
