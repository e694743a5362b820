// node.examine, for `jitney doctor`: the one request that an agent answers. It changes nothing, so nothing is stored.
#pragma once

#include "common/bus/message.h"
#include "controller/state/cluster.h"

// For a request, the notice to its node's agent or a refusal; for the agent's notice, the reply.
message_t examine_relay(cluster_t *cluster, const message_t *message);
