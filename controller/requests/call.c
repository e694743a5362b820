#include "controller/requests/call.h"

#include "controller/requests/officers.h"
#include "controller/state/privacy.h"

bool call_is_by_admin(const call_t *call) {
    return call->sender->role == ROLE_ADMIN;
}

bool call_may_manage(const call_t *call, const job_t *job) {
    return call_is_by_admin(call) || (call->sender->role == ROLE_USER && call->sender->uid == job->uid);
}

bool call_may_enter(const call_t *call, const job_t *job) {
    const sender_t *sender = call->sender;
    return sender->uid == job->uid && (sender->role != ROLE_READER || job_find_share(job, text_or(sender->host, "")));
}

bool call_sees_job(const call_t *call, const job_t *job) {
    return may_see(call->cluster, call->sender, PRIVATE_JOBS, job->uid) || call_coordinates_job(call, job);
}

bool call_sees_use_of_job(const call_t *call, const job_t *job) {
    return may_see(call->cluster, call->sender, PRIVATE_USAGE, job->uid) || call_coordinates_job(call, job);
}

bool call_sees_partition(const call_t *call, const partition_t *partition) {
    return call_is_by_admin(call) ||
           (!partition->hidden && partition_allows(call->cluster, partition, call->sender->uid, call->sender->gid));
}

bool call_check_privacy(const call_t *call, private_kind_t kind) {
    return may_see(call->cluster, call->sender, kind, NO_UID) ||
           refuse_with_hint(call->problem, PROBLEM_DENIED, "PrivateData shows that to administrators only");
}

selection_t *selection_of_rows(const record_type_t *listing, char *const *fields) {
    AUTO_TEXTS char **paths = NULL;
    EACH(field, fields) {
        arrput(paths, text_format("rows.%s", *field));
    }
    return paths ? selection_new(listing, paths) : NULL;
}

void pages_free(bytes_t **pages) {
    EACH(page, *pages) {
        bytes_free(page);
    }
    arrfree(*pages);
}

void call_turn_page(call_t *call, const record_type_t *type, void *listing) {
    arrput(call->pages, record_pack(type, listing));
    record_clear(type, listing);
}

void long_answer_destroy(long_answer_t **answer) {
    AUTO_FREE long_answer_t *ending = TAKE(*answer);
    if (ending) {
        ending->clear(ending);
        pages_free(&ending->pages);
    }
}
