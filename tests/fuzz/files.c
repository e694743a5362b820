// The files that sites write.
#include "common/conf/conf.h"
#include "controller/simulator/trace.h"
#include "tests/fuzz/targets.h"

void fuzz_conf(bytes_t input) {
    AUTO_RECORD(conf) conf = {0};
    AUTO_FREE char *error = NULL;
    assert(conf_parse("slurm.conf", input.data, &conf, &error) || text_starts_with(error, "slurm.conf:"));
}

void fuzz_swf(bytes_t input) {
    AUTO(trace_clear) trace_t trace = {0};
    AUTO_FREE char *error = NULL;
    if (!trace_parse("trace", input.data, input.size, &trace, &error)) {
        assert(text_starts_with(error, "trace"));
        return;
    }
    EACH(job, trace.jobs) {
        assert(job->processors > 0 && job->run_s <= job->limit_minutes * 60);
        assert(job == trace.jobs || job[-1].submit_s <= job->submit_s);
    }
}
