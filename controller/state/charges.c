#include "controller/state/charges.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "common/protocol/tres.h"
#include "controller/state/accounts.h"
#include "controller/state/billing.h"
#include "controller/state/partitions.h"

char *job_first_partition(const job_t *job) {
    const char *names = text_or(job->partition, text_or(job->request.partition, ""));
    return text_copy_part(names, strcspn(names, ","));
}

static void add_qos(qos_entry_t ***all, qos_entry_t *qos) {
    EACH(known, *all) {
        qos = *known == qos ? NULL : qos;
    }
    if (qos) {
        arrput(*all, qos);
    }
}

static charge_t charge_of(cluster_t *cluster, const job_entry_t *job) {
    account_table_t *table = &cluster->accounts;
    if (job->phase != PHASE_WAITING && job->phase != PHASE_ACTIVE) {
        return (charge_t){0};
    }
    job_t glance = job_glance(job);
    const job_t *record = &glance;
    AUTO_TEXTS char **partitions = text_split(text_or(record->partition, record->request.partition), ",");
    const char *first = partitions ? partitions[0] : NULL;
    charge_t charge = {.payer = account_table_payer(table, record, first), .submitted = job->task_count};
    if (!charge.payer) {
        AUTO_FREE char *user = job_owner_name(record);
        charge.payer = account_table_guest(table, user);
    }
    assert(charge.payer);
    qos_entry_t *own = account_table_qos(table, record->request.qos);
    AUTO_ARRAY qos_entry_t **qos = NULL;
    add_qos(&qos, own);
    EACH(name, partitions) {
        const partition_entry_t *partition = partition_find(cluster, *name);
        add_qos(&qos, partition ? account_table_qos(table, partition->story.current.qos) : NULL);
    }
    charge.circuit = association_circuit(charge.payer, qos);
    if (job->phase == PHASE_WAITING) {
        charge.accruing = record->accrue_time_ms ? job->task_count : 0;
        return charge;
    }
    const partition_entry_t *partition = partition_find(cluster, first);
    charge.held = job_allocated_tres(record);
    charge.running = record->state == JOB_RUNNING;
    charge.usage_factor = own ? (double)own->record->usage_factor / MILLIONTHS : 1;
    charge.billing = billing_of(cluster, partition ? &partition->story.current : NULL, charge.held);
    return charge;
}

static bool charges_equal(const charge_t *a, const charge_t *b) {
    bool equal = a->submitted == b->submitted && a->accruing == b->accruing && a->running == b->running &&
                 a->usage_factor == b->usage_factor && a->billing == b->billing && a->circuit == b->circuit &&
                 arrlen(a->held) == arrlen(b->held);
    for (ptrdiff_t index = 0; equal && index < arrlen(a->held); index++) {
        equal = record_equal(amount_type(), &a->held[index], &b->held[index]);
    }
    return equal;
}

static void change_rates(meter_t *meter, const charge_t *charge, int sign, int64_t late_ms) {
    double factor = sign * charge->usage_factor;
    meter->running += sign;
    meter_change_rate(meter, FLOW_WALL, factor, late_ms);
    meter_change_rate(meter, FLOW_BILLED, factor * charge->billing * MS_PER_S, late_ms);
    EACH(amount, charge->held) {
        meter_change_rate(meter, amount->name, factor * (double)amount->count, late_ms);
    }
}

// Adds the job's charge to the meter if `sign` is 1, and takes it off if that is -1.
static void enter(meter_t *meter, job_entry_t *job, int sign, int64_t late_ms) {
    const charge_t *charge = &job->charge;
    meter->submitted += sign * charge->submitted;
    meter->accruing += sign * charge->accruing;
    EACH(amount, charge->held) {
        amounts_add(&meter->held, amount->name, NULL, sign * amount->count);
    }
    if (charge->held && sign > 0) {
        hmput(meter->active, job, true);
    } else if (charge->held) {
        (void)hmdel(meter->active, job);
    }
    if (charge->running) {
        change_rates(meter, charge, sign, late_ms);
    }
}

void charge_save(cluster_t *cluster, const charge_t *charge) {
    if (charge->running) {
        cluster->accounts.usage_moved = true;
        accounts_save_usage(cluster, charge->payer);
        EACH(qos, charge->circuit->qos) {
            accounts_save_qos_usage(cluster, *qos);
        }
    }
}

