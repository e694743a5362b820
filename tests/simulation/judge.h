// What the cluster promises. Each function ends the run if it finds a promise broken.
#pragma once

#include <inttypes.h>

#include "controller/daemon/clerk.h"
#include "tests/simulation/clients.h"

// Job, attempt and step.
#define STEP_FORMAT "%" PRId64 "/%" PRId64 "/%" PRId64
#define STEP_NUMBERS(id) (id).job_id, (id).attempt, (id).number

void judge_create(simulation_t *simulation);
void judge_destroy(simulation_t *simulation);

void read_or_break(const simulation_t *simulation, const record_type_t *type, bytes_t packed, void *record);
recovery_t judge_read_store(const simulation_t *simulation, clerk_t *clerk);

// Returns the submission's tag, which is to be its --comment and its caller's.
int64_t judge_submission(simulation_t *simulation, int64_t task_count);
answered_t judge_answer;

// No step is launched twice on a node, and no script twice anywhere.
void judge_launch(simulation_t *simulation, const step_id_t *step, int host);
void judge_exit(simulation_t *simulation, const step_result_t *result, int host);

// Of the monitor that follows everything. Events come in order, no attempt ends twice, and none ends with an outcome
// that its script did not have.
void judge_event(simulation_t *simulation, const event_t *event);

// From those events: the greatest id, and the job that started last, or NULL.
int64_t judge_last_job_id(const simulation_t *simulation);
const job_t *judge_started_job(const simulation_t *simulation);

// A controller at rest would lose nothing in a crash.
void judge_state_is_stored(simulation_t *simulation, clerk_t *clerk);

// What is still to happen before the end, in words; NULL if nothing is.
char *judge_unfinished(simulation_t *simulation);

// Every accepted job has ended, no refused one exists, and no other exists twice. Each monitor has the stored events,
// and they rebuild the stored state.
void judge_outcome(simulation_t *simulation);
