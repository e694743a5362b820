#include "cli/sinfo/states.h"

#include <string.h>

#include "cli/show/node.h"

static bool is_unknown(const node_row_t *row) {
    return show_node_base(row) == NODE_UNKNOWN;
}

static bool is_down(const node_row_t *row) {
    return show_node_base(row) == NODE_DOWN;
}

static bool is_future(const node_row_t *row) {
    return row->node.future;
}

static bool is_idle(const node_row_t *row) {
    return show_node_base(row) == NODE_IDLE;
}

static bool is_allocated(const node_row_t *row) {
    return row->allocated_cpus > 0;
}

static bool is_mixed(const node_row_t *row) {
    return show_node_base(row) == NODE_MIXED;
}

static bool takes_no_jobs(const node_row_t *row) {
    return row->node.drain && !row->node.failing;
}

static bool is_failing(const node_row_t *row) {
    return row->node.failing;
}

static bool is_drained(const node_row_t *row) {
    return takes_no_jobs(row) && !show_node_is_busy(row);
}

static bool is_draining(const node_row_t *row) {
    return takes_no_jobs(row) && show_node_is_busy(row);
}

static bool is_completing(const node_row_t *row) {
    return row->completing;
}

static bool is_silent(const node_row_t *row) {
    return !row->responding;
}

static bool is_reserved(const node_row_t *row) {
    return row->reserved;
}

static bool is_in_maintenance(const node_row_t *row) {
    return row->in_maintenance;
}

static bool always(const node_row_t *row) {
    return true;
}

static bool never(const node_row_t *row) {
    return false;
}

// The first whose name begins with the word is meant.
static const struct {
    const char *name;
    node_test_t *test;
} states[] = {
    {"all", always},
    {"unknown", is_unknown},
    {"down", is_down},
    {"idle", is_idle},
    {"allocated", is_allocated},
    {"mixed", is_mixed},
    {"drain", takes_no_jobs},
    {"drained", is_drained},
    {"draining", is_draining},
    {"drng", is_draining},
    {"completing", is_completing},
    {"no_respond", is_silent},
    {"cloud", never},
    {"error", never},
    {"fail", is_failing},
    {"future", is_future},
    {"futr", is_future},
    {"maint", is_in_maintenance},
    {"npc", never},
    {"perfctrs", never},
    {"planned", never},
    {"plnd", never},
    {"power_down", never},
    {"powered_down", never},
    {"powering_down", never},
    {"powering_up", never},
    {"reboot_issued", never},
    {"reboot_requested", never},
    {"reboot^", never},
    {"reserved", is_reserved},
    {"resv", is_reserved},
};

static node_test_t *find_test(const char *word, char **error) {
    AUTO_FREE char *known = NULL;
    for (size_t row = 0; row < COUNT_OF(states); row++) {
        if (strncasecmp(states[row].name, word, strlen(word)) == 0) {
            return states[row].test;
        }
        text_append(&known, "%s%s", known ? "," : "", states[row].name);
    }
    text_replace_formatted(error, "Bad state string: \"%s\"\nsinfo: error: valid states: %s", word, known);
    return NULL;
}

bool state_filter_parse(state_filter_t *filter, const char *text, char **error) {
    filter->needs_all = strchr(text_or(text, ""), '&');
    AUTO_TEXTS char **words = text_split(text, ",&");
    EACH(word, words) {
        node_test_t *test = find_test(*word, error);
        if (!test) {
            return false;
        }
        arrput(filter->tests, test);
    }
    return true;
}

bool state_filter_picks(const state_filter_t *filter, const node_row_t *row) {
    ptrdiff_t passed = 0;
    EACH(test, filter->tests) {
        passed += (*test)(row);
    }
    return passed == arrlen(filter->tests) || (passed && !filter->needs_all);
}

void state_filter_clear(state_filter_t *filter) {
    arrfree(filter->tests);
}
