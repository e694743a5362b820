#include "cli/sacct/options.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "common/notation/timestamp.h"
#include "common/protocol/job_facts.h"

#define USUAL_FORMAT "jobid,jobname,partition,account,alloccpus,state,exitcode"
#define BRIEF_FORMAT "jobid,state,exitcode"
#define LONG_FORMAT                                                                                                  \
    "jobid,jobidraw,jobname,partition,maxvmsize,maxvmsizenode,maxvmsizetask,avevmsize,maxrss,maxrssnode,maxrsstask," \
    "averss,maxpages,maxpagesnode,maxpagestask,avepages,mincpu,mincpunode,mincputask,avecpu,ntasks,alloccpus,"       \
    "elapsed,state,exitcode,avecpufreq,reqcpufreqmin,reqcpufreqmax,reqcpufreqgov,reqmem,consumedenergy,maxdiskread," \
    "maxdiskreadnode,maxdiskreadtask,avediskread,maxdiskwrite,maxdiskwritenode,maxdiskwritetask,avediskwrite,"       \
    "reqtres,alloctres,tresusageinave,tresusageinmax,tresusageinmaxnode,tresusageinmaxtask,tresusageinmin,"          \
    "tresusageinminnode,tresusageinmintask,tresusageintot,tresusageoutmax,tresusageoutmaxnode,tresusageoutmaxtask,"  \
    "tresusageoutave,tresusageouttot"

static bool add_jobs(void *target, const option_t *option, const char *value, char **error) {
    return named_ids_add(&((sacct_options_t *)target)->ids, value, error);
}

static bool add_format(void *target, const option_t *option, const char *value, char **error) {
    const char *preset = option->letter == 'b' ? BRIEF_FORMAT : LONG_FORMAT;
    text_append(&((sacct_options_t *)target)->format, "%s,", value ? value : preset);
    return true;
}

static bool set_unit(void *target, const option_t *option, const char *value, char **error) {
    char unit = (char)toupper((unsigned char)*value);
    ((sacct_options_t *)target)->outlook.unit = unit;
    return (unit && strchr("KMGTP", unit)) ||
           fail(error, "Invalid unit type '%s'. Possible options are 'KMGTP'", value);
}

#define AT(member) .offset = offsetof(sacct_options_t, member)
#define FLAG(member) option_set_flag, AT(member)
#define NAMES(member) option_add_texts, FILTER_AT(member)
#define NO_EFFECT .status = OPTION_WITHOUT_EFFECT
#define REFUSED .status = OPTION_REFUSED

static const option_t rows[] = {
    {'j', "jobs", "IDS", "only these jobs, arrays, tasks or steps: 7,8_3,9.batch", .apply = add_jobs},
    {'u', "user", "USERS", "only jobs of these users, by name or number", .apply = filter_add_users},
    {'u', "uid", "USERS", NULL, .apply = filter_add_users},
    {'u', "users", "USERS", NULL, .apply = filter_add_users},
    {'a', "allusers", NULL, "everyone's jobs, as root gets unasked", FLAG(choice.all_users)},
    {'g', "group", "GROUPS", "only jobs of these groups, by name or number", .apply = filter_add_groups},
    {'g', "gid", "GROUPS", NULL, .apply = filter_add_groups},
    {0, "name", "NAMES", "only jobs of these names", NAMES(names)},
    {'r', "partition", "NAMES", "only jobs in these partitions", NAMES(partitions)},
    {'A', "accounts", "NAMES", "only jobs of these accounts", NAMES(accounts)},
    {'x', "associations", "IDS", "only jobs of these associations", filter_add_numbers, FILTER_AT(associations)},
    {'q', "qos", "NAMES", "only jobs with these qualities of service", NAMES(qos)},
    {'W', "wckeys", "NAMES", "only jobs with these workload keys", NAMES(wckeys)},
    {'C', "constraints", "NAMES", "only jobs whose --constraint has all of these", NAMES(features)},
    {'R', "reason", "REASONS", "only jobs that wait for one of these reasons", NAMES(reasons)},
    {'F', "flags", "FLAGS", "only jobs started so: SchedMain, SchedBackfill", NAMES(flags)},
    {'N', "nodelist", "HOSTS", "only jobs that had one of these nodes", option_set_text, FILTER_AT(nodes)},
    {'i', "nnodes", "RANGE", "only jobs that had so many nodes: 2 or 2-8", filter_set_range, FILTER_AT(node_count)},
    {'I', "ncpus", "RANGE", "only jobs that had so many CPUs", filter_set_range, FILTER_AT(cpu_count)},
    {'k', "timelimit-min", "TIME", "only jobs with this time limit; with -K, at least this", filter_set_minutes,
     FILTER_AT(time_limit_minutes.least)},
    {'K', "timelimit-max", "TIME", "only jobs with at most this time limit", filter_set_minutes,
     FILTER_AT(time_limit_minutes.most)},
    {'s', "state", "STATES", "only jobs in one of these states during the period", .apply = filter_add_states},
    {'S', "starttime", "TIME", "start of the period: midnight; with -j none; else with -s now",
     .apply = filter_set_start},
    {'E', "endtime", "TIME", "end of the period: now; with -s and -S, its start", .apply = filter_set_end},
    {'D', "duplicates", NULL, "every run of a requeued job, not just the last", FLAG(choice.filter.every_attempt)},
    {'M', "clusters", "NAMES", "this cluster's name, or all", option_set_text, AT(clusters)},

    {'o', "format", "FIELDS", "the columns: NAME[%[-]WIDTH],... or all; SACCT_FORMAT is the default",
     .apply = add_format},
    {'o', "fields", "FIELDS", NULL, .apply = add_format},
    {'b', "brief", NULL, "id, state and exit code", .apply = add_format},
    {'l', "long", NULL, "most of the columns", .apply = add_format},
    {'e', "helpformat", NULL, "list the fields", FLAG(lists_fields)},
    {'e', "help-fields", NULL, NULL, FLAG(lists_fields)},
    {'X', "allocations", NULL, "leave out the steps, and with them what was used", FLAG(allocations_only)},
    {'T', "truncate", NULL, "move starts and ends into the period", FLAG(truncates)},
    {0, "array", NULL, "a line for every task of an array", FLAG(unfolds_arrays)},
    {0, "delimiter", "TEXT", "in place of | with -p and -P", option_set_text, AT(choice.style.delimiter)},
    {0, "units", "UNIT", "show sizes in K, M, G, T or P", .apply = set_unit},
    {0, "noconvert", NULL, "show sizes as they are counted: 2048M, not 2G", FLAG(outlook.keeps_units)},
    {0, "json", NULL, "print JSON in place of the table", FLAG(as_json)},
    {'B', "batch-script", NULL, "print the scripts of the jobs of -j", FLAG(prints_scripts)},
    {0, "env-vars", NULL, "print the environments of the jobs of -j", FLAG(prints_environments)},
    {'v', "verbose", NULL, "say which period is searched", FLAG(verbose)},

    {'L', "allclusters", NULL, "there is one cluster", NO_EFFECT},
    {0, "local", NULL, "there are no federations", NO_EFFECT},
    {0, "federation", NULL, "there are no federations", NO_EFFECT},
    {0, "whole-hetjob", "[yes|no]", "there are no heterogeneous jobs", NO_EFFECT},
    {0, "use-local-uid", NULL, "users' names are the head's", NO_EFFECT},

    {'c', "completion", NULL, "there is no job completion log; the history has every job", REFUSED},
    {'f', "file", "FILE", "there is no job completion log; the history has every job", REFUSED},
    {0, "yaml", NULL, "use --json, which YAML readers take too", REFUSED},
};

