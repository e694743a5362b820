#include "cli/scontrol/job_actions.h"

#include <signal.h>
#include <string.h>

#include "cli/scontrol/job_list.h"
#include "cli/scontrol/words.h"

// What may stand before a requeue's jobs in Slurm.
static const keyword_t requeue_modes[] = {{"Incomplete", 10}, {"State=SpecialExit", 8}, {"State=SE", 8}};

static const keyword_t id_keys[] = {{"JobId", 3}};
static const keyword_t name_keys[] = {{"JobName", 4}, {"Name", 4}};

// A list, JobId=LIST or JobName=NAME.
static bool choose_jobs(const char *word, job_filter_t *filter) {
    const char *equals = strchr(word, '=');
    if (!equals) {
        return job_list_parse(word, &filter->ids);
    }
    AUTO_FREE char *key = text_copy_part(word, (size_t)(equals - word));
    if (FIND_KEYWORD(name_keys, key) && equals[1]) {
        arrput(filter->names, text_copy(equals + 1));
        return true;
    }
    return FIND_KEYWORD(id_keys, key) && job_list_parse(equals + 1, &filter->ids);
}

// `action` lacks only its filter.
static bool act_on_each(session_t *session, char **words, const verb_t *verb, job_action_t action) {
    bool good = true;
    EACH(word, words) {
        AUTO_RECORD(job_action) request = job_action_copy(&action);
        AUTO_RECORD(job_outcome) outcome = {0};
        good &= choose_jobs(*word, &request.filter) ? job_list_act(session, verb, &request, *word, &outcome)
                                                    : job_list_reject_malformed(session, *word);
    }
    return good;
}

bool scontrol_hold(session_t *session, char **words) {
    return act_on_each(session, words, &verb_job_hold, (job_action_t){0});
}

bool scontrol_user_hold(session_t *session, char **words) {
    return act_on_each(session, words, &verb_job_hold, (job_action_t){.as_user = true});
}

bool scontrol_release(session_t *session, char **words) {
    return act_on_each(session, words, &verb_job_release, (job_action_t){0});
}

static bool requeue(session_t *session, char **words, bool hold) {
    EACH(word, words) {
        if (FIND_KEYWORD(requeue_modes, *word)) {
            return reject_unsupported(*word);
        }
    }
    if (getenv("SLURM_JOB_ID")) {
        signal(SIGTERM, SIG_IGN); // a job that requeues itself is stopped before the answer has come, and counts on it
    }
    return act_on_each(session, words, &verb_job_requeue, (job_action_t){.hold = hold});
}

bool scontrol_requeue(session_t *session, char **words) {
    return requeue(session, words, false);
}

bool scontrol_requeue_hold(session_t *session, char **words) {
    return requeue(session, words, true);
}

bool scontrol_suspend(session_t *session, char **words) {
    return act_on_each(session, words, &verb_job_suspend, (job_action_t){0});
}

bool scontrol_resume(session_t *session, char **words) {
    return act_on_each(session, words, &verb_job_resume, (job_action_t){0});
}

bool scontrol_top(session_t *session, char **words) {
    return act_on_each(session, words, &verb_job_top, (job_action_t){0});
}

bool scontrol_notify(session_t *session, char **words) {
    AUTO_RECORD(job_action) request = {0};
    if (!job_list_parse(words[0], &request.filter.ids)) {
        return reject("Invalid job_id %s", words[0]);
    }
    arrdel(words, 0);
    request.message = texts_join(words, " ");
    AUTO_RECORD(job_outcome) outcome = {0};
    AUTO_RECORD(problem) problem = {0};
    if (client_job_notify(session->client, &request, &outcome, &problem) && arrlen(outcome.refusals) == 0) {
        return true;
    }
    return reject_problem(session, "job notify failure: ", outcome.refusals ? &outcome.refusals->problem : &problem);
}