static void enter_now(cluster_t *cluster, job_entry_t *job, int sign, int64_t late_ms) {
    EACH(meter, charge_meters(&job->charge)) {
        enter(job->charge.running ? accounts_advance(cluster, *meter) : *meter, job, sign, late_ms);
    }
    charge_save(cluster, &job->charge);
}

// The news of a job's end can come late: the controller may have been down.
void charge_follow(cluster_t *cluster, job_entry_t *job) {
    if (!cluster->accounts.root) { // the cluster is still being built
        return;
    }
    AUTO(charge_clear) charge_t charge = charge_of(cluster, job);
    if (!charges_equal(&charge, &job->charge)) {
        int64_t end_ms = job_glance(job).end_time_ms;
        enter_now(cluster, job, -1, end_ms ? MAX(0, cluster->now_ms - end_ms) : 0);
        charge_clear(&job->charge);
        job->charge = TAKE(charge);
        enter_now(cluster, job, 1, 0);
    }
}

void charges_follow_partitions(cluster_t *cluster) {
    EACH_JOB(job, &cluster->jobs) {
        charge_follow(cluster, job);
    }
    cluster->accounts.reckoned_ms = 0;
}

void charge_stamp(const cluster_t *cluster, job_t *job) {
    const partition_entry_t *partition = partition_find(cluster, job->partition);
    const association_entry_t *payer = account_table_payer(&cluster->accounts, job, job->partition);
    AUTO_AMOUNTS *tres = job_allocated_tres(job);
    job->billing = billing_count(cluster, partition ? &partition->story.current : NULL, tres);
    job->association_id = payer ? payer->record.id : 0;
}

void charge_restore(cluster_t *cluster, job_entry_t *job) {
    job->charge = charge_of(cluster, job);
    EACH(meter, charge_meters(&job->charge)) {
        if (job->charge.running) {
            bool was_never_read = !(*meter)->as_of_ms;
            meter_advance(*meter, cluster->accounts.fading,
                          was_never_read ? cluster->now_ms : job_record(job)->start_time_ms);
        }
        enter(*meter, job, 1, 0);
    }
}

static bool counts_agree(const meter_t *meter, const meter_t *fresh) {
    bool equal = meter->submitted == fresh->submitted && meter->accruing == fresh->accruing &&
                 meter->running == fresh->running && hmlen(meter->active) == hmlen(fresh->active);
    EACH(amount, meter->held) {
        equal &= amount->count == amounts_count(fresh->held, amount->name, NULL);
    }
    return equal;
}

static meter_t **all_meters(account_table_t *table) {
    meter_t **meters = NULL;
    AUTO_ARRAY association_entry_t **entries = association_branch(table->root);
    EACH(entry, entries) {
        arrput(meters, &(*entry)->meter);
    }
    EACH(qos, table->qos) {
        arrput(meters, &qos->meter);
        for (ptrdiff_t index = 0; index < shlen(qos->by_user); index++) {
            arrput(meters, qos->by_user[index].value);
        }
        for (ptrdiff_t index = 0; index < shlen(qos->by_account); index++) {
            arrput(meters, qos->by_account[index].value);
        }
    }
    return meters;
}

bool charges_add_up(cluster_t *cluster, char **error) {
    EACH_JOB(job, &cluster->jobs) {
        AUTO(charge_clear) charge_t charge = charge_of(cluster, job);
        if (!charges_equal(&charge, &job->charge)) {
            return fail(error, "job %" PRId64 " is not charged as its record says", job->id);
        }
    }
    AUTO_ARRAY meter_t **meters = all_meters(&cluster->accounts);
    EACH(meter, meters) {
        AUTO(meter_clear) meter_t fresh = {0};
        EACH_JOB(job, &cluster->jobs) {
            EACH(charged, charge_meters(&job->charge)) {
                if (*charged == *meter) {
                    enter(&fresh, job, 1, 0);
                }
            }
        }
        if (!counts_agree(*meter, &fresh)) {
            return fail(error, "a meter's counts do not follow from the jobs");
        }
    }
    return true;
}