const command_line_t sacct_command_line = {
    .program = "sacct",
    .summary = "Lists jobs past and present, with their steps. Lists take commas; a job must pass every filter.\n"
               "Without -j, a job is listed once it has been eligible to run.",
    .options = rows,
    .option_count = COUNT_OF(rows),
    .shared = &ruled_command_line,
};

static void choose_period(choice_t *choice, int64_t now_ms) {
    history_filter_t *filter = &choice->filter;
    if (filter->since_ms) {
        filter->until_ms = filter->states && !choice->has_end ? filter->since_ms + MS_PER_S - 1 : filter->until_ms;
    } else if (!filter->ids && !filter->at_present) {
        filter->at_present = filter->states;
        timestamp_parse_past("today", now_ms, &filter->since_ms);
    }
}

static void choose_users(choice_t *choice) {
    history_filter_t *filter = &choice->filter;
    if (choice->all_users) {
        arrfree(filter->uids);
    } else if (!filter->uids && !filter->ids && getuid() != 0) {
        arrput(filter->uids, getuid());
    }
}

static void fill_in(sacct_options_t *options, int64_t now_ms) {
    history_filter_t *filter = &options->choice.filter;
    filter->ids = named_ids_of_jobs(options->ids);
    count_range_t *limits = &filter->time_limit_minutes;
    limits->most = limits->most ? limits->most : limits->least;
    choose_period(&options->choice, now_ms);
    choose_users(&options->choice);
    if (options->truncates) {
        options->outlook.since_ms = filter->at_present ? now_ms : filter->since_ms;
        options->outlook.until_ms = filter->until_ms;
    }
    if (!options->format) {
        options->format = text_copy(text_or(getenv("SACCT_FORMAT"), USUAL_FORMAT));
    }
}

bool sacct_options_read(sacct_options_t *options, int argc, char **argv, int64_t now_ms, char **error) {
    int first_operand = options_parse(&sacct_command_line, argc, argv, options, error);
    if (first_operand < 0) {
        return false;
    }
    if (first_operand < argc) {
        return fail(error, "Unknown arguments: %s", argv[first_operand]);
    }
    if ((options->prints_scripts || options->prints_environments) && !options->ids) {
        return fail(error, "--batch-script and --env-vars need the jobs to be named with -j");
    }
    fill_in(options, now_ms);
    return filter_check_period(&options->choice.filter, now_ms, error);
}

void sacct_options_clear(sacct_options_t *options) {
    choice_clear(&options->choice);
    named_ids_free(&options->ids);
    free(options->clusters);
    free(options->format);
}
