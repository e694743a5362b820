// The controller's core with a fake clock, store and agents. After every input the invariants are checked, and the
// store is compared with the state.
#pragma once

#include "controller/requests/core.h"
#include "tests/unit/test.h"

// A step that a fake agent was told to launch, and has not ended.
typedef struct {
    char *node;
    step_id_t id;
    stop_cause_t told_to_stop;
    int64_t last_signal;
} fake_step_t;

typedef struct {
    core_t *core;
    int64_t now_ms;
    sender_t sender;   // of requests: root, until a test changes it
    problem_t problem; // of the last request
    char *conf_text;   // what slurm.conf holds

    snapshot_t stored;
    struct {
        char *key;
        bytes_t value;
    } * account_parts;
    job_t *retired;
    identity_t identity; // the last one asked for
    topic_t *topics;     // of every event so far
    fake_step_t *steps;
    step_id_t *launched; // every launch so far
    step_t last_step;    // that was saved
    lease_check_t last_check;
    order_t last_order;
} rig_t;

#define AUTO_RIG AUTO(rig_destroy) rig_t

// Every node of `conf_text` is registered.
rig_t *rig_new(const char *conf_text);
void rig_destroy(rig_t **rig);

// Builds a new core from what was stored, with which the agents register again.
void rig_restart(rig_t *rig);

// Returns whether it was granted. `reply` may be NULL.
bool rig_ask(rig_t *rig, const verb_t *verb, const void *request, void *reply);
// The same, failing the test on a refusal.
void rig_do(rig_t *rig, const verb_t *verb, const void *request, void *reply);

// Further requests come from this user, whose name and group are "uN". 0 is root.
void rig_become(rig_t *rig, int64_t uid);

// The job's id, or 0 if it is refused. The script and the work folder are filled in.
int64_t rig_try_submit(rig_t *rig, submission_t submission);
int64_t rig_submit(rig_t *rig, submission_t submission);
// SUBMIT(rig, .min_nodes = 2, .time_limit_minutes = 60)
#define SUBMIT(rig, ...) rig_submit(rig, (submission_t){.request = {__VA_ARGS__}})

// For a verb whose request starts with a filter, such as job.cancel or job.hold. Returns whether the job was acted on.
bool rig_act(rig_t *rig, const verb_t *verb, int64_t job_id);

// The session is filled in.
void rig_report(rig_t *rig, const char *node, report_t report);

// Agents report that steps have ended: one, by its place in `steps`; all of a job's; all that were told to stop.
void rig_end_step(rig_t *rig, ptrdiff_t index, int64_t exit_code);
void rig_finish(rig_t *rig, int64_t job_id, int64_t exit_code);
void rig_obey(rig_t *rig);

// Moves the clock on, waking the core at each of its alarms. No node falls silent.
void rig_advance(rig_t *rig, int64_t time_ms);

// The job as it is stored, and as a listing shows it. The first is good until the next input.
const job_t *rig_job(rig_t *rig, int64_t job_id);
job_row_t rig_row(rig_t *rig, int64_t job_id);

// "PENDING Resources", "RUNNING n[1-2]", "COMPLETED n1"
char *rig_status(rig_t *rig, int64_t job_id);
#define assert_status(rig, job_id, expected) assert_owned_text(rig_status(rig, job_id), expected)
