// node.examine, for `jitney doctor`
#include "controller/requests/referral.h"

enum { NOBODY_ID = 65534 };

// A root who may only read must not borrow the rights of each node's root.
const node_entry_t *refer_node_examine(call_t *call, const examination_t *request, referral_t *referral) {
    const sender_t *sender = call->sender;
    const node_entry_t *node = node_table_find(&call->cluster->nodes, text_or(request->node, ""));
    if (!node) {
        problem_set(call->problem, PROBLEM_INVALID_NODE, NULL, NULL);
    }
    referral->uid = sender->role == ROLE_READER ? NOBODY_ID : sender->uid;
    referral->gid = sender->role == ROLE_READER ? NOBODY_ID : sender->gid;
    referral->question = record_pack(examination_type(), request);
    return node;
}
