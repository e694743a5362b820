#include "cli/sbatch/header.h"

#include "tests/unit/test.h"

static sbatch_options_t read_header(const char *script) {
    sbatch_options_t options = {.job.reading = SOURCE_TYPED};
    AUTO_FREE char *error = NULL;
    int64_t line = 0;
    ck_assert_msg(header_apply(script, &options, &line, &error), "line %d: %s", (int)line, text_or(error, "getopt"));
    return options;
}

static const struct {
    const char *lines;
    const char *name;
} names[] = {
    {"#SBATCH -J plain", "plain"},
    {"#SBATCH-Jtight", "tight"},
    {"#SBATCH\t--job-n=short # why", "short"},
    {"#SBATCH -J cut#here", "cut"},
    {"#SBATCH -J two\\ words", "two words"},
    {"#SBATCH -J no\\#comment", "no#comment"},
    {"#SBATCH -J a\"b #c\"d", "ab #cd"},
    {"#SBATCH --job-name='it'\"'\"'s'", "it's"},
    {"#SBATCH -J \"say \\\"hi\\\"\"", "say \"hi\""},
    {"#SBATCH -J back\\\\slash", "back\\slash"},
    {"#SBATCH --comment '' -J after-empty", "after-empty"},
    {"#SBATCH -t 5 \\\n#SBATCH -J continued", "continued"},
    {"#SBATCH -J first\n\n  # note\n#SBATCH -J last", "last"},
    {"#SBATCH -J seen\ntrue\n#SBATCH -J unseen", "seen"},
    {"#SBATCH -V --help -h -J no-help", "no-help"},
    {"#SLURM settings follow\n#SLURM -J old", "old"},
    {" #SBATCH -J indented\n##SBATCH -J dead\n#sbatch -J lower", NULL},
    {"#SBATCH -J slurm\ntrue\n#PBS -N pbs", "pbs"},
    {"#PBS -N pbs\n#SBATCH --ignore-pbs", NULL},
};

TEST_EACH(name_is_read_as_typed, COUNT_OF(names)) {
    AUTO_RECORD(sbatch_options) options = read_header(names[_i].lines);
    ck_assert_pstr_eq(options.job.request.name, names[_i].name);
}

static const struct {
    const char *lines;
    int line;
    const char *cause;
} mistakes[] = {
    {"#!/bin/sh\n#SBATCH -J 'open\n", 2, "Unmatched `'`"},
    {"#!/bin/sh\n#SBATCH -H\n\n#SBATCH -J two words\n#SBATCH -t 5", 4,
     "Invalid directive found in batch script: words"},
    {"#!/bin/sh\n#SBATCH -n 2\n#SBATCH -t soon\n#SBATCH -H", 3, "Invalid --time specification"},
    {"#!/bin/sh\n#SBATCH -n 2\n#SBATCH hetjob\n", 3, "heterogeneous jobs are not supported"},
    {"#!/bin/sh\n#SBATCH\u00A0-n\u00A02", 2, "no-break space"},
    {"#!/bin/sh\n#SBATCH \u2013nodes=2", 2, "long dash"},
    {"#!/bin/sh\n#SBATCH -J \u201Cmy job\u201D", 2, "curly quote"},
    {"#!/bin/sh\n#SBATCH --reboot", 2, "--reboot is not supported by Jitney"},
};

TEST_EACH(mistake_is_found_in_its_line, COUNT_OF(mistakes)) {
    AUTO_RECORD(sbatch_options) options = {0};
    AUTO_FREE char *error = NULL;
    int64_t line = 0;
    ck_assert(!header_apply(mistakes[_i].lines, &options, &line, &error));
    ck_assert_int_eq(line, mistakes[_i].line);
    assert_contains(error, mistakes[_i].cause);
}

TEST(pbs_lines_become_sbatch_options) {
    AUTO_RECORD(sbatch_options)
    options = read_header("#PBS -l walltime=1:30:00,mem=2gb,pvmem=1gb -j oe -V\n#PBS -l select=2:ncpus=8:mpiprocs=2\n"
                          "#PBS -m abe -t 1-4 -v A=1 -W depend=afterok:7 -h");
    const job_request_t *request = &options.job.request;
    ck_assert_int_eq(request->time_limit_minutes, 90);
    ck_assert_int_eq(options.job.memory.mb, 2048);
    ck_assert_int_eq(request->min_nodes, 2);
    ck_assert_int_eq(request->tasks_per_node, 2);
    ck_assert_int_eq(request->cpus_per_task, 4);
    ck_assert_str_eq(request->mail_types, "BEGIN,END,FAIL");
    ck_assert_str_eq(request->dependency, "afterok:7");
    ck_assert_str_eq(options.array, "1-4");
    ck_assert_str_eq(options.job.export, "ALL,A=1");
    ck_assert(options.job.hold);
    ck_assert_int_eq(arrlen(options.job.warnings), 1);
    assert_contains(options.job.warnings[0], "pvmem=1gb");
}

TEST(bsub_lines_become_sbatch_options) {
    AUTO_RECORD(sbatch_options) options = read_header("#BSUB -W 1:30 -n 2,6 -cwd /data -m 'n1 n2' -x");
    const job_request_t *request = &options.job.request;
    ck_assert_int_eq(request->time_limit_minutes, 90);
    ck_assert_int_eq(request->tasks, 6);
    ck_assert_str_eq(request->work_dir, "/data");
    ck_assert_str_eq(request->required_nodes, "n1,n2");
    ck_assert(request->exclusive);
}
