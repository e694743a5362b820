#include "cli/squeue/query.h"

#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "cli/job/names.h"
#include "cli/job/words.h"
#include "common/command/complain.h"
#include "common/notation/hostlist.h"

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

static bool add_ids(queue_query_t *query, const char *list, char **error) {
    AUTO(job_names_free) job_name_t *names = NULL;
    if (!job_names_parse(list, &names, error)) {
        return false;
    }
    EACH(name, names) {
        arrput(query->jobs.filter.ids, job_name_format(name));
        query->names_tasks |= name->tasks.runs != NULL;
    }
    query->jobs.must_exist = arrlen(names) == 1; // pollers count on a longer list never failing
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
    return (options->licenses && !filter->licenses) || (options->reservation && !filter->reservations) ||
           (options->jobs && !filter->ids) || (options->users && !filter->uids) || (options->names && !filter->names) ||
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
    filter->licenses = text_split(options->licenses, ",");
    filter->any_case = true;
    filter->any_state |= options->table.json && !options->states;
    filter->skip_hidden = !options->table.hidden_too && !options->jobs && !options->partitions;
    query->matches_nothing = matches_nothing(filter, options);
    return true;
}

void queue_query_clear(queue_query_t *query) {
    job_query_clear(&query->jobs);
}
