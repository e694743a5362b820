#include "cli/history/ids.h"

#include <inttypes.h>
#include <string.h>

#include "cli/job/words.h"
#include "common/protocol/job_facts.h"

// What commands print beside an id is dropped: 7;cluster, 7_[1-4%2], 7_*.
static bool read_id(const char *word, named_id_t *id, char **error) {
    AUTO_FREE char *job = text_copy_part(word, strcspn(word, ";"));
    char *step = job;
    char *tasks = strsep(&step, ".");
    const char *number = strsep(&tasks, "_");
    id->has_step = step;
    if (!text_to_integer(number, 1, INT64_MAX, &id->id) || (step && !step_number_parse(step, &id->step))) {
        return false;
    }
    if (!tasks || text_equal(tasks, "*")) {
        return true;
    }
    tasks += *tasks == '[';
    tasks[strcspn(tasks, "%]")] = '\0';
    return index_set_parse(tasks, &id->tasks, NULL, error);
}

bool named_ids_add(named_id_t **ids, const char *list, char **error) {
    AUTO_TEXTS char **words = job_list_split(list);
    EACH(word, words) {
        arrput(*ids, (named_id_t){0});
        if (!read_id(*word, &arrlast(*ids), error)) {
            return fail(error, "Bad job/step specified: %s", *word);
        }
    }
    return true;
}

void named_ids_free(named_id_t **ids) {
    EACH(id, *ids) {
        index_set_clear(&id->tasks);
    }
    arrfree(*ids);
}

char **named_ids_of_jobs(const named_id_t *ids) {
    char **texts = NULL;
    EACH(id, ids) {
        arrput(texts, text_format("%" PRId64, id->id));
        if (id->tasks.runs) {
            AUTO_FREE char *tasks = index_set_format(&id->tasks);
            text_append(&arrlast(texts), "_[%s]", tasks);
        }
    }
    return texts;
}

bool named_id_has_job(const named_id_t *id, const entry_t *entry) {
    const job_t *job = &entry->row->job;
    if (!id->tasks.runs) {
        return id->id == job->id || id->id == job->array.job_id;
    }
    return id->id == job->array.job_id && index_set_contains(&id->tasks, job_first_task(job));
}

bool named_ids_cover(const named_id_t *ids, const entry_t *entry) {
    EACH(id, ids) {
        if (named_id_has_job(id, entry) && (!id->has_step || (entry->step && entry->step->number == id->step))) {
            return true;
        }
    }
    return false;
}
