#include "cli/squeue/query.h"

#include <ctype.h>
#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "cli/job/words.h"
#include "common/command/complain.h"
#include "common/notation/hostlist.h"
#include "common/notation/index_set.h"

static bool add_state(job_filter_t *filter, const char *word, char **error) {
    if (strcasecmp(word, "all") == 0) {
        filter->any_state = true;
        return true;
    }
    const char *name = job_state_named(word);
    AUTO_FREE char *known = NULL;
    for (job_state_t state = 0; state < job_state_enumeration()->count; state++) {
        if (text_equal(name, job_state_name(state))) {
            arrput(filter->states, text_copy(name));
        }
        text_append(&known, "%s,", job_state_name(state));
    }
    return name ||
           fail(error, "Invalid job state specified: %s\nsqueue: error: Valid job states include: %sALL", word, known);
}

static bool add_states(job_filter_t *filter, const char *list, char **error) {
    AUTO_TEXTS char **words = text_split(list, ",");
    EACH(word, words) {
        if (!add_state(filter, *word, error)) {
            return false;
        }
    }
    if (filter->any_state) {
        texts_free(&filter->states);
    }
    return true;
}

static void add_users(job_filter_t *filter, const char *list) {
    AUTO_TEXTS char **users = text_split(list, ",");
    EACH(user, users) {
        int64_t uid = 0;
        const struct passwd *account = NULL;
        if (text_to_integer(*user, 0, UINT32_MAX, &uid)) {
            arrput(filter->uids, uid);
        } else if ((account = getpwnam(*user))) {
            arrput(filter->uids, account->pw_uid);
        } else {
            complain("squeue", "Invalid user: %s", *user);
        }
    }
}

static bool is_task_list(const char *text) {
    AUTO_INDEX_SET tasks = {0};
    AUTO_FREE char *error = NULL;
    return index_set_parse(text, &tasks, NULL, &error);
}

// Takes whatever commands print for a job, and drops what does not pick one: 7.batch, 7+0, 7;cluster, 7_[1-4%2], 7_*.
static bool add_id(queue_query_t *query, const char *word, char **error) {
    AUTO_FREE char *id = text_copy_part(word, strcspn(word, ".+;_"));
    int64_t number = 0;
    if (!isdigit((unsigned char)*id) || !text_to_integer(id, 1, INT64_MAX, &number)) {
        return fail(error, "Invalid job id: %s", word);
    }
    const char *rest = word + strlen(id);
    if (*rest == '_' && !text_equal(rest, "_*")) {
        rest += strlen(rest[1] == '[' ? "_[" : "_");
        AUTO_FREE char *tasks = text_copy_part(rest, strcspn(rest, ".;%]"));
        if (!is_task_list(tasks)) {
            return fail(error, "Invalid job id: %s", word);
        }
        text_append(&id, "_[%s]", tasks);
        query->names_tasks = true;
    }
    arrput(query->jobs.filter.ids, TAKE(id));
    return true;
}

static bool add_ids(queue_query_t *query, const char *list, char **error) {
    AUTO_TEXTS char **words = job_list_split(list);
    EACH(word, words) {
        if (!add_id(query, *word, error)) {
            return false;
        }
    }
    query->jobs.must_exist = arrlen(query->jobs.filter.ids) == 1; // pollers count on a longer list never failing
    return true;
}

static bool set_nodes(job_filter_t *filter, const char *list, char **error) {
    AUTO_TEXTS char **names = NULL;
    if (!hostlist_expand(text_or(list, ""), &names, error)) {
        return fail(error, "Invalid node name %s: %s", list, *error);
    }
    char host[HOST_NAME_MAX + 1] = "";
    EACH(name, names) {
        if (text_equal(*name, "localhost") && gethostname(host, sizeof host - 1) == 0) {
            text_replace_formatted(name, "%.*s", (int)strcspn(host, "."), host);
        }
    }
    filter->nodes = hostlist_fold(names);
    return true;
}

static bool matches_nothing(const job_filter_t *filter, const squeue_options_t *options) {
    return options->licenses || (options->reservation && !filter->reservations) || (options->jobs && !filter->ids) ||
           (options->users && !filter->uids) || (options->names && !filter->names) ||
           (options->partitions && !filter->partitions) || (options->accounts && !filter->accounts) ||
           (options->qos && !filter->qos) || (options->states && !filter->states && !filter->any_state) ||
           (options->nodes && text_is_empty(filter->nodes));
}

bool queue_query_build(queue_query_t *query, const squeue_options_t *options, char **error) {
    job_filter_t *filter = &query->jobs.filter;
    if (!add_ids(query, options->jobs, error) || !add_states(filter, options->states, error) ||
        !set_nodes(filter, options->nodes, error)) {
        return false;
    }
    add_users(filter, options->users);
    filter->names = text_split(options->names, ",");
    filter->partitions = text_split(options->partitions, ",");
    filter->accounts = text_split(options->accounts, ",");
    filter->qos = text_split(options->qos, ",");
    filter->reservations = text_split(options->reservation, ",");
    filter->any_case = true;
    filter->skip_hidden = !options->table.hidden_too && !options->jobs && !options->partitions;
    query->matches_nothing = matches_nothing(filter, options);
    return true;
}

void queue_query_clear(queue_query_t *query) {
    job_query_clear(&query->jobs);
}
