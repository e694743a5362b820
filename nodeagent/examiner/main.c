// jitney-examiner: looks at this node's files and users for a referral, with the rights that it names.
#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/limits.h"
#include "common/protocol/referral.h"
#include "common/protocol/verbs.h"
#include "nodeagent/examinations.h"
#include "nodeagent/examiner/errands.h"
#include "nodeagent/holder/owner.h"

static const struct {
    const verb_t *verb;
    errand_t *run;
} errands[] = {
    {&verb_node_examine, errand_diagnose},
    {&verb_job_output, errand_read_output},
};

static bool take_rights(const referral_t *referral, problem_t *problem) {
    const struct passwd *user = getpwuid(referral->uid);
    AUTO_FREE char *name = user ? text_copy(user->pw_name) : NULL;
    AUTO_FREE char *error = NULL;
    return owner_become(&(launch_t){.uid = referral->uid, .gid = referral->gid, .user = name}, NULL, &error) ||
           refuse_with_detail(problem, PROBLEM_WRONG_USER, "nothing was checked: %s", error);
}

static bool run_errand(const referral_t *referral, bytes_t *answer, problem_t *problem) {
    for (size_t row = 0; row < COUNT_OF(errands); row++) {
        if (text_equal(errands[row].verb->name, referral->verb)) {
            return take_rights(referral, problem) && errands[row].run(referral->question, answer, problem);
        }
    }
    return refuse_with_detail(problem, PROBLEM_UNKNOWN_VERB, "the node's version does not know that request");
}

static bool serve(char **error) {
    AUTO(bytes_free) bytes_t asked = {0};
    AUTO_RECORD(referral) referral = {0};
    if (lseek(EXAMINER_FILE, 0, SEEK_SET) < 0) {
        return fail(error, "it serves `jitney doctor` and `jitney logs`, and only jitney-nodeagent starts it");
    }
    if (!file_read_descriptor(EXAMINER_FILE, "the referral", MAX_FRAME_BYTES, &asked, error) ||
        !record_unpack(referral_type(), asked, &referral, error)) {
        return false;
    }
    AUTO_RECORD(referral) outcome = {0};
    run_errand(&referral, &outcome.answer, &outcome.problem);
    AUTO(bytes_free) bytes_t packed = record_pack(referral_type(), &outcome);
    return (ftruncate(EXAMINER_FILE, 0) == 0 && lseek(EXAMINER_FILE, 0, SEEK_SET) == 0 &&
            file_write_descriptor(EXAMINER_FILE, packed.data, packed.size)) ||
           fail(error, "cannot write the answer: %s", strerror(errno));
}

int main(void) {
    AUTO_FREE char *error = NULL;
    if (!serve(&error)) {
        fprintf(stderr, EXAMINER_PROGRAM ": %s\n", error);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
