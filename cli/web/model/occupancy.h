// Which jobs are on each node. It borrows from the view.
#pragma once

#include "cli/web/model/view.h"

typedef struct {
    const mirrored_job_t *job;
    const share_t *share;
} tenant_t;

typedef struct {
    node_row_t row;    // as surveyed, but with what jobs hold as of the last event, unless jobs are hidden
    tenant_t *tenants; // a growing array, by job id
    resources_t held;  // a CPU that jobs share counts once
} occupancy_t;

#define AUTO_OCCUPANCIES AUTO(occupancies_free) occupancy_t

// A growing array, in the cluster's order of nodes.
occupancy_t *occupancies_of(const view_t *view);
void occupancies_free(occupancy_t **occupancies);

// A growing array with the job that runs on each CPU, or NULL. Of several it has the last.
const mirrored_job_t **occupancy_by_cpu(const occupancy_t *occupancy);

// Whether it is down, draining, in maintenance or silent, and so takes no new job.
bool occupancy_is_troubled(const occupancy_t *occupancy);

// As sinfo's, without the marks * and $: mixed, draining.
char *occupancy_state(const occupancy_t *occupancy);
