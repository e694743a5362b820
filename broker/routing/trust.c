#include "broker/routing/trust.h"

#include <string.h>

#include "common/limits.h"
#include "common/protocol/lease.h"

enum { ROOT_UID = 0 };

sender_t trust_local_sender(int64_t owner_uid, local_peer_t peer) {
    role_t role = peer.uid == ROOT_UID || peer.uid == owner_uid ? ROLE_ADMIN : ROLE_USER;
    return (sender_t){.role = role, .uid = peer.uid, .gid = peer.gid, .pid = peer.pid};
}

bool trust_hello(const sender_t *sender, const hello_t *hello, const char *member_name, problem_t *problem) {
    if (sender->role != ROLE_ADMIN) {
        return refuse_with_detail(problem, PROBLEM_DENIED, "only root and the cluster's owner may run its daemons");
    }
    if (hello->role != ROLE_CONTROLLER && hello->role != ROLE_NODE) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "a hello's role must be controller or node");
    }
    if (hello->role == ROLE_NODE && (text_is_empty(hello->node) || strlen(hello->node) > MAX_NAME_BYTES)) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE,
                                  "an agent's hello must name its node, in at most %d bytes", MAX_NAME_BYTES);
    }
    if (member_name && (hello->role != ROLE_NODE || !text_equal(hello->node, member_name))) {
        return refuse_with_detail(problem, PROBLEM_DENIED, "this host may run only the agent of node %s", member_name);
    }
    return true;
}

// A larger number would be cut down to another id, perhaps root's, and the largest means "leave unchanged" to
// setresuid.
static bool is_id(int64_t id) {
    return id >= 0 && id < UINT32_MAX;
}

static role_t role_of_remote_user(const known_key_t *key, const sender_t *claimed) {
    if (key->admin) {
        return claimed->role == ROLE_ADMIN || claimed->uid == ROOT_UID ? ROLE_ADMIN : ROLE_USER;
    }
    return claimed->uid == ROOT_UID ? ROLE_READER : ROLE_USER;
}

bool trust_remote_sender(const known_key_t *key, message_kind_t kind, const sender_t *claimed, sender_t *sender,
                         problem_t *problem) {
    if (key->kind != KEY_HOST) {
        *sender = (sender_t){
            .role = ROLE_READER, .uid = NO_UID, .gid = NO_UID, .host = key->name, .full_view = key->full_view};
        return true;
    }
    if (!is_id(claimed->uid) || !is_id(claimed->gid)) {
        return refuse_with_detail(problem, PROBLEM_WRONG_USER, "host %s vouched for an impossible uid or gid",
                                  key->name);
    }
    *sender = (sender_t){
        .uid = claimed->uid, .gid = claimed->gid, .pid = claimed->pid, .host = key->name, .admin_host = key->admin};
    if (claimed->role == ROLE_BROKER && kind == MESSAGE_NOTICE) {
        sender->role = ROLE_BROKER;
        return true;
    }
    if (claimed->role <= ROLE_ADMIN) {
        sender->role = role_of_remote_user(key, claimed);
        return true;
    }
    if (claimed->role != ROLE_NODE || (kind != MESSAGE_NOTICE && kind != MESSAGE_STREAM) ||
        !text_equal(claimed->node, key->name)) {
        return refuse_with_detail(problem, PROBLEM_DENIED,
                                  "the key of host %s speaks only for its users and for the agent of node %s",
                                  key->name, key->name);
    }
    sender->role = ROLE_NODE;
    sender->node = key->name;
    return true;
}

bool trust_permits(const sender_t *sender, const envelope_t *envelope, problem_t *problem) {
    role_t role = sender->role;
    if (envelope->kind == MESSAGE_REQUEST) {
        return true;
    }
    if (envelope->kind == MESSAGE_STREAM) {
        return (text_is_empty(envelope->node) ? role == ROLE_NODE : role <= ROLE_ADMIN && sender->uid != NO_UID) ||
               refuse_with_detail(problem, PROBLEM_DENIED, "task input and output pass only between users and agents");
    }
    if (envelope->kind == MESSAGE_NOTICE && text_equal(envelope->verb, VERB_LEASE_CHECK)) {
        return role == ROLE_CONTROLLER || role == ROLE_BROKER ||
               refuse_with_detail(problem, PROBLEM_DENIED, "only the controller and brokers speak of leases");
    }
    if (envelope->kind == MESSAGE_NOTICE && text_is_empty(envelope->node)) {
        return role == ROLE_NODE ||
               refuse_with_detail(problem, PROBLEM_DENIED, "only agents may send notices to the controller");
    }
    return role == ROLE_CONTROLLER ||
           refuse_with_detail(problem, PROBLEM_DENIED, "only the controller may send replies, events and orders");
}
