#include "cli/sbatch/submit.h"

#include <inttypes.h>

#include "cli/clusters.h"
#include "cli/follow/endings.h"
#include "cli/job/identity.h"
#include "cli/job/voice.h"
#include "common/command/complain.h"
#include "common/host/cluster_dir.h"

static bool report_refusal(const sbatch_options_t *options, problem_t *problem) {
    if (problem->code == PROBLEM_INVALID_GRES) { // Slurm's sbatch finds that out by itself
        complain_of_problem("sbatch", "sbatch: error: ", problem);
        return false;
    }
    if (!options->job.test_only) {
        complain_of_problem("sbatch", "sbatch: error: Batch job submission failed: ", problem);
        return false;
    }
    if (problem->code == PROBLEM_NEVER_FITS && !problem->hint) { // Slurm's test says nothing of the cause
        problem->hint = TAKE(problem->detail);
    }
    complain_of_problem("sbatch", "allocation failure: ", problem);
    return false;
}

static void print_id(const sbatch_options_t *options, int64_t job_id, const char *cluster) {
    printf("%s%" PRId64, options->parsable ? "" : "Submitted batch job ", job_id);
    if (cluster) {
        printf("%s%s", options->parsable ? ";" : " on cluster ", cluster);
    }
    putchar('\n');
    fflush(stdout);
}

static bool send_and_report(client_t *client, const sbatch_options_t *options, const submission_t *submission,
                            const char *cluster, int *status) {
    AUTO_RECORD(submit_reply) reply = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_job_submit(client, submission, &reply, &problem)) {
        return report_refusal(options, &problem);
    }
    *status = EXIT_SUCCESS;
    if (submission->test_only) {
        voice_forecast("sbatch", &reply);
        return true;
    }
    if (!options->job.quiet) {
        print_id(options, reply.job_id, cluster);
    }
    if (options->wait && !wait_for_job(client, &reply, submission->array, status, &problem)) {
        AUTO_FREE char *lead = text_format("sbatch: error: No longer waiting for job %" PRId64 ": ", reply.job_id);
        complain_of_problem("sbatch", lead, &problem);
        return false;
    }
    return true;
}

bool submit(const sbatch_options_t *options, const submission_t *submission, int *status) {
    AUTO_FREE char *dir = cluster_dir_find(); // the caller's, whoever it then becomes
    AUTO_FREE char *error = NULL;
    if (!identity_assume(&options->job, &error)) {
        complain("sbatch", "%s", error);
        return false;
    }
    AUTO(client_abandon) client_t *client = client_new(dir);
    AUTO_FREE char *cluster = NULL;
    if (!text_is_empty(options->job.clusters) &&
        !(cluster = clusters_resolve(client, "sbatch", options->job.clusters))) {
        return false;
    }
    return send_and_report(client, options, submission, cluster, status);
}
