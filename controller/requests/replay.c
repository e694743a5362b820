// event.replay
#include "controller/requests/call.h"

// Events hold public records only, so every reader may have all of them.
bool handle_event_replay(call_t *call, const replay_request_t *request, replay_reply_t *reply) {
    const world_t *world = &call->cluster->world;
    return world->read_events(world->context, request, reply, call->problem);
}
