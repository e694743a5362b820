#include "nodeagent/examinations.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/host/program.h"
#include "common/limits.h"
#include "nodeagent/spawn.h"

typedef struct {
    uv_timer_t timeout;
    examinations_t *owner;
    referral_t referral;
    uv_process_t *examiner;
    int file;
} sitting_t;

struct examinations {
    uv_loop_t *loop;
    service_t *service;
    sitting_t **sittings; // a growing array
};

void referral_answer(service_t *service, const referral_t *referral) {
    referral_t returned = *referral;
    returned.question = (bytes_t){0};
    AUTO(bytes_free) bytes_t body = record_pack(referral_type(), &returned);
    service_send(service, &(envelope_t){.kind = MESSAGE_NOTICE, .verb = referral->verb}, body);
}

static void on_closed(uv_handle_t *timeout) {
    free(timeout->data);
}

static void end_sitting(sitting_t *sitting) {
    sitting_t **sittings = sitting->owner->sittings;
    for (ptrdiff_t index = arrlen(sittings) - 1; index >= 0; index--) {
        if (sittings[index] == sitting) {
            arrdelswap(sittings, index);
        }
    }
    spawn_release(&sitting->examiner);
    referral_clear(&sitting->referral);
    if (sitting->file >= 0) {
        close(sitting->file);
    }
    uv_close((uv_handle_t *)&sitting->timeout, on_closed);
}

// Takes `failure`, which is NULL if the examiner got to the end.
static void answer(sitting_t *sitting, char *failure) {
    if (failure) {
        problem_set(&sitting->referral.problem, PROBLEM_OTHER, failure, NULL);
    }
    referral_answer(sitting->owner->service, &sitting->referral);
    end_sitting(sitting);
}

// The examiner ran with a user's rights, so it is not left to choose where the answer goes.
static void on_examiner_exit(uv_process_t *examiner, int64_t exit_code, int exit_signal) {
    sitting_t *sitting = examiner->data;
    AUTO_RECORD(referral) outcome = {0};
    AUTO(bytes_free) bytes_t packed = {0};
    char *failure = NULL;
    if (exit_signal == SIGKILL) {
        failure = text_copy("the check hung: a folder's server or the name service does not answer");
    } else if (exit_code || exit_signal || lseek(sitting->file, 0, SEEK_SET) < 0) {
        failure = text_copy(EXAMINER_PROGRAM " failed; see the agent's log");
    } else if (file_read_descriptor(sitting->file, "the answer", MAX_REQUEST_BYTES, &packed, &failure) &&
               record_unpack_bounded(referral_type(), packed, MAX_REQUEST_ITEMS, &outcome, &failure)) {
        sitting->referral.answer = TAKE(outcome.answer);
        sitting->referral.problem = TAKE(outcome.problem);
    }
    answer(sitting, failure);
}

static void on_timeout(uv_timer_t *timeout) {
    uv_process_kill(((sitting_t *)timeout->data)->examiner, SIGKILL);
}

static bool start_examiner(sitting_t *sitting, bytes_t packed_referral, char **error) {
    sitting->file = memfd_create("referral", MFD_CLOEXEC);
    if (sitting->file < 0 || !file_write_descriptor(sitting->file, packed_referral.data, packed_referral.size)) {
        return fail(error, "cannot start the check: %s", strerror(errno));
    }
    AUTO_FREE char *program = program_sibling(EXAMINER_PROGRAM);
    AUTO_ARRAY int *descriptors = NULL;
    arrput(descriptors, sitting->file);
    sitting->examiner = spawn(sitting->owner->loop, program, NULL, descriptors, on_examiner_exit, error);
    if (sitting->examiner) {
        sitting->examiner->data = sitting;
        uv_timer_start(&sitting->timeout, on_timeout, REFERRAL_LIMIT_MS, 0);
    }
    return sitting->examiner != NULL;
}

static bool has_room_for(const examinations_t *examinations, const referral_t *referral) {
    int same_user = 0;
    EACH(sitting, examinations->sittings) {
        if (record_equal(return_slip_type(), &(*sitting)->referral.slip, &referral->slip)) {
            return false;
        }
        same_user += (*sitting)->referral.uid == referral->uid;
    }
    return same_user < MAX_EXAMINERS_FOR_A_USER && arrlen(examinations->sittings) < MAX_EXAMINERS;
}

void examinations_take(examinations_t *examinations, bytes_t packed_referral) {
    AUTO_RECORD(referral) referral = {0};
    AUTO_FREE char *failure = NULL;
    if (!record_unpack(referral_type(), packed_referral, &referral, &failure) ||
        !has_room_for(examinations, &referral)) {
        return;
    }
    sitting_t *sitting = NEW(sitting_t);
    *sitting = (sitting_t){.owner = examinations, .referral = TAKE(referral), .file = -1};
    uv_timer_init(examinations->loop, &sitting->timeout);
    sitting->timeout.data = sitting;
    arrput(examinations->sittings, sitting);
    if (!start_examiner(sitting, packed_referral, &failure)) {
        answer(sitting, TAKE(failure));
    }
}

examinations_t *examinations_new(uv_loop_t *loop, service_t *service) {
    examinations_t *examinations = NEW(examinations_t);
    *examinations = (examinations_t){.loop = loop, .service = service};
    return examinations;
}

void examinations_destroy(examinations_t **examinations) {
    AUTO_FREE examinations_t *closing = TAKE(*examinations);
    if (!closing) {
        return;
    }
    while (arrlen(closing->sittings)) {
        uv_process_kill(closing->sittings[0]->examiner, SIGKILL);
        end_sitting(closing->sittings[0]);
    }
    arrfree(closing->sittings);
}
