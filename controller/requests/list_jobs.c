// job.list
#include "controller/requests/job_lister.h"

bool handle_job_list(call_t *call, const job_query_t *request, job_listing_t *reply) {
    call->unfinished = job_lister_new(call, request);
    if (!call->unfinished) {
        return false;
    }
    job_lister_continue(call);
    return true;
}
