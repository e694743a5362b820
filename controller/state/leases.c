#include "controller/state/leases.h"

#include "controller/state/lifecycle.h"
#include "controller/state/steps.h"

typedef struct {
    char *key; // the host
    lease_check_t value;
} host_check_t;

static bool has_sole_step(const job_entry_t *job) {
    return arrlen(job->steps) > 0 && job->steps[0]->wishes.sole;
}

// NULL if nothing is held under it any more.
static const lease_t *lease_of(cluster_t *cluster, lease_key_t key) {
    const job_entry_t *job = job_table_find(&cluster->jobs, key.job_id);
    if (job && key.number == NO_STEP) {
        const job_t *record = job_record(job);
        bool is_wanted = record->state == JOB_PENDING || job_is_under_way(record);
        return is_wanted && record->lease.held ? &record->lease : NULL;
    }
    const step_t *step = job ? steps_find(job, key.number) : NULL;
    return step && step->lease.held ? &step->lease : NULL;
}

void leases_watch(cluster_t *cluster, int64_t job_id, int64_t number) {
    lease_key_t key = {job_id, number};
    if (lease_of(cluster, key)) {
        hmput(cluster->lease_silences, key, 0);
    }
}

// A job that srun asked for ends with its step, whose tasks may have ended well before srun did.
static void expire(cluster_t *cluster, lease_key_t key) {
    job_entry_t *job = job_table_find(&cluster->jobs, key.job_id);
    if (key.number != NO_STEP) {
        step_abandon(cluster, steps_find(job, key.number));
    } else if (job_record(job)->state == JOB_PENDING) {
        job_withdraw(cluster, job, JOB_CANCELLED, NULL);
    } else if (!has_sole_step(job)) {
        job_stop(cluster, job, STOP_CANCEL);
    }
}

static void add_tenant(host_check_t **checks, lease_key_t key, const lease_t *lease) {
    const char *host = text_or(lease->host, "");
    if (shgeti(*checks, host) < 0) {
        shput(*checks, host, (lease_check_t){0});
    }
    tenant_t tenant = {
        .job_id = key.job_id, .number = key.number, .pid = lease->pid, .start_ticks = lease->start_ticks};
    lease_check_t *check = &shgetp(*checks, host)->value;
    arrput(check->tenants, tenant);
}

void leases_count_second(cluster_t *cluster) {
    int64_t timeout_s = cluster->conf.settings.node_timeout_s;
    host_check_t *checks = NULL;
    sh_new_strdup(checks);
    for (ptrdiff_t index = hmlen(cluster->lease_silences) - 1; index >= 0; index--) {
        lease_key_t key = cluster->lease_silences[index].key;
        const lease_t *lease = lease_of(cluster, key);
        int64_t silent_s = ++cluster->lease_silences[index].value;
        if (!lease) {
            (void)hmdel(cluster->lease_silences, key);
        } else if (timeout_s && silent_s > timeout_s + (lease->pid ? 0 : LONGEST_WAIT_MS / MS_PER_S)) {
            expire(cluster, key);
        } else if (lease->pid) {
            add_tenant(&checks, key, lease);
        }
    }
    for (ptrdiff_t index = 0; index < shlen(checks); index++) {
        cluster->world.check_leases(cluster->world.context, checks[index].key, &checks[index].value);
        lease_check_clear(&checks[index].value);
    }
    shfree(checks);
}

void leases_take_answer(cluster_t *cluster, const char *host, const lease_check_t *answer) {
    EACH(tenant, answer->tenants) {
        lease_key_t key = {tenant->job_id, tenant->number};
        const lease_t *lease = lease_of(cluster, key);
        if (!lease || !text_equal(lease->host, host) || lease->pid != tenant->pid) {
            continue;
        }
        if (tenant->gone) {
            expire(cluster, key);
        } else {
            leases_watch(cluster, key.job_id, key.number);
        }
    }
}
