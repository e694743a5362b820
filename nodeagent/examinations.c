#include "nodeagent/examinations.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/host/program.h"
#include "common/limits.h"
#include "common/protocol/examination.h"
#include "nodeagent/spawn.h"

struct examinations {
    service_t *service;
    uv_timer_t timeout;
    uv_process_t *examiner; // while it runs, the next two are set
    int file;
    return_slip_t slip;
};

static void end_examination(examinations_t *examinations) {
    uv_timer_stop(&examinations->timeout);
    spawn_release(&examinations->examiner);
    return_slip_clear(&examinations->slip);
    if (examinations->file >= 0) {
        close(examinations->file);
    }
    examinations->file = -1;
}

// Takes `failure`, which is NULL if the examiner got to the end.
static void answer(examinations_t *examinations, diagnosis_t *diagnosis, char *failure) {
    if (failure) {
        arrput(diagnosis->faults, failure);
    }
    referral_t referral = {.slip = examinations->slip, .diagnosis = *diagnosis};
    AUTO(bytes_free) bytes_t body = record_pack(referral_type(), &referral);
    service_send(examinations->service, &(envelope_t){.kind = MESSAGE_NOTICE, .verb = VERB_NODE_EXAMINE}, body);
    end_examination(examinations);
}

static void on_examiner_exit(uv_process_t *examiner, int64_t exit_code, int exit_signal) {
    examinations_t *examinations = examiner->data;
    AUTO_RECORD(diagnosis) diagnosis = {0};
    AUTO(bytes_free) bytes_t packed = {0};
    char *failure = NULL;
    if (exit_signal == SIGKILL) {
        failure = text_copy("the check hung: a folder's server or the name service does not answer");
    } else if (exit_code || exit_signal || lseek(examinations->file, 0, SEEK_SET) < 0) {
        failure = text_copy(EXAMINER_PROGRAM " failed; see the agent's log");
    } else if (file_read_descriptor(examinations->file, "the diagnosis", MAX_REQUEST_BYTES, &packed, &failure)) {
        record_unpack(diagnosis_type(), packed, &diagnosis, &failure);
    }
    answer(examinations, &diagnosis, failure);
}

static void kill_examiner(examinations_t *examinations) {
    if (examinations->examiner) {
        uv_process_kill(examinations->examiner, SIGKILL);
    }
}

static void on_timeout(uv_timer_t *timeout) {
    kill_examiner(timeout->data);
}

static bool start_examiner(examinations_t *examinations, bytes_t packed_referral, char **error) {
    examinations->file = memfd_create("referral", MFD_CLOEXEC);
    if (examinations->file < 0 ||
        !file_write_descriptor(examinations->file, packed_referral.data, packed_referral.size)) {
        return fail(error, "cannot start the check: %s", strerror(errno));
    }
    AUTO_FREE char *program = program_sibling(EXAMINER_PROGRAM);
    AUTO_ARRAY int *descriptors = NULL;
    arrput(descriptors, examinations->file);
    examinations->examiner = spawn(examinations->timeout.loop, program, NULL, descriptors, on_examiner_exit, error);
    if (examinations->examiner) {
        examinations->examiner->data = examinations;
        uv_timer_start(&examinations->timeout, on_timeout, EXAMINATION_LIMIT_MS, 0);
    }
    return examinations->examiner != NULL;
}

void examinations_take(examinations_t *examinations, bytes_t packed_referral) {
    if (examinations->examiner) {
        return;
    }
    AUTO_RECORD(referral) referral = {0};
    char *failure = NULL;
    bool understood = record_unpack(referral_type(), packed_referral, &referral, &failure);
    examinations->slip = TAKE(referral.slip);
    if (!understood || !start_examiner(examinations, packed_referral, &failure)) {
        answer(examinations, &referral.diagnosis, failure);
    }
}

examinations_t *examinations_new(uv_loop_t *loop, service_t *service) {
    examinations_t *examinations = NEW(examinations_t);
    *examinations = (examinations_t){.service = service, .file = -1};
    uv_timer_init(loop, &examinations->timeout);
    examinations->timeout.data = examinations;
    return examinations;
}

static void on_closed(uv_handle_t *timeout) {
    free(timeout->data);
}

void examinations_destroy(examinations_t **examinations) {
    examinations_t *closing = TAKE(*examinations);
    if (closing) {
        kill_examiner(closing);
        end_examination(closing);
        uv_close((uv_handle_t *)&closing->timeout, on_closed);
    }
}
