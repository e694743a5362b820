// The real core with make-believe around it: nodes that run each job for as long as it is told, a clock that jumps from
// one happening to the next, and no store.
#pragma once

#include "controller/requests/core.h"
#include "controller/simulator/trace.h"
#include "controller/state/tree.h"

// What became of one job of the trace. Times are seconds from the trace's beginning.
typedef struct actor {
    const trace_job_t *job;
    int64_t end_s;
    bool completed;

    step_id_t step;
    char *node;
    stop_cause_t stopped_by;
    int64_t due_ms; // when its script ends; 0 unless it is running
    RB_ENTRY(actor) link;
} actor_t;

typedef struct {
    core_t *core;
    int64_t now_ms;
    actor_t *actors; // for each job that was taken, by id
    int64_t refused;
    char *first_refusal;
    int64_t ended;
    RB_HEAD(endings, actor) endings;
    identity_t identity;
} stage_t;

// Takes what `conf` holds.
void stage_open(stage_t *stage, conf_t *conf, ptrdiff_t job_count);
void stage_close(stage_t *stage);

// Plays on to the next moment at which something happens, and applies all its ends and arrivals before scheduling.
// `*next` is the first job of the trace that has not arrived. Returns false when nothing more can happen.
bool stage_step(stage_t *stage, const trace_t *trace, ptrdiff_t *next);
