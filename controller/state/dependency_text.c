#include "controller/state/dependency_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "common/limits.h"

static bool read_number(const char **next, int64_t *number) {
    size_t length = strspn(*next, "0123456789");
    AUTO_FREE char *digits = text_copy_part(*next, length);
    *next += length;
    return text_to_integer(digits, 0, UINT32_MAX, number);
}

// ID[_TASK|_*][+MINUTES], perhaps with the "(unfulfilled)" that was copied from squeue.
static bool parse_target(const char *text, dependency_t *dependency) {
    const char *next = text;
    bool good = read_number(&next, &dependency->job_id) && dependency->job_id > 0;
    if (good && text_starts_with(next, "_*")) {
        next += strlen("_*");
    } else if (good && *next == '_') {
        next++;
        dependency->on_task = true;
        good = read_number(&next, &dependency->task);
    }
    if (good && *next == '+' && dependency->kind == DEPEND_AFTER) {
        next++;
        good = read_number(&next, &dependency->delay_minutes);
    }
    return good && (!*next || text_equal(next, "(unfulfilled)") || text_equal(next, "(failed)"));
}

// KIND:ID[:ID...], singleton, or a bare id for afterany.
static bool parse_term(const char *term, dependency_t **dependencies, char **error) {
    AUTO_TEXTS char **words = text_split(term, ":");
    dependency_kind_t kind = DEPEND_AFTER_ANY;
    bool bare = isdigit((unsigned char)*term);
    if (text_equal(term, "singleton(unfulfilled)")) {
        kind = DEPEND_SINGLETON;
    } else if (!bare && (!words || !dependency_kind_parse(words[0], &kind))) {
        return fail(error, "'%.40s' is none of after, afterany, afterok, afternotok, aftercorr and singleton", term);
    }
    if ((kind == DEPEND_SINGLETON) != (!bare && arrlen(words) == 1)) {
        return fail(error, kind == DEPEND_SINGLETON ? "'%.40s' takes no job id" : "'%.40s' names no job", term);
    }
    if (kind == DEPEND_SINGLETON) {
        arrput(*dependencies, (dependency_t){.kind = kind});
    }
    for (ptrdiff_t index = !bare; index < arrlen(words); index++) {
        dependency_t dependency = {.kind = kind};
        if (!parse_target(words[index], &dependency)) {
            return fail(error, "'%.40s' is not a job id", words[index]);
        }
        arrput(*dependencies, dependency);
    }
    return true;
}

bool dependencies_parse(const char *text, dependency_t **dependencies, bool *any, char **error) {
    if (text_is_empty(text) || text_equal(text, "0")) {
        return true;
    }
    *any = strchr(text, '?');
    if (*any && strchr(text, ',')) {
        return fail(error, "dependencies are joined with either ',' (all) or '?' (any), not both");
    }
    AUTO_TEXTS char **terms = text_split(text, ",?");
    EACH(term, terms) {
        if (!parse_term(*term, dependencies, error)) {
            return false;
        }
    }
    return arrlen(*dependencies) <= MAX_DEPENDENCIES ||
           fail(error, "the job has " PAST_LIMIT " %d dependencies", MAX_DEPENDENCIES);
}

static char *format_one(const dependency_t *dependency) {
    char *text = text_copy(dependency_kind_name(dependency->kind));
    if (dependency->kind != DEPEND_SINGLETON) {
        text_append(&text, ":%" PRId64, dependency->job_id);
    }
    if (dependency->on_task) {
        text_append(&text, "_%" PRId64, dependency->task);
    } else if (dependency->on_array) {
        text_append(&text, "_*");
    }
    if (dependency->delay_minutes) {
        text_append(&text, "+%" PRId64, dependency->delay_minutes);
    }
    text_append(&text, "(%s)", dependency->failed ? "failed" : "unfulfilled");
    return text;
}

char *dependencies_format(const job_t *job) {
    AUTO_TEXTS char **terms = NULL;
    EACH(dependency, job->dependencies) {
        arrput(terms, format_one(dependency));
    }
    return terms ? texts_join(terms, job->any_dependency ? "?" : ",") : NULL;
}
