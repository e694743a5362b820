#include "controller/simulator/replay.h"

#include <math.h>

#include "controller/simulator/stage.h"

enum { SLOWDOWN_BOUND_S = 10, JOBS_BETWEEN_REPORTS = 256 };

static const struct {
    const char *name;
    bool backfill;
    int64_t depth;
    bool shortest_first;
} policies[] = {
    {"fcfs", false, 0, false},
    {"easy", true, 1, false},
    {"conservative", true, INT32_MAX, false},
    {"shortest-first", true, 1, true},
};

bool policy_apply(const char *name, scheduling_t *scheduling, char **error) {
    AUTO_FREE char *known = NULL;
    for (size_t row = 0; row < COUNT_OF(policies); row++) {
        if (text_equal(policies[row].name, name)) {
            scheduling->backfill = policies[row].backfill;
            scheduling->depth = policies[row].depth;
            scheduling->shortest_first = policies[row].shortest_first;
            return true;
        }
        text_append(&known, "%s%s", row ? ", " : "", policies[row].name);
    }
    return fail(error, "there is no policy '%s'; the policies are %s", name, known);
}

// Spreads `amount`, which holds from one time to another, over the samples that it touches.
static void add_to_samples(double *samples, double length_s, double from_s, double until_s, double amount) {
    double from = from_s / length_s * SAMPLE_COUNT;
    double until = until_s / length_s * SAMPLE_COUNT;
    for (int index = (int)from; index < until && index < SAMPLE_COUNT; index++) {
        samples[index] += amount * (fmin(until, index + 1) - fmax(from, index));
    }
}

static void measure(const stage_t *stage, figures_t *figures) {
    double cpus = 0;
    EACH(node, stage->core->cluster->nodes.all) {
        cpus += (double)(*node)->record.spec.hardware.cpus;
    }
    int64_t first_s = arrlen(stage->actors) ? stage->actors[0].job->submit_s : 0;
    EACH(actor, stage->actors) {
        figures->jobs += actor->completed;
        figures->length_s = MAX(figures->length_s, actor->end_s - first_s);
    }
    figures->unfinished = arrlen(stage->actors) - figures->jobs;
    double jobs = (double)figures->jobs;
    double length_s = (double)figures->length_s;
    EACH(actor, stage->actors) {
        if (!actor->completed) {
            continue;
        }
        double run_s = (double)actor->job->run_s;
        double share = (double)actor->job->processors / cpus;
        double end_s = (double)(actor->end_s - first_s);
        int64_t wait_s = actor->end_s - actor->job->submit_s - actor->job->run_s;
        figures->mean_wait_s += (double)wait_s / jobs;
        figures->max_wait_s = MAX(figures->max_wait_s, wait_s);
        figures->mean_bounded_slowdown += fmax(1, ((double)wait_s + run_s) / fmax(run_s, SLOWDOWN_BOUND_S)) / jobs;
        figures->utilisation += share * run_s / length_s;
        add_to_samples(figures->busy, length_s, end_s - run_s, end_s, share);
        add_to_samples(figures->waiting, length_s, end_s - run_s - (double)wait_s, end_s - run_s, 1);
    }
}

figures_t replay(const trace_t *trace, const char *name, conf_t *conf, progress_t *progress) {
    AUTO(stage_close) stage_t stage = {0};
    stage_open(&stage, conf, arrlen(trace->jobs));
    int64_t reported = 0;
    for (ptrdiff_t next = 0; stage_step(&stage, trace, &next);) {
        if (progress && stage.ended >= reported + JOBS_BETWEEN_REPORTS) {
            reported = stage.ended;
            progress(name, (double)stage.ended / (double)arrlen(trace->jobs));
        }
    }
    figures_t figures = {.name = text_copy(name), .refused = stage.refused, .first_refusal = TAKE(stage.first_refusal)};
    measure(&stage, &figures);
    return figures;
}

void figures_clear(figures_t *figures) {
    free(figures->name);
    free(figures->first_refusal);
}
