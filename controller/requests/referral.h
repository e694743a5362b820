// The controller's part in the requests that an agent answers; see common/protocol/referral.h.
#pragma once

#include "common/bus/message.h"
#include "common/protocol/referral.h"
#include "controller/requests/call.h"

// For a request, the notice to an agent or a refusal; for the agent's notice, the reply.
message_t referral_relay(cluster_t *cluster, const message_t *message);

// Each checks a request, fills in the referral's question and rights, and names the node. NULL refuses it.
#define DECLARE_REFERRER(name, text, request_record, ...) \
    const node_entry_t *refer_##name(call_t *call, const request_record##_t *request, referral_t *referral);
REFERRED_VERBS(DECLARE_REFERRER)
