#include "cli/history/entry.h"

#include "cli/show/job.h"
#include "common/protocol/job_facts.h"
#include "common/protocol/tres.h"

enum { OUT_OF_MEMORY_SIGNAL = 125 }; // no signal, but Slurm's mark of it

char *entry_id(const entry_t *entry) {
    return entry->step ? step_name_for_commands(entry->step) : show_job_id(entry->row->job.id, &entry->row->job.array);
}

static int64_t within_period(const outlook_t *outlook, int64_t time_ms) {
    return MAX(outlook->since_ms, outlook->until_ms ? MIN(time_ms, outlook->until_ms) : time_ms);
}

static int64_t true_start_ms(const entry_t *entry) {
    return entry->step ? entry->step->start_time_ms : entry->row->job.start_time_ms;
}

static int64_t true_end_ms(const entry_t *entry) {
    return entry->step ? entry->step->end_time_ms : entry->row->job.end_time_ms;
}

int64_t entry_start_ms(const entry_t *entry) {
    return true_start_ms(entry) ? within_period(entry->outlook, true_start_ms(entry)) : 0;
}

int64_t entry_end_ms(const entry_t *entry) {
    const outlook_t *outlook = entry->outlook;
    if (true_end_ms(entry)) {
        return within_period(outlook, true_end_ms(entry));
    }
    return true_start_ms(entry) && outlook->until_ms < outlook->now_ms ? outlook->until_ms : 0;
}

// Where its clock stands.
static int64_t last_moment_ms(const entry_t *entry) {
    int64_t stop_ms = entry->step ? 0 : entry->row->job.stop_time_ms;
    int64_t end_ms = true_end_ms(entry) ? true_end_ms(entry) : stop_ms;
    return within_period(entry->outlook, end_ms ? end_ms : entry->outlook->now_ms);
}

// Only the sum of a job's suspensions is known. They are taken to have come together, up to the last.
int64_t entry_suspended_ms(const entry_t *entry) {
    const job_t *job = &entry->row->job;
    int64_t from_ms = MAX(job->suspend_time_ms - job->suspended_ms, entry_start_ms(entry));
    int64_t to_ms = job->state == JOB_SUSPENDED ? INT64_MAX : job->suspend_time_ms;
    return MAX(0, MIN(to_ms, last_moment_ms(entry)) - from_ms);
}

int64_t entry_elapsed_ms(const entry_t *entry) {
    return true_start_ms(entry) ? MAX(0, last_moment_ms(entry) - entry_start_ms(entry) - entry_suspended_ms(entry)) : 0;
}

int64_t entry_elapsed_s(const entry_t *entry) {
    if (entry_suspended_ms(entry) || !true_start_ms(entry)) {
        return entry_elapsed_ms(entry) / MS_PER_S;
    }
    return MAX(0, last_moment_ms(entry) / MS_PER_S - entry_start_ms(entry) / MS_PER_S);
}

int64_t entry_wait_ms(const entry_t *entry) {
    const job_t *job = &entry->row->job;
    int64_t until_ms = job->start_time_ms ? job->start_time_ms : entry->outlook->now_ms;
    return job->eligible_time_ms ? MAX(0, until_ms - job->eligible_time_ms) : 0;
}

amount_t *entry_allocated(const entry_t *entry) {
    amount_t *tres = NULL;
    if (entry->step) {
        EACH(part, entry->step->parts) {
            tres_add_share(&tres, &part->share);
        }
    } else {
        EACH(amount, entry->row->allocated) {
            tres_add(&tres, amount->name, amount->count);
        }
    }
    return tres;
}

int64_t entry_count(const entry_t *entry, const char *tres_name) {
    const history_row_t *row = entry->row;
    if (!entry->step) {
        return amounts_count(row->allocated ? row->allocated : row->requested, tres_name, NULL);
    }
    AUTO_AMOUNTS *tres = entry_allocated(entry);
    return amounts_count(tres, tres_name, NULL);
}

usage_t entry_usage(const entry_t *entry) {
    if (entry->step) {
        return entry->step->usage;
    }
    usage_t usage = {0};
    EACH(step, entry->row->steps) {
        usage_add(&usage, &step->usage);
    }
    return usage;
}

int64_t entry_cpu_ms(const entry_t *entry) {
    usage_t usage = entry_usage(entry);
    return usage.user_cpu_ms + usage.system_cpu_ms;
}

typedef struct {
    int64_t time_ms;
    int64_t kilobytes; // negative at a step's end
} memory_change_t;

static int compare_changes(const void *a, const void *b) {
    const memory_change_t *first = a;
    const memory_change_t *second = b;
    return first->time_ms != second->time_ms ? COMPARE(first->time_ms, second->time_ms)
                                             : COMPARE(first->kilobytes, second->kilobytes);
}

int64_t entry_peak_memory_kb(const entry_t *entry) {
    AUTO_ARRAY memory_change_t *changes = NULL;
    EACH(step, entry->row->steps) {
        int64_t kilobytes = 0;
        EACH(part, step->parts) {
            kilobytes += part->usage.peak_memory_kb;
        }
        int64_t end_ms = step->end_time_ms ? MAX(step->end_time_ms, step->start_time_ms + 1) : INT64_MAX;
        arrput(changes, ((memory_change_t){step->start_time_ms, kilobytes}));
        arrput(changes, ((memory_change_t){end_ms, -kilobytes}));
    }
    array_sort(changes, compare_changes);
    int64_t held_kb = 0;
    int64_t peak_kb = 0;
    EACH(change, changes) {
        held_kb += change->kilobytes;
        peak_kb = MAX(peak_kb, held_kb);
    }
    return peak_kb;
}

// Within a period that ended before it did, it was still running.
const char *entry_state(const entry_t *entry) {
    int64_t until_ms = entry->outlook->until_ms;
    if (until_ms && true_end_ms(entry) > until_ms) {
        return job_state_name(true_start_ms(entry) > until_ms ? JOB_PENDING : JOB_RUNNING);
    }
    if (!entry->step) {
        return entry->row->state;
    }
    bool paused = entry->step->state == JOB_RUNNING && entry->row->job.state == JOB_SUSPENDED;
    return job_state_name(paused ? JOB_SUSPENDED : entry->step->state);
}

// What became of the script of a job that was told to stop shows in the script's line alone.
ending_t entry_ending(const entry_t *entry) {
    const job_t *job = &entry->row->job;
    const step_t *step = entry->step;
    if ((step ? step->state : job->state) == JOB_OUT_OF_MEMORY) {
        return (ending_t){.signal = OUT_OF_MEMORY_SIGNAL};
    }
    if (step) {
        return (ending_t){step->exit_code, step->exit_signal};
    }
    return job->stopped_by && job->state != JOB_FAILED ? (ending_t){0} : (ending_t){job->exit_code, job->exit_signal};
}

ending_t entry_derived_ending(const entry_t *entry) {
    return (ending_t){entry->row->job.derived_exit_code, entry->row->job.derived_exit_signal};
}

const char *entry_layout(const entry_t *entry) {
    static const char *const names[] = {
        [DISTRIBUTE_BLOCK] = "Block",
        [DISTRIBUTE_CYCLIC] = "Cyclic",
        [DISTRIBUTE_PLANE] = "Plane",
        [DISTRIBUTE_ARBITRARY] = "Arbitrary",
    };
    return entry->step->number < 0 ? "Unknown" : names[entry->step->wishes.distribution];
}
