// The small languages of options. What is read and then written must read the same.
#include "common/notation/amount.h"
#include "common/notation/cpu_bind.h"
#include "common/notation/duration.h"
#include "common/notation/hostlist.h"
#include "common/notation/index_set.h"
#include "common/notation/size.h"
#include "common/notation/timestamp.h"
#include "common/notation/weights.h"
#include "controller/sched/constraint.h"
#include "controller/state/dependency_text.h"
#include "tests/fuzz/targets.h"

// Longer lists have nothing new to show, and would take all the time.
enum { MOST_FOLDED_NAMES = 2000 };

void fuzz_hostlist(bytes_t input) {
    AUTO_TEXTS char **names = NULL;
    AUTO_TEXTS char **again = NULL;
    AUTO_FREE char *error = NULL;
    if (!hostlist_expand(input.data, &names, &error)) {
        assert(error && !names);
    } else if (arrlen(names) <= MOST_FOLDED_NAMES) {
        AUTO_FREE char *folded = hostlist_fold(names);
        REQUIRE(hostlist_expand(folded, &again, &error) && arrlen(again) == arrlen(names), error);
        EACH(name, names) {
            assert(text_equal(*name, again[name - names]));
        }
        hostlist_sort(names);
    }
}

static void try_array(const char *text) {
    AUTO_INDEX_SET set = {0};
    AUTO_FREE char *error = NULL;
    if (index_set_parse(text, &set, NULL, &error)) {
        AUTO_FREE char *written = index_set_format(&set);
        AUTO_INDEX_SET again = index_set_of(written);
        int64_t count = index_set_count(&set);
        AUTO_INDEX_SET common = index_set_take(&set, &again);
        assert(index_set_count(&again) == count && index_set_count(&common) == count && !index_set_count(&set));
    }
}

static void try_constraint(const char *text) {
    AUTO(constraint_clear) constraint_t constraint = {0};
    AUTO_TEXTS char **features = text_split("a b", " ");
    AUTO_FREE char *error = NULL;
    if (constraint_parse(text, &constraint, &error)) {
        assert(constraint_is_met(&constraint, features) >= constraint_is_met(&constraint, NULL));
        assert(constraint_node_count(&constraint) >= 0);
        EACH(term, constraint.alternatives) {
            term_is_met(&constraint, term, features);
        }
        EACH(term, constraint.counted) {
            term_is_met(&constraint, term, features);
        }
    }
}

static void try_dependency(const char *text) {
    AUTO_RECORD(job) job = {0};
    AUTO_FREE char *error = NULL;
    bool any = false;
    if (dependencies_parse(text, &job.dependencies, &any, &error)) {
        free(dependencies_format(&job));
    }
}

static void try_amounts(const char *text) {
    AUTO(amounts_free) amount_t *gres = NULL;
    AUTO(amounts_free) amount_t *licenses = NULL;
    AUTO(weights_free) weight_t *weights = NULL;
    AUTO(cpu_bind_clear) cpu_bind_t bind = {0};
    AUTO_FREE char *error = NULL;
    gres_parse(text, &gres, &error);
    licenses_parse(text, &licenses, &error);
    weights_parse(text, &weights, &error);
    cpu_bind_parse(text, &bind, &error);
}

static void try_quantities(const char *text) {
    const int64_t now_ms = 1800000000000;
    int64_t value = 0;
    int64_t again = 0;
    if (duration_parse_seconds(text, &value)) {
        AUTO_FREE char *written = duration_format_full(value);
        assert(duration_parse_seconds(written, &again) && again == value);
    }
    if (size_parse_mb(text, &value)) {
        free(size_format_mb(value));
    }
    if (timestamp_parse(text, now_ms, &value) || timestamp_parse_past(text, now_ms, &value)) {
        free(timestamp_format(value, "relative", now_ms));
    }
}

void fuzz_notation(bytes_t input) {
    try_array(input.data);
    try_constraint(input.data);
    try_dependency(input.data);
    try_amounts(input.data);
    try_quantities(input.data);
}
