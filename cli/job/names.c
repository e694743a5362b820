#include "cli/job/names.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "cli/job/words.h"

// Takes whatever commands print for a job, and drops what does not pick one: 7.batch, 7+0, 7;cluster, 7_[1-4%2], 7_*.
static bool parse_name(const char *word, job_name_t *name) {
    AUTO_FREE char *id = text_copy_part(word, strcspn(word, ".+;_"));
    if (!isdigit((unsigned char)*id) || !text_to_integer(id, 1, INT64_MAX, &name->id)) {
        return false;
    }
    const char *rest = word + strlen(id);
    if (*rest != '_' || text_equal(rest, "_*")) {
        return true;
    }
    rest += strlen(rest[1] == '[' ? "_[" : "_");
    AUTO_FREE char *tasks = text_copy_part(rest, strcspn(rest, ".;%]"));
    AUTO_FREE char *error = NULL;
    return index_set_parse(tasks, &name->tasks, NULL, &error);
}

bool job_names_parse(const char *list, job_name_t **names, char **error) {
    AUTO_TEXTS char **words = job_list_split(list);
    EACH(word, words) {
        job_name_t name = {0};
        if (!parse_name(*word, &name)) {
            return fail(error, "Invalid job id: %s", *word);
        }
        arrput(*names, name);
    }
    return true;
}

void job_names_free(job_name_t **names) {
    EACH(name, *names) {
        index_set_clear(&name->tasks);
    }
    arrfree(*names);
}

char *job_name_format(const job_name_t *name) {
    if (!name->tasks.runs) {
        return text_format("%" PRId64, name->id);
    }
    AUTO_FREE char *tasks = index_set_format(&name->tasks);
    return text_format("%" PRId64 "_[%s]", name->id, tasks);
}

bool job_name_matches(const job_name_t *name, int64_t id, const array_part_t *array) {
    if (!name->tasks.runs) {
        return name->id == id || name->id == array->job_id;
    }
    if (name->id != array->job_id) {
        return false;
    }
    AUTO_INDEX_SET tasks = index_set_of(array->tasks);
    AUTO_INDEX_SET in_common = index_set_take(&tasks, &name->tasks);
    return in_common.runs;
}
