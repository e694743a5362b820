// job.priorities
#include "common/limits.h"
#include "controller/requests/selection.h"
#include "controller/state/lifecycle.h"

bool handle_job_priorities(call_t *call, const job_filter_t *request, priority_listing_t *reply) {
    const cluster_t *cluster = call->cluster;
    const priority_rules_t *rules = &cluster->conf.settings.priority;
    AUTO_MATCHES found = {0};
    if (rules->multifactor && !matches_find(call, request, false, &found)) {
        return false;
    }
    EACH(match, found.matches) {
        job_t record = job_glance(match->job);
        const job_t *job = &record;
        if (match->job->phase != PHASE_WAITING || !job_is_eligible(job, cluster->now_ms)) {
            continue;
        }
        AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, &job->request);
        EACH(partition, partitions) {
            if (!request->partitions || texts_contain(request->partitions, (*partition)->story.current.name)) {
                arrput(reply->rows, job_priority_row(cluster, job, *partition));
            }
        }
        if (arrlen(reply->rows) >= ROWS_PER_PAGE) {
            call_turn_page(call, priority_listing_type(), reply);
        }
    }
    reply->rules = priority_rules_copy(rules);
    reply->cluster = text_copy(cluster->conf.settings.node.cluster_name);
    call_turn_page(call, priority_listing_type(), reply);
    return true;
}
