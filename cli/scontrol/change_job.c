// scontrol update JobId=, or JobName= to choose the jobs by name.
#include <pwd.h>

#include "cli/scontrol/change.h"
#include "cli/scontrol/job_keys.h"
#include "cli/scontrol/job_list.h"

static const keyword_t id_key = {"JobId", 3};
static const keyword_t name_key = {"JobName", 4};
static const keyword_t user_key = {"UserID", 3};

static const assignment_t *find_assignment(const assignment_t *assignments, keyword_t key) {
    EACH(assignment, assignments) {
        if (keyword_matches(key, assignment->key)) {
            return assignment;
        }
    }
    return NULL;
}

static bool choose_user(const assignment_t *assignment, job_filter_t *filter) {
    const char *name = text_or(assignment->value, "");
    const struct passwd *user = getpwnam(name);
    int64_t uid = user ? user->pw_uid : 0;
    if (!user && !text_to_integer(name, 0, UINT32_MAX, &uid)) {
        reject("Invalid UserID: %s", name);
        return reject("Request aborted");
    }
    arrput(filter->uids, uid);
    return true;
}

static bool choose_jobs(const session_t *session, const assignment_t *chooser, job_filter_t *filter) {
    if (text_is_empty(chooser->value) || chooser->sign) {
        return reject_input(chooser);
    }
    if (keyword_matches(id_key, chooser->key)) {
        return job_list_parse(chooser->value, &filter->ids) || job_list_reject_malformed(session, chooser->value);
    }
    arrput(filter->names, text_copy(chooser->value));
    return true;
}

static bool read_changes(const assignment_t *assignments, const assignment_t *chooser, job_update_t *update) {
    EACH(assignment, assignments) {
        bool is_user = keyword_matches(user_key, assignment->key);
        if (assignment != chooser &&
            !(is_user ? choose_user(assignment, &update->filter) : job_keys_apply(update, assignment))) {
            return false;
        }
    }
    return arrlen(update->fields) || update->time_limit_change_minutes || update->end_time_ms ||
           reject("No changes specified");
}

bool update_job(session_t *session, const assignment_t *assignments) {
    const assignment_t *id = find_assignment(assignments, id_key);
    const assignment_t *chooser = id ? id : find_assignment(assignments, name_key);
    AUTO_RECORD(job_update) update = {0};
    AUTO_RECORD(job_outcome) outcome = {0};
    if (!choose_jobs(session, chooser, &update.filter) || !read_changes(assignments, chooser, &update) ||
        !job_list_act(session, &verb_job_update, &update, chooser->value, &outcome)) {
        return false;
    }
    return outcome.done || reject(ERROR_LEAD "No jobs with %s%s '%s'", update.filter.uids ? "that user ID and " : "",
                                  id ? "id" : "name", chooser->value);
}
