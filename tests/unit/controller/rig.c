#include "tests/unit/controller/rig.h"

#include <inttypes.h>

#include "controller/state/invariants.h"
#include "tests/unit/controller/fake_world.h"

static const int64_t FIRST_MOMENT_MS = 1800000000000;

static bool is_stored(const rig_t *rig, const step_t *step) {
    EACH(stored, rig->stored.steps) {
        if (record_equal(step_type(), stored, step)) {
            return true;
        }
    }
    return false;
}

// check's assertions cost a system call each, even when they hold, so these fail by hand.
static void check_state(rig_t *rig) {
    cluster_t *cluster = rig->core->cluster;
    AUTO_FREE char *error = NULL;
    if (!rig->core->paused && !invariants_hold(cluster, &error)) {
        ck_abort_msg("broken invariant: %s", error);
    }
    EACH_JOB(job, &cluster->jobs) {
        const job_t *stored = fake_stored_job(rig, job->id);
        job_t record = job_glance(job);
        if (!stored || !record_equal(job_type(), stored, &record)) {
            ck_abort_msg("job %" PRId64 " has a change that was not stored", job->id);
        }
        EACH(step, job->steps) {
            if (!is_stored(rig, *step)) {
                ck_abort_msg("a step of job %" PRId64 " has a change that was not stored", job->id);
            }
        }
    }
}

static void notify(rig_t *rig, const char *node, const char *verb, const record_type_t *type, const void *record) {
    AUTO(bytes_free) bytes_t body = record_pack(type, record);
    AUTO_FREE char *error = NULL;
    sender_t sender = {.role = ROLE_NODE, .node = (char *)node};
    ck_assert_msg(core_notice(rig->core, rig->now_ms, &sender, verb, body, &error), "%s", error);
    check_state(rig);
}

static void register_node(rig_t *rig, const char *node) {
    AUTO_ARRAY step_id_t *running = NULL;
    EACH(step, rig->steps) {
        if (text_equal(step->node, node)) {
            arrput(running, step->id);
        }
    }
    registration_t registration = {.session = "s", .incarnation = "i", .agent.pretend = true, .running = running};
    notify(rig, node, VERB_NODE_REGISTER, registration_type(), &registration);
}

static int compare_job_ids(const void *a, const void *b) {
    return COMPARE(((const job_t *)a)->id, ((const job_t *)b)->id);
}

void rig_restart(rig_t *rig) {
    core_destroy(&rig->core);
    world_t world = fake_world(rig);
    AUTO_RECORD(conf) conf = {0};
    AUTO_FREE char *error = NULL;
    ck_assert_msg(world.read_conf(rig, &conf, &error), "%s", error);
    array_sort(rig->stored.jobs, compare_job_ids);
    AUTO_RECORD(snapshot) snapshot = snapshot_copy(&rig->stored);
    for (ptrdiff_t index = 0; index < shlen(rig->account_parts); index++) {
        ck_assert(record_unpack(account_story_type(), rig->account_parts[index].value, &snapshot.accounts, &error));
    }
    rig->core = core_new(world, &snapshot, &conf, rig->now_ms);
    EACH(node, rig->core->cluster->conf.nodes) {
        register_node(rig, node->name);
    }
}

rig_t *rig_new(const char *conf_text) {
    rig_t *rig = NEW(rig_t);
    *rig = (rig_t){.now_ms = FIRST_MOMENT_MS, .conf_text = text_copy(conf_text)};
    rig_become(rig, 0);
    rig_restart(rig);
    return rig;
}

void rig_destroy(rig_t **rig) {
    rig_t *ending = TAKE(*rig);
    core_destroy(&ending->core);
    problem_clear(&ending->problem);
    identity_clear(&ending->identity);
    snapshot_clear(&ending->stored);
    for (ptrdiff_t index = 0; index < shlen(ending->account_parts); index++) {
        bytes_free(&ending->account_parts[index].value);
    }
    shfree(ending->account_parts);
    EACH(job, ending->retired) {
        job_clear(job);
    }
    EACH(step, ending->steps) {
        free(step->node);
    }
    arrfree(ending->retired);
    arrfree(ending->topics);
    arrfree(ending->steps);
    step_clear(&ending->last_step);
    lease_check_clear(&ending->last_check);
    order_clear(&ending->last_order);
    arrfree(ending->launched);
    free(ending->conf_text);
    free(ending);
}

void rig_become(rig_t *rig, int64_t uid) {
    rig->sender = (sender_t){.role = uid ? ROLE_USER : ROLE_ADMIN, .uid = uid, .gid = uid};
}

