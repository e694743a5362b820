// A script's #SBATCH, #PBS and #BSUB lines, as far as the request that they make.
#include <string.h>

#include "cli/job/request.h"
#include "cli/sbatch/header.h"
#include "cli/sbatch/script.h"
#include "tests/fuzz/targets.h"

static bool names_a_file(const job_options_t *job) {
    return job->node_file || strchr(text_or(job->request.required_nodes, ""), '/') ||
           strchr(text_or(job->request.excluded_nodes, ""), '/');
}

void fuzz_sbatch(bytes_t input) {
    AUTO_RECORD(sbatch_options) options = {.job.reading = SOURCE_TYPED};
    AUTO_FREE char *error = NULL;
    int64_t line = 0;
    if (script_check(input, &error) && header_apply(input.data, &options, &line, &error) &&
        !names_a_file(&options.job)) {
        assert((request_choose_memory(&options.job, &error) && request_complete(&options.job, &error)) || error);
    }
}
