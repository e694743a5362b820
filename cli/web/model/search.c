#include "cli/web/model/search.h"

#include <string.h>

#include "common/limits.h"

typedef struct {
    const char *prefix;
    bool (*matches)(const search_word_t *word, const mirrored_job_t *job);
} searched_field_t;

struct search_word {
    const searched_field_t *field; // NULL for any
    char *text;
};

static bool is_in(const search_word_t *word, const char *text) {
    return text && (word->field ? strcasecmp(text, word->text) == 0 : strcasestr(text, word->text) != NULL);
}

// An array's id stands for all of its tasks.
static bool in_id(const search_word_t *word, const mirrored_job_t *job) {
    size_t length = strcspn(job->label, "_");
    return is_in(word, job->label) || (strncmp(job->label, word->text, length) == 0 && !word->text[length]);
}

static bool in_name(const search_word_t *word, const mirrored_job_t *job) {
    return is_in(word, job->record.request.name);
}

static bool in_user(const search_word_t *word, const mirrored_job_t *job) {
    return is_in(word, job->record.user);
}

static bool in_account(const search_word_t *word, const mirrored_job_t *job) {
    return is_in(word, job->record.request.account);
}

static bool in_qos(const search_word_t *word, const mirrored_job_t *job) {
    return is_in(word, job->record.request.qos);
}

static bool in_state(const search_word_t *word, const mirrored_job_t *job) {
    return is_in(word, job_state_name(job->state));
}

static bool in_partitions(const search_word_t *word, const mirrored_job_t *job) {
    const char *partitions = mirrored_partition(job);
    AUTO_TEXTS char **names = strchr(partitions, ',') ? text_split(partitions, ",") : NULL;
    EACH(name, names) {
        if (is_in(word, *name)) {
            return true;
        }
    }
    return is_in(word, partitions);
}

static bool in_nodes(const search_word_t *word, const mirrored_job_t *job) {
    EACH(share, job->record.shares) {
        if (is_in(word, share->node)) {
            return true;
        }
    }
    return false;
}

static const searched_field_t fields[] = {
    {"id:", in_id},
    {"name:", in_name},
    {"user:", in_user},
    {"account:", in_account},
    {"qos:", in_qos},
    {"state:", in_state},
    {"partition:", in_partitions},
    {"node:", in_nodes},
};

static search_word_t word_of(const char *text) {
    for (const searched_field_t *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (text_starts_with(text, field->prefix)) {
            return (search_word_t){field, text_copy(text + strlen(field->prefix))};
        }
    }
    return (search_word_t){NULL, text_copy(text)};
}

bool search_parse(const char *text, search_t *search, char **error) {
    AUTO_TEXTS char **words = text_split(text, " \t");
    if (arrlen(words) > MAX_WEB_SEARCH_WORDS) {
        return fail(error, "a search may have at most %d words", MAX_WEB_SEARCH_WORDS);
    }
    EACH(word, words) {
        arrput(search->words, word_of(*word));
    }
    return true;
}

static bool word_matches(const search_word_t *word, const mirrored_job_t *job) {
    for (const searched_field_t *field = fields; field < fields + COUNT_OF(fields); field++) {
        if ((!word->field || word->field == field) && field->matches(word, job)) {
            return true;
        }
    }
    return false;
}

bool search_matches(const search_t *search, const mirrored_job_t *job) {
    EACH(word, search->words) {
        if (!word_matches(word, job)) {
            return false;
        }
    }
    return true;
}

void search_clear(search_t *search) {
    EACH(word, search->words) {
        free(word->text);
    }
    arrfree(search->words);
}
