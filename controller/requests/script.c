// job.script
#include "controller/requests/selection.h"

bool handle_job_script(call_t *call, const script_query_t *request, script_reply_t *reply) {
    AUTO_RECORD(job_filter) filter = {.any_state = true};
    arrput(filter.ids, text_copy(text_or(request->job, "")));
    AUTO_MATCHES found = {0};
    if (!matches_find(call, &filter, true, &found) || !found.matches) {
        return refuse(call->problem, PROBLEM_INVALID_JOB);
    }
    const job_t *job = job_record(found.matches[0].job);
    if (!call_may_manage(call, job)) {
        return refuse_with_hint(call->problem, PROBLEM_WRONG_USER,
                                "a script is shown to its owner and to administrators");
    }
    const world_t *world = &call->cluster->world;
    return world->read_script(world->context, job_family_id(job), &reply->script) ||
           refuse(call->problem, PROBLEM_INVALID_JOB);
}
