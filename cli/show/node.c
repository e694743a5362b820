#include "cli/show/node.h"

typedef struct {
    const char *full;
    const char *compact;
} state_word_t;

node_base_t show_node_base(const node_row_t *row) {
    if (row->node.down) {
        return row->node.future ? NODE_FUTURE : NODE_DOWN;
    }
    if (row->allocated_cpus) {
        return row->allocated_cpus < row->node.spec.hardware.cpus ? NODE_MIXED : NODE_ALLOCATED;
    }
    return row->responding || !text_is_empty(row->node.agent.version) ? NODE_IDLE : NODE_UNKNOWN;
}

bool show_node_is_busy(const node_row_t *row) {
    return row->allocated_cpus || row->completing;
}

const char *show_node_host(const node_t *node) {
    return node->agent.pretend ? node->spec.name : text_or(node->agent.host_name, node->spec.name);
}

char *show_node_state(const node_row_t *row) {
    const char *drain_flag = row->node.failing ? "+FAIL" : "+DRAIN";
    return text_format("%s%s%s%s%s%s", node_base_name(show_node_base(row)), row->completing ? "+COMPLETING" : "",
                       row->node.drain ? drain_flag : "", row->in_maintenance ? "+MAINTENANCE" : "",
                       row->reserved ? "+RESERVED" : "", row->responding ? "" : "+NOT_RESPONDING");
}

static state_word_t state_word(const node_row_t *row) {
    static const state_word_t base_words[] = {
        [NODE_UNKNOWN] = {"unknown", "unk"},       [NODE_DOWN] = {"down", "down"},  [NODE_IDLE] = {"idle", "idle"},
        [NODE_ALLOCATED] = {"allocated", "alloc"}, [NODE_MIXED] = {"mixed", "mix"}, [NODE_FUTURE] = {"future", "futr"},
    };
    if (row->node.failing) {
        bool full = show_node_base(row) == NODE_ALLOCATED || row->completing;
        return full ? (state_word_t){"failing", "failg"} : (state_word_t){"fail", "fail"};
    }
    if (row->node.drain) {
        return show_node_is_busy(row) ? (state_word_t){"draining", "drng"} : (state_word_t){"drained", "drain"};
    }
    if (row->completing && !row->node.down) {
        return (state_word_t){"completing", "comp"};
    }
    if (row->reserved && show_node_base(row) == NODE_IDLE) {
        return row->in_maintenance ? (state_word_t){"maint", "maint"} : (state_word_t){"reserved", "resv"};
    }
    return base_words[show_node_base(row)];
}

char *show_node_state_word(const node_row_t *row, bool compact) {
    state_word_t word = state_word(row);
    const char *mark = row->in_maintenance && !text_equal(word.full, "maint") ? "$" : row->responding ? "" : "*";
    return text_format("%s%s", compact ? word.compact : word.full, mark);
}
