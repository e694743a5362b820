#include "tests/unit/controller/fake_world.h"

#include <inttypes.h>

#include "controller/state/orders.h"

job_t *fake_stored_job(rig_t *rig, int64_t job_id) {
    EACH(job, rig->stored.jobs) {
        if (job->id == job_id) {
            return job;
        }
    }
    return NULL;
}

static void save_job(void *context, topic_t topic, const job_t *job) {
    rig_t *rig = context;
    job_t *stored = fake_stored_job(rig, job->id);
    if (stored) {
        record_assign(job_type(), stored, job);
    } else {
        arrput(rig->stored.jobs, job_copy(job));
    }
    rig->stored.last_job_id = MAX(rig->stored.last_job_id, job->id);
    arrput(rig->topics, topic);
}

static void save_step(void *context, topic_t topic, const step_t *step) {
    rig_t *rig = context;
    for (ptrdiff_t index = arrlen(rig->stored.steps) - 1; index >= 0; index--) {
        if (step_ids_equal(step_id_of_tasks(&rig->stored.steps[index]), step_id_of_tasks(step))) {
            step_clear(&rig->stored.steps[index]);
            arrdel(rig->stored.steps, index);
        }
    }
    if (step->state == JOB_RUNNING) {
        arrput(rig->stored.steps, step_copy(step));
    }
    record_assign(step_type(), &rig->last_step, step);
    arrput(rig->topics, topic);
}

static void check_leases(void *context, const char *host, const lease_check_t *check) {
    record_assign(lease_check_type(), &((rig_t *)context)->last_check, check);
}

// Replaces, adds or removes the record of a stored list whose `name` member is that of `record`.
#define SAVE_NAMED(list, type, name, record, gone)                                  \
    do {                                                                            \
        ptrdiff_t at = 0;                                                           \
        while (at < arrlen(list) && !text_equal((list)[at].name, (record)->name)) { \
            at++;                                                                   \
        }                                                                           \
        if (at == arrlen(list)) {                                                   \
            arrput(list, (type##_t){0});                                            \
        }                                                                           \
        record_assign(type##_type(), &(list)[at], record);                          \
        if (gone) {                                                                 \
            type##_clear(&(list)[at]);                                              \
            arrdel(list, at);                                                       \
        }                                                                           \
    } while (0)

static void save_node(void *context, topic_t topic, const node_t *node) {
    rig_t *rig = context;
    SAVE_NAMED(rig->stored.nodes, node, spec.name, node, topic == TOPIC_NODE_DELETED);
    arrput(rig->topics, topic);
}

static void save_reservation(void *context, topic_t topic, const reservation_t *reservation) {
    rig_t *rig = context;
    SAVE_NAMED(rig->stored.reservations, reservation, name, reservation, topic == TOPIC_RESERVATION_DELETED);
    arrput(rig->topics, topic);
}

static void save_partition(void *context, topic_t topic, const partition_story_t *story) {
    rig_t *rig = context;
    SAVE_NAMED(rig->stored.partitions, partition_story, current.name, story, partition_story_is_over(story));
    arrput(rig->topics, topic);
}

static void save_accounts(void *context, const char *key, const account_story_t *part) {
    rig_t *rig = context;
    if (!rig->account_parts) {
        sh_new_strdup(rig->account_parts);
    }
    bytes_t old = shget(rig->account_parts, key);
    bytes_free(&old);
    (void)shdel(rig->account_parts, key);
    if (part) {
        bytes_t packed = record_pack(account_story_type(), part);
        shput(rig->account_parts, key, packed);
    }
}

static void save_attempt(void *context, const job_t *job) {
    ck_assert_int_ge(job->end_time_ms, job->start_time_ms);
}

static void retire_job(void *context, int64_t job_id) {
    rig_t *rig = context;
    job_t *job = fake_stored_job(rig, job_id);
    ck_assert(job && job_is_finished(job));
    arrput(rig->retired, *job);
    arrdel(rig->stored.jobs, job - rig->stored.jobs);
}

static void save_contents(void *context, int64_t family_id, bytes_t script, const job_context_t *job_context) {
}

static void drop_contents(void *context, int64_t family_id, kept_contents_t kept) {
    EACH(job, ((rig_t *)context)->stored.jobs) {
        ck_assert_int_ne(job_family_id(job), family_id);
    }
}

static void send_order(void *context, const char *node, const order_t *order, int64_t family_id) {
    rig_t *rig = context;
    record_assign(order_type(), &rig->last_order, order);
    EACH(step, rig->steps) {
        if (step_ids_equal(step->id, order->step) && text_equal(step->node, node)) {
            step->told_to_stop = order->kind == ORDER_STOP ? order->cause : step->told_to_stop;
            step->last_signal = order->kind == ORDER_SIGNAL ? order->signal : step->last_signal;
            return;
        }
    }
    if (order->kind == ORDER_LAUNCH) {
        arrput(rig->steps, ((fake_step_t){.node = text_copy(node), .id = order->step}));
        arrput(rig->launched, order->step);
    }
}

static job_t *recall_jobs(void *context, int64_t id) {
    rig_t *rig = context;
    job_t *const lists[] = {rig->retired, rig->stored.jobs};
    job_t *found = NULL;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        EACH(job, lists[list]) {
            if (job->id == id || job->array.job_id == id) {
                arrput(found, job_copy(job));
            }
        }
    }
    return found;
}

static int64_t last_sequence(void *context) {
    return arrlen(((rig_t *)context)->topics);
}

// It keeps none.
static bool read_events(void *context, const replay_request_t *request, replay_reply_t *reply, problem_t *problem) {
    reply->stream = text_copy("stream");
    return true;
}

static bool read_conf(void *context, conf_t *conf, char **error) {
    return conf_parse("slurm.conf", ((rig_t *)context)->conf_text, conf, error);
}

static const identity_t *identify(void *context, int64_t uid, int64_t gid) {
    identity_t *identity = &((rig_t *)context)->identity;
    identity_clear(identity);
    identity->user = uid ? text_format("u%" PRId64, uid) : text_copy("root");
    identity->group = text_copy(identity->user);
    arrput(identity->groups, text_copy(identity->user));
    return identity;
}

world_t fake_world(rig_t *rig) {
    return (world_t){
        .context = rig,
        .host = "head",
        .save_job = save_job,
        .save_step = save_step,
        .check_leases = check_leases,
        .save_node = save_node,
        .save_partition = save_partition,
        .save_reservation = save_reservation,
        .save_accounts = save_accounts,
        .save_attempt = save_attempt,
        .retire_job = retire_job,
        .save_contents = save_contents,
        .drop_contents = drop_contents,
        .send_order = send_order,
        .recall_jobs = recall_jobs,
        .read_events = read_events,
        .last_sequence = last_sequence,
        .read_conf = read_conf,
        .identify = identify,
    };
}
