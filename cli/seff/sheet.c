#include "cli/seff/sheet.h"

#include <inttypes.h>

#include "common/limits.h"
#include "common/protocol/job_facts.h"
#include "common/protocol/tres.h"

static char *format_memory(double kilobytes) {
    const char *unit = "MGTP";
    double amount = kilobytes / KIB;
    for (; amount >= KIB && unit[1]; unit++) {
        amount /= KIB;
    }
    return text_format("%.2f %cB", amount, *unit);
}

static double percent(int64_t part, int64_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_identity(const entry_t *entry, FILE *stream) {
    const job_t *job = &entry->row->job;
    fprintf(stream, "Job ID: %" PRId64 "\n", job->id);
    if (job->array.job_id) {
        AUTO_FREE char *id = entry_id(entry);
        fprintf(stream, "Array Job ID: %s\n", id);
    }
    fprintf(stream, "Cluster: %s\nUser/Group: %s/%s\nState: %s", entry->outlook->cluster, text_or(job->user, "nobody"),
            text_or(job->group, "nobody"), entry_state(entry));
    if (job->end_time_ms) {
        fprintf(stream, " (exit code %" PRId64 ")", entry_ending(entry).code);
    }
    int64_t cpus = entry_count(entry, TRES_CPU);
    int64_t nodes = MAX(entry_count(entry, TRES_NODE), 1);
    if (cpus == 1) {
        fputs("\nCores: 1\n", stream);
    } else {
        fprintf(stream, "\nNodes: %" PRId64 "\nCores per node: %.6g\n", nodes, (double)cpus / (double)nodes);
    }
}

// The ratio is of milliseconds, and so is right for a short job too.
static void print_cpu(const entry_t *entry, FILE *stream) {
    int64_t cpus = entry_count(entry, TRES_CPU);
    int64_t used_ms = entry_cpu_ms(entry);
    AUTO_FREE char *used = duration_format_full((used_ms + MS_PER_S / 2) / MS_PER_S);
    AUTO_FREE char *held = duration_format_full(entry_elapsed_s(entry) * cpus);
    AUTO_FREE char *elapsed = duration_format_full(entry_elapsed_s(entry));
    fprintf(stream, "CPU Utilized: %s\nCPU Efficiency: %.2f%% of %s core-walltime\nJob Wall-clock time: %s\n", used,
            percent(used_ms, entry_elapsed_ms(entry) * cpus), held, elapsed);
}

static void print_memory(const entry_t *entry, FILE *stream) {
    int64_t nodes = MAX(entry_count(entry, TRES_NODE), 1);
    int64_t held_kb = entry_count(entry, TRES_MEMORY) * KIB;
    int64_t used_kb = entry_peak_memory_kb(entry);
    AUTO_FREE char *used = format_memory((double)used_kb);
    AUTO_FREE char *held = format_memory((double)held_kb);
    fprintf(stream, "Memory Utilized: %s%s\nMemory Efficiency: %.2f%% of %s", used,
            nodes > 1 ? " (estimated maximum)" : "", percent(used_kb, held_kb), held);
    if (nodes > 1) {
        bool by_cpu = entry->row->job.memory_per_cpu_mb;
        AUTO_FREE char *each = format_memory((double)held_kb / (double)(by_cpu ? entry_count(entry, TRES_CPU) : nodes));
        fprintf(stream, " (%s/%s)", each, by_cpu ? "core" : "node");
    }
    putc('\n', stream);
}

void efficiency_print(const entry_t *job, FILE *stream) {
    print_identity(job, stream);
    if (!job->row->job.start_time_ms) {
        fprintf(stream, "Efficiency not available for jobs in the %s state.\n", entry_state(job));
        return;
    }
    print_cpu(job, stream);
    print_memory(job, stream);
    if (!job->row->job.end_time_ms) {
        fprintf(stream, "WARNING: Efficiency statistics may be misleading for %s jobs.\n", entry_state(job));
    }
}
