// jitney simulate
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/command/complain.h"
#include "common/command/options.h"
#include "common/host/file.h"
#include "common/limits.h"
#include "controller/simulator/chart.h"
#include "controller/simulator/summary.h"

#define PROGRAM "jitney simulate"

#define SIMULATION_FIELDS(F) \
    F(TEXTS, confs, "--conf") F(TEXTS, policies, "--policy") F(TEXT, svg, "--svg") F(BOOL, json, "--json")
RECORD_TYPE(simulation, SIMULATION_FIELDS);

static bool add_conf(void *target, const option_t *option, const char *value, char **error) {
    arrput(((simulation_t *)target)->confs, text_copy(value));
    return true;
}

#define AT(member) .offset = offsetof(simulation_t, member)
static const option_t option_rows[] = {
    {0, "policy", "NAMES", "fcfs, easy, conservative or shortest-first; several are compared", option_add_texts,
     AT(policies)},
    {0, "conf", "FILE", "use this slurm.conf's nodes, default partition and policy; several are compared",
     .apply = add_conf},
    {0, "svg", "FILE", "draw utilisation and queue length over time", option_set_text, AT(svg)},
    {0, "json", NULL, "print an object on a line for each policy", option_set_flag, AT(json)},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .operands = "TRACE.swf",
    .summary =
        "Replay a log of jobs in the Standard Workload Format through the real scheduler, under a virtual clock. "
        "Without --conf the cluster has as many one-core nodes as the log's header says.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
};

// One column of the table.
typedef struct {
    char *name;
    conf_t conf;
} trial_t;

static void trials_free(trial_t **trials) {
    EACH(trial, *trials) {
        free(trial->name);
        conf_clear(&trial->conf);
    }
    arrfree(*trials);
}

static void replays_free(figures_t **replays) {
    EACH(figures, *replays) {
        figures_clear(figures);
    }
    arrfree(*replays);
}

static bool read_conf(const char *path, const trace_t *trace, conf_t *conf, char **error) {
    if (path) {
        return conf_read(path, conf, error);
    }
    if (!trace->processors || trace->processors > MAX_NODES) {
        return fail(error, "the trace's header has no MaxProcs from 1 to %d: describe the cluster with --conf",
                    MAX_NODES);
    }
    AUTO_FREE char *text =
        text_format("NodeName=n[1-%" PRId64 "] CPUs=1\nPartitionName=main Nodes=ALL Default=YES\n", trace->processors);
    return conf_parse("the trace's cluster", text, conf, error);
}

// Each policy with each file.
static bool prepare_trials(const simulation_t *options, const trace_t *trace, trial_t **trials, char **error) {
    for (ptrdiff_t file = 0; file < MAX(arrlen(options->confs), 1); file++) {
        for (ptrdiff_t choice = 0; choice < MAX(arrlen(options->policies), 1); choice++) {
            const char *path = options->confs ? options->confs[file] : NULL;
            const char *policy = options->policies ? options->policies[choice] : NULL;
            bool needs_both = policy && arrlen(options->confs) > 1;
            arrput(*trials, (trial_t){.name = needs_both ? text_format("%s:%s", path, policy)
                                                         : text_copy(text_or(policy, text_or(path, "default")))});
            conf_t *conf = &arrlast(*trials).conf;
            if (!read_conf(path, trace, conf, error) ||
                (policy && !policy_apply(policy, &conf->settings.scheduling, error))) {
                return false;
            }
        }
    }
    return true;
}

static void show_progress(const char *name, double fraction) {
    fprintf(stderr, "\r%s: %.0f%%\033[K", name, fraction * 100);
}

static bool run_trial(const trace_t *trace, trial_t *trial, figures_t **replays, char **error) {
    bool on_terminal = isatty(STDERR_FILENO);
    figures_t figures = replay(trace, trial->name, &trial->conf, on_terminal ? show_progress : NULL);
    arrput(*replays, figures);
    fputs(on_terminal ? "\r\033[K" : "", stderr);
    if (figures.refused) {
        fprintf(stderr, "%s: jobs refused and left out: %" PRId64 " (the first: %s)\n", trial->name, figures.refused,
                figures.first_refusal);
    }
    if (figures.unfinished) {
        fprintf(stderr, "%s: jobs that never ran to their end and are left out: %" PRId64 "\n", trial->name,
                figures.unfinished);
    }
    return figures.jobs || fail(error, "no job of the trace ran under %s", trial->name);
}

static bool simulate(const simulation_t *options, const char *path, char **error) {
    AUTO(bytes_free) bytes_t text = {0};
    AUTO(trace_clear) trace_t trace = {0};
    AUTO(trials_free) trial_t *trials = NULL;
    AUTO(replays_free) figures_t *replays = NULL;
    if (!file_read(text_equal(path, "-") ? "/dev/stdin" : path, MAX_TRACE_BYTES, &text, error) ||
        !trace_parse(path, text_or(text.data, ""), text.size, &trace, error) ||
        !prepare_trials(options, &trace, &trials, error)) {
        return false;
    }
    if (trace.dropped && !options->json) {
        fprintf(stderr, "jobs with no run time or processors, left out: %" PRId64 "\n", trace.dropped);
    }
    EACH(trial, trials) {
        if (!run_trial(&trace, trial, &replays, error)) {
            return false;
        }
    }
    (options->json ? summary_print_json : summary_print_table)(replays, stdout);
    AUTO_FREE char *svg = options->svg ? chart_draw(replays) : NULL;
    return !svg || file_replace(options->svg, svg, strlen(svg), 0644, error);
}

int main(int argc, char **argv) {
    AUTO_RECORD(simulation) options = {0};
    AUTO_FREE char *error = NULL;
    int first = options_parse_or_exit(&command_line, argc, argv, &options);
    if (first != argc - 1) {
        complain(PROGRAM, "name one trace, or - for standard input");
        return EXIT_FAILURE;
    }
    if (!simulate(&options, argv[first], &error)) {
        complain(PROGRAM, "%s", error);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
