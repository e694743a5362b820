// event.replay
#include "controller/requests/call.h"
#include "controller/state/privacy.h"

bool handle_event_replay(call_t *call, const replay_request_t *request, replay_reply_t *reply) {
    const world_t *world = &call->cluster->world;
    if (!world->read_events(world->context, request, reply, call->problem)) {
        return false;
    }
    reply->uid = call->sender->uid;
    reply->sees_others = sees_everything(call->sender);
    AUTO_ARRAY event_t *stored = TAKE(reply->events);
    EACH(event, stored) {
        if (may_see_event(call->cluster, call->sender, &event->header)) {
            arrput(reply->events, TAKE(*event));
        }
        event_clear(event);
    }
    return true;
}
