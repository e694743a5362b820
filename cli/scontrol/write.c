#include "cli/scontrol/write.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/scontrol/job_list.h"
#include "cli/scontrol/words.h"

static bool fetch_script(session_t *session, const char *job, script_reply_t *reply, problem_t *problem) {
    AUTO_TEXTS char **ids = NULL;
    if (!job_list_parse(job, &ids) || arrlen(ids) != 1) {
        return refuse(problem, PROBLEM_INVALID_JOB);
    }
    return client_job_script(session->client, &(script_query_t){.job = ids[0]}, reply, problem);
}

static bool save_script(bytes_t script, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) {
        return reject("failed to open file `%s`: %s", path, strerror(errno));
    }
    bool written = fwrite(script.data, 1, script.size, file) == script.size;
    return (fclose(file) == 0 && written) || reject("failed to write file `%s`: %s", path, strerror(errno));
}

// `path` is NULL for Slurm's default.
static bool write_script(session_t *session, const char *job, const char *path) {
    AUTO_RECORD(script_reply) reply = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!fetch_script(session, job, &reply, &problem)) {
        return reject_problem(session, "job script retrieval failed: ", &problem);
    }
    if (text_equal(path, "-")) {
        fwrite(reply.script.data, 1, reply.script.size, stdout);
        return true;
    }
    AUTO_FREE char *number = text_copy_part(job, strspn(job, "0123456789"));
    AUTO_FREE char *target = path ? text_copy(path) : text_format("slurm-%s.sh", number);
    if (!save_script(reply.script, target)) {
        return false;
    }
    if (!session->quiet) {
        printf("batch script for job %s written to %s\n", number, target);
    }
    return true;
}

bool scontrol_write(session_t *session, char **words) {
    if (keyword_matches((keyword_t){"config", 6}, words[0])) {
        return reject_unsupported("write config");
    }
    if (!keyword_matches((keyword_t){"batch_script", 5}, words[0])) {
        return reject("invalid write argument:%s", words[0]);
    }
    if (arrlen(words) < 2) {
        return reject("too few arguments for keyword:write");
    }
    return write_script(session, words[1], arrlen(words) > 2 ? words[2] : NULL);
}
