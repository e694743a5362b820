#include "cli/web/model/occupancy.h"

#include <string.h>

#include "cli/show/node.h"

const mirrored_job_t **occupancy_by_cpu(const occupancy_t *occupancy) {
    const mirrored_job_t **jobs = NULL;
    for (int64_t cpu = 0; cpu < occupancy->row.node.spec.hardware.cpus; cpu++) {
        arrput(jobs, NULL);
    }
    EACH(tenant, occupancy->tenants) {
        EACH(cpu, tenant->share->cpus) {
            if (tenant->job->record.state != JOB_SUSPENDED && *cpu >= 0 && *cpu < arrlen(jobs)) {
                jobs[*cpu] = tenant->job;
            }
        }
    }
    return jobs;
}

static int compare_tenants(const void *a, const void *b) {
    return COMPARE(((const tenant_t *)a)->job->record.id, ((const tenant_t *)b)->job->record.id);
}

static void add_up(occupancy_t *occupancy) {
    occupancy->row.completing = false;
    EACH(tenant, occupancy->tenants) {
        resources_add(&occupancy->held, resources_held_in(&tenant->job->record, tenant->share), 1);
        occupancy->row.completing |= tenant->job->state == JOB_COMPLETING;
    }
    AUTO_ARRAY const mirrored_job_t **jobs = occupancy_by_cpu(occupancy);
    occupancy->held.cpus = 0;
    EACH(job, jobs) {
        occupancy->held.cpus += *job != NULL;
    }
    occupancy->row.allocated_cpus = occupancy->held.cpus;
    occupancy->row.allocated_memory_mb = occupancy->held.memory_mb;
}

occupancy_t *occupancies_of(const view_t *view) {
    occupancy_t *occupancies = NULL;
    struct {
        char *key;
        size_t value;
    } *positions = NULL;
    EACH(row, view->survey.nodes.rows) {
        shput(positions, (char *)text_or(row->node.spec.name, ""), arrlenu(occupancies));
        arrput(occupancies, (occupancy_t){.row = *row});
    }
    EACH_MIRRORED(slot, &view->mirror) {
        EACH(share, slot->value->record.shares) {
            ptrdiff_t found = share->released || !occupancies ? -1 : shgeti(positions, text_or(share->node, ""));
            if (found >= 0) {
                arrput(occupancies[positions[found].value].tenants, ((tenant_t){slot->value, share}));
            }
        }
    }
    shfree(positions);
    EACH(occupancy, occupancies) {
        array_sort(occupancy->tenants, compare_tenants);
        if (view->survey.info.hides_jobs) {
            occupancy->held = resources_held_on(&occupancy->row);
        } else {
            add_up(occupancy);
        }
    }
    return occupancies;
}

void occupancies_free(occupancy_t **occupancies) {
    EACH(occupancy, *occupancies) {
        arrfree(occupancy->tenants);
    }
    arrfree(*occupancies);
}

bool occupancy_is_troubled(const occupancy_t *occupancy) {
    const node_row_t *row = &occupancy->row;
    return row->node.down || row->node.drain || row->in_maintenance || !row->responding;
}

char *occupancy_state(const occupancy_t *occupancy) {
    char *word = show_node_state_word(&occupancy->row, false);
    word[strcspn(word, "*$")] = '\0';
    return word;
}
