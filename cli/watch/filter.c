#include "cli/watch/filter.h"

#include <inttypes.h>

#include "cli/job/identity.h"
#include "common/protocol/partition.h"
#include "common/protocol/step.h"

void event_filter_clear(event_filter_t *filter) {
    job_names_free(&filter->jobs);
    arrfree(filter->uids);
    texts_free(&filter->partitions);
}

bool event_filter_add_users(event_filter_t *filter, const char *list, char **error) {
    AUTO_TEXTS char **users = text_split(list, ",");
    EACH(user, users) {
        int64_t uid = 0;
        if (!text_to_integer(*user, 0, UINT32_MAX, &uid)) {
            const struct passwd *account = identity_find_user(*user);
            if (!account) {
                return fail(error, "there is no user %s on this host; give a name or a uid", *user);
            }
            uid = account->pw_uid;
        }
        arrput(filter->uids, uid);
    }
    return users || fail(error, "--user needs a name or a uid");
}

static bool passes_job(const event_filter_t *filter, int64_t id, const array_part_t *array) {
    EACH(name, filter->jobs) {
        if (job_name_matches(name, id, array)) {
            return true;
        }
    }
    return !filter->jobs;
}

static bool passes_owner(const event_filter_t *filter, int64_t owner_uid) {
    EACH(uid, filter->uids) {
        if (*uid == owner_uid) {
            return true;
        }
    }
    return !filter->uids;
}

static bool passes_partitions(const event_filter_t *filter, const char *list) {
    AUTO_TEXTS char **names = filter->partitions ? text_split(list, ",") : NULL;
    EACH(name, names) {
        if (texts_contain(filter->partitions, *name)) {
            return true;
        }
    }
    return !filter->partitions;
}

// A job that names several partitions is followed in all of them, so that its submission is never left without an end.
bool event_filter_passes(const event_filter_t *filter, const event_body_t *body) {
    const record_type_t *type = body->subject ? body->subject->type() : NULL;
    if (type == job_type()) {
        const job_t *job = body->record;
        return passes_job(filter, job->id, &job->array) && passes_owner(filter, job->uid) &&
               passes_partitions(filter, job->request.partition);
    }
    if (type == step_type()) {
        const step_t *step = body->record;
        AUTO_RECORD(array_part)
        array = {.job_id = step->array_job_id, .tasks = text_format("%" PRId64, step->array_task)};
        return passes_job(filter, step->job_id, &array) && passes_owner(filter, step->uid) &&
               passes_partitions(filter, step->partition);
    }
    if (type == partition_type()) {
        return !filter->jobs && !filter->uids && passes_partitions(filter, ((const partition_t *)body->record)->name);
    }
    return !type || (!filter->jobs && !filter->uids && !filter->partitions);
}
