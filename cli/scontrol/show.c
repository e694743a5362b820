#include "cli/scontrol/show.h"

#include <string.h>

#include "cli/scontrol/words.h"

typedef struct {
    keyword_t keyword;
    show_kind_t *show; // NULL for one of Slurm's that Jitney lacks
    const char *alias; // a longer spelling
} kind_t;

// Scripts ask in order to learn whether the site has any.
static bool show_nothing(session_t *session, const char *name) {
    return true;
}

static const kind_t kinds[] = {
    {{"jobs", 1}, show_jobs, "jobid"},
    {{"nodes", 1}, show_nodes, "nodename"},
    {{"partitions", 2}, show_partitions, "partitionname"},
    {{"reservations", 1}, show_reservations, "reservationname"},
    {{"licenses", 2}, show_licenses, NULL},
    {{"config", 1}, show_config, "configuration"},
    {{"hostnames", 5}, show_host_names, NULL},
    {{"hostlist", 5}, show_host_list, NULL},
    {{"hostlistsorted", 9}, show_sorted_host_list, NULL},
    {{"burstbuffer", 2}, show_nothing, NULL},
    {{"federation", 3}, show_nothing, NULL},
    NOT_BUILT("aliases", 1),
    NOT_BUILT("assoc_mgr", 2),
    NOT_BUILT("bbstat", 2),
    NOT_BUILT("cache", 2),
    NOT_BUILT("daemons", 1),
    NOT_BUILT("dwstat", 2),
    NOT_BUILT("frontendname", 1),
    NOT_BUILT("slurmd", 2),
    {{"steps", 2}, show_steps, "stepid"},
    NOT_BUILT("topology", 1),
};

char *show_kinds(void) {
    AUTO_ARRAY char **names = NULL;
    for (const kind_t *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (kind->show && kind->show != show_nothing) {
            arrput(names, (char *)kind->keyword.name);
        }
    }
    return texts_join(names, ", ");
}

static const kind_t *find_kind(const char *word) {
    for (const kind_t *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (keyword_matches(kind->keyword, word) ||
            (kind->alias && keyword_matches((keyword_t){kind->alias, kind->keyword.shortest}, word))) {
            return kind;
        }
    }
    return NULL;
}

bool scontrol_show(session_t *session, char **words) {
    AUTO_ASSIGNMENTS *asked = assignments_parse(words);
    const kind_t *kind = find_kind(asked->key);
    if (!kind) {
        return reject("invalid entity:%s for keyword:show ", words[0]);
    }
    if (!kind->show) {
        AUTO_FREE char *what = text_format("show %s", kind->keyword.name);
        return reject_unsupported(what);
    }
    if (asked->value && arrlen(asked) > 1) {
        return reject("too many arguments for keyword:show");
    }
    return kind->show(session, arrlen(words) > 1 ? words[1] : asked->value);
}
