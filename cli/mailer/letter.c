#include "cli/mailer/letter.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

#include "common/protocol/job_facts.h"

#define OCCASION_WORDS(constant, name, words) [constant] = (words),
static const char *const occasion_words[] = {OCCASIONS(OCCASION_WORDS)};

static void add_text(mail_t *mail, const char *name, const char *value) {
    if (!text_is_empty(value)) {
        AUTO_FREE char *printable = text_printable(value);
        arrput(mail->variables, text_format("SLURM_%s=%s", name, printable));
    }
}

static void add_number(mail_t *mail, const char *name, int64_t value) {
    arrput(mail->variables, text_format("SLURM_%s=%" PRId64, name, value));
}

static void add_duration(mail_t *mail, const char *label, const char *name, int64_t duration_ms) {
    AUTO_FREE char *shown = duration_format_full(MAX(0, duration_ms) / MS_PER_S);
    text_append(&mail->subject, ", %s %s", label, shown);
    add_text(mail, name, shown);
}

static void add_array_variables(mail_t *mail, const job_t *job) {
    add_number(mail, "ARRAY_JOB_ID", job->array.job_id);
    add_number(mail, "ARRAY_TASK_ID", job_first_task(job));
    add_number(mail, "ARRAY_TASK_COUNT", job->array.count);
    add_number(mail, "ARRAY_TASK_MIN", job->array.min);
    add_number(mail, "ARRAY_TASK_MAX", job->array.max);
    add_number(mail, "ARRAY_TASK_STEP", job->array.step);
}

// `title` is all of the subject before the job's name.
static mail_t begin_letter(const job_t *job, int64_t id, const char *title, occasion_t occasion) {
    const job_request_t *request = &job->request;
    AUTO_FREE char *name = text_printable(text_or(request->name, ""));
    AUTO_FREE char *nodes = job_node_list(job, false);
    mail_t mail = {
        .job_id = id,
        .recipients = text_copy(text_or(request->mail_user, job->user)),
        .subject = text_format("Slurm %s Name=%s %s", title, name, occasion_words[occasion]),
    };
    add_number(&mail, "JOB_ID", id);
    add_number(&mail, "JOBID", id);
    add_number(&mail, "JOB_UID", job->uid);
    add_number(&mail, "JOB_GID", job->gid);
    add_number(&mail, "JOB_RESTART_COUNT", job->restarts);
    add_text(&mail, "JOB_MAIL_TYPE", occasion_words[occasion]);
    add_text(&mail, "JOB_NAME", request->name);
    add_text(&mail, "JOB_USER", job->user);
    add_text(&mail, "JOB_GROUP", job->group);
    add_text(&mail, "JOB_ACCOUNT", request->account);
    add_text(&mail, "JOB_COMMENT", request->comment);
    add_text(&mail, "JOB_PARTITION", text_or(job->partition, request->partition));
    add_text(&mail, "JOB_NODELIST", nodes);
    add_text(&mail, "JOB_STATE", job_state_name(job->state));
    add_text(&mail, "JOB_WORK_DIR", request->work_dir);
    if (job->array.job_id) {
        add_array_variables(&mail, job);
    }
    return mail;
}

static void add_ending(mail_t *mail, const job_t *job) {
    AUTO_FREE char *pair = text_format("%" PRId64 ":%" PRId64, job->exit_code, job->exit_signal);
    text_append(&mail->subject, ", %s, ExitCode %" PRId64, job_state_name(job->state), job->exit_code);
    add_number(mail, "JOB_EXIT_CODE", W_EXITCODE(job->exit_code, job->exit_signal));
    add_number(mail, "JOB_EXIT_CODE_MAX", job->exit_code);
    add_text(mail, "JOB_EXIT_CODE2", pair);
}

mail_t letter_about_job(const job_t *job, occasion_t occasion, int64_t run_time_ms) {
    AUTO_FREE char *name = job_name_for_commands(job);
    AUTO_FREE char *title = job->array.job_id ? text_format("Array Task Job_id=%s (%" PRId64 ")", name, job->id)
                                              : text_format("Job_id=%s", name);
    mail_t mail = begin_letter(job, job->id, title, occasion);
    if (occasion == MAIL_BEGIN) {
        add_duration(&mail, "Queued time", "JOB_QUEUED_TIME", job->start_time_ms - job->submit_time_ms);
    } else if (occasion != MAIL_INVALID_DEPEND) {
        add_duration(&mail, "Run time", "JOB_RUN_TIME", run_time_ms);
    }
    if (occasion == MAIL_END || occasion == MAIL_FAIL) {
        add_ending(&mail, job);
    }
    return mail;
}

mail_t letter_about_array(const job_t *job, occasion_t occasion, const array_outcome_t *outcome) {
    int64_t id = job->array.job_id;
    AUTO_FREE char *title = text_format("Array Summary Job_id=%" PRId64 "_* (%" PRId64 ")", id, id);
    mail_t mail = begin_letter(job, id, title, occasion);
    if (occasion == MAIL_END || occasion == MAIL_FAIL) {
        text_append(&mail.subject, ", %s, ExitCode [%" PRId64 "-%" PRId64 "]",
                    arrlen(outcome->states) == 1 ? outcome->states[0] : "Mixed", outcome->least_exit_code,
                    outcome->greatest_exit_code);
        add_number(&mail, "JOB_EXIT_CODE_MIN", outcome->least_exit_code);
        add_number(&mail, "JOB_EXIT_CODE_MAX", outcome->greatest_exit_code);
    }
    return mail;
}

static bool is_plain_address(const char *address) {
    for (const char *letter = address; *letter; letter++) {
        if (!isalnum((unsigned char)*letter) && *letter != '_' && (letter == address || !strchr(".+-=@", *letter))) {
            return false;
        }
    }
    return true;
}

char *letter_addresses(const mail_t *mail, const char *domain, char **error) {
    AUTO_TEXTS char **addresses = text_split(mail->recipients, ", ");
    EACH(address, addresses) {
        if (!is_plain_address(*address)) {
            *error = text_format("'%s' is not a plain address", *address);
            return NULL;
        }
        if (!text_is_empty(domain) && !strchr(*address, '@')) {
            text_append(address, "@%s", domain);
        }
    }
    if (!addresses) {
        *error = text_copy("there is no --mail-user, and the owner has no name");
    }
    return addresses ? texts_join(addresses, ",") : NULL;
}
