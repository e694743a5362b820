#include "cli/history/usage_cells.h"

#include <inttypes.h>

#include "common/limits.h"
#include "common/notation/size.h"
#include "common/protocol/job_facts.h"

static const struct {
    const char *name;
    size_t offset;
    int64_t scale;
} measures[] = {
    [OF_CPU] = {"cpu", offsetof(usage_t, cpu_ms), 1},
    [OF_READING] = {"fs/disk", offsetof(usage_t, read_bytes), 1},
    [OF_MEMORY] = {"mem", offsetof(usage_t, resident_kb), KIB},
    [OF_PAGES] = {"pages", offsetof(usage_t, major_faults), 1},
    [OF_ADDRESS_SPACE] = {"vmem", offsetof(usage_t, virtual_kb), KIB},
    [OF_WRITING] = {"fs/disk", offsetof(usage_t, written_bytes), 1},
};

const char *measure_name(measure_t measure) {
    return measures[measure].name;
}

int64_t measure_value(const usage_t *usage, measure_t measure, aspect_t aspect) {
    const task_spread_t *spread = (const task_spread_t *)((const char *)usage + measures[measure].offset);
    int64_t scale = measures[measure].scale;
    const int64_t values[] = {
        [AVERAGE] = spread->total / MAX(usage->tasks, 1) * scale,
        [TOTAL] = spread->total * scale,
        [MOST] = spread->most * scale,
        [MOST_NODE] = spread->most_rank,
        [MOST_TASK] = spread->most_rank,
        [LEAST] = spread->least * scale,
        [LEAST_NODE] = spread->least_rank,
        [LEAST_TASK] = spread->least_rank,
    };
    return values[aspect];
}

const char *step_node_of_task(const step_t *step, int64_t rank) {
    EACH(part, step->parts) {
        EACH(own, part->ranks) {
            if (*own == rank) {
                return part->share.node;
            }
        }
    }
    return NULL;
}

char *history_size(const outlook_t *outlook, int64_t count, char unit) {
    if (outlook->unit) {
        return size_format_as(count, unit, outlook->unit);
    }
    return outlook->keeps_units ? size_format_as(count, unit, unit) : size_format(count, unit);
}

static char *format_measure(const entry_t *entry, measure_t measure, aspect_t aspect, bool alone) {
    int64_t value = measure_value(&entry->step->usage, measure, aspect);
    if (aspect == MOST_NODE || aspect == LEAST_NODE) {
        return text_copy(text_or(step_node_of_task(entry->step, value), ""));
    }
    if (aspect == MOST_TASK || aspect == LEAST_TASK || measure == OF_PAGES) {
        return text_format("%" PRId64, value);
    }
    if (measure == OF_CPU) {
        return duration_format_full(value / MS_PER_S);
    }
    bool in_megabytes = alone && (measure == OF_READING || measure == OF_WRITING);
    return in_megabytes ? size_format_as(value, 0, 'M') : history_size(entry->outlook, value, 0);
}

static bool is_measured(const entry_t *entry) {
    return entry->step && entry->step->usage.tasks;
}

cell_t history_read_measure(const void *row, const column_t *column) {
    return cell_taking_text(
        is_measured(row) ? format_measure(row, column->role / ASPECT_COUNT, column->role % ASPECT_COUNT, true) : NULL);
}

cell_t history_read_measures(const void *row, const column_t *column) {
    measure_t first = column->role / ASPECT_COUNT;
    char *list = NULL;
    for (measure_t measure = first; is_measured(row) && (measure == first || measure < OF_WRITING); measure++) {
        AUTO_FREE char *text = format_measure(row, measure, column->role % ASPECT_COUNT, false);
        text_append(&list, "%s%s=%s", list ? "," : "", measure_name(measure), text);
    }
    return cell_taking_text(list);
}
