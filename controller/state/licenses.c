#include "controller/state/licenses.h"

int64_t licenses_total(const cluster_t *cluster, const char *name) {
    return amounts_count(cluster->conf.settings.licenses, name, NULL);
}

int64_t licenses_held(const cluster_t *cluster, const char *name) {
    return amounts_count(cluster->held_licenses, name, NULL);
}

void licenses_follow(cluster_t *cluster, job_entry_t *job) {
    const char *asked = job_record(job)->request.licenses;
    EACH(license, job->licenses) {
        amounts_add(&cluster->held_licenses, license->name, NULL, -license->count);
    }
    amounts_free(&job->licenses);
    job->licenses = !text_is_empty(asked) && job_phase(job_record(job)) == PHASE_ACTIVE ? licenses_of(asked) : NULL;
    EACH(license, job->licenses) {
        amounts_add(&cluster->held_licenses, license->name, NULL, license->count);
    }
}