bool rig_ask(rig_t *rig, const verb_t *verb, const void *request, void *reply) {
    AUTO(bytes_free) bytes_t body = record_pack(verb->request(), request);
    AUTO(answer_clear) answer_t answer = core_request(rig->core, rig->now_ms, &rig->sender, verb, body);
    while (answer.unfinished) {
        core_continue(rig->core, rig->now_ms, &rig->sender, &answer);
    }
    check_state(rig);
    record_assign(problem_type(), &rig->problem, &answer.problem);
    EACH(page, answer.pages) {
        AUTO_FREE char *error = NULL;
        ck_assert_msg(!reply || record_unpack(verb->reply(), *page, reply, &error), "%s", error);
    }
    return !problem_is_set(&answer.problem);
}

static void require_granted(const rig_t *rig) {
    const problem_t *problem = &rig->problem;
    ck_assert_msg(!problem_is_set(problem), "refused: %s: %s", problem->message,
                  text_or(problem->detail, text_or(problem->hint, "")));
}

void rig_do(rig_t *rig, const verb_t *verb, const void *request, void *reply) {
    rig_ask(rig, verb, request, reply);
    require_granted(rig);
}

int64_t rig_try_submit(rig_t *rig, submission_t submission) {
    submission.script = (bytes_t){.data = "#!/bin/sh", .size = submission.interactive ? 0 : sizeof "#!/bin/sh" - 1};
    submission.request.work_dir = "/";
    AUTO_RECORD(submit_reply) reply = {0};
    rig_ask(rig, &verb_job_submit, &submission, &reply);
    return reply.job_id;
}

int64_t rig_submit(rig_t *rig, submission_t submission) {
    int64_t job_id = rig_try_submit(rig, submission);
    require_granted(rig);
    return job_id;
}

static job_filter_t filter_for(int64_t job_id) {
    job_filter_t filter = {0};
    arrput(filter.ids, text_format("%" PRId64, job_id));
    return filter;
}

bool rig_act(rig_t *rig, const verb_t *verb, int64_t job_id) {
    void *request = memory_allocate(verb->request()->size);
    *(job_filter_t *)request = filter_for(job_id);
    AUTO_RECORD(job_outcome) outcome = {0};
    rig_ask(rig, verb, request, &outcome);
    record_clear(verb->request(), request);
    free(request);
    return outcome.done > 0;
}

void rig_report(rig_t *rig, const char *node, report_t report) {
    report.session = "s";
    notify(rig, node, VERB_NODE_REPORT, report_type(), &report);
}

void rig_end_step(rig_t *rig, ptrdiff_t index, int64_t exit_code) {
    fake_step_t step = rig->steps[index];
    arrdel(rig->steps, index);
    AUTO_ARRAY step_result_t *ended = NULL;
    arrput(ended, ((step_result_t){.step = step.id, .exit_code = exit_code, .stopped_by = step.told_to_stop}));
    rig_report(rig, step.node, (report_t){.ended = ended});
    free(step.node);
}

void rig_finish(rig_t *rig, int64_t job_id, int64_t exit_code) {
    int64_t attempt = rig_job(rig, job_id)->restarts;
    for (ptrdiff_t index = 0; index < arrlen(rig->steps);) {
        if (rig->steps[index].id.job_id == job_id && rig->steps[index].id.attempt == attempt) {
            rig_end_step(rig, index, exit_code);
        } else {
            index++;
        }
    }
}

void rig_obey(rig_t *rig) {
    for (ptrdiff_t index = 0; index < arrlen(rig->steps);) {
        if (rig->steps[index].told_to_stop != STOP_NONE) {
            rig_end_step(rig, TAKE(index), 0);
        } else {
            index++;
        }
    }
}

void rig_advance(rig_t *rig, int64_t time_ms) {
    int64_t until_ms = rig->now_ms + time_ms;
    do {
        int64_t alarm_ms = core_next_alarm_ms(rig->core);
        rig->now_ms = alarm_ms && alarm_ms < until_ms ? MAX(alarm_ms, rig->now_ms) : until_ms;
        core_wake(rig->core, rig->now_ms);
        check_state(rig);
    } while (rig->now_ms < until_ms);
}

const job_t *rig_job(rig_t *rig, int64_t job_id) {
    const job_t *job = fake_stored_job(rig, job_id);
    ck_assert_msg(job, "job %" PRId64 " is not in the queue", job_id);
    return job;
}

job_row_t rig_row(rig_t *rig, int64_t job_id) {
    AUTO_RECORD(job_query) query = {.filter = filter_for(job_id)};
    query.filter.any_state = true;
    AUTO_RECORD(job_listing) listing = {0};
    rig_do(rig, &verb_job_list, &query, &listing);
    EACH(row, listing.rows) {
        if (row->job.id == job_id) {
            return TAKE(*row);
        }
    }
    ck_abort_msg("job %" PRId64 " is not listed", job_id);
    return (job_row_t){0};
}

char *rig_status(rig_t *rig, int64_t job_id) {
    AUTO_RECORD(job_row) row = rig_row(rig, job_id);
    return text_format("%s %s", job_state_name(row.state), text_or(row.node_list, row.reason));
}
