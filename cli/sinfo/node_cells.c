#include "cli/sinfo/node_cells.h"

#include <ctype.h>
#include <inttypes.h>

#include "cli/show/gres.h"
#include "cli/show/node.h"
#include "cli/show/time.h"
#include "cli/sinfo/groups.h"
#include "common/notation/hostlist.h"

#define NO_STATE "n/a"
#define NO_REASON "Unknown"

static const node_row_t **nodes_of(const void *group) {
    return ((const node_group_t *)group)->nodes;
}

// A group without nodes reads as a node of which nothing is known.
static const node_row_t *first_of(const void *group) {
    static const node_row_t blank;
    const node_row_t *first = ((const node_group_t *)group)->first;
    return first ? first : &blank;
}

static const void *member(const node_row_t *row, size_t offset) {
    return (const char *)row + offset;
}

// Takes `text`.
static cell_t ranked(int64_t rank, char *text) {
    cell_t cell = cell_taking_text(text);
    cell.number = rank;
    return cell;
}

cell_t group_read_text(const void *group, const column_t *column) {
    const char *text = *(char *const *)member(first_of(group), column->offset);
    return (cell_t){.number = !text_is_empty(text), .text = text_or(text, column->otherwise)};
}

cell_t group_read_texts(const void *group, const column_t *column) {
    char *const *texts = *(char **const *)member(first_of(group), column->offset);
    return arrlen(texts) ? cell_taking_text(texts_join(texts, ",")) : cell_of_text(column->otherwise);
}

typedef struct {
    int64_t least;
    int64_t most;
    int64_t count;
} spread_t;

static spread_t find_spread(const void *group, size_t offset, bool only_responding) {
    spread_t spread = {0};
    EACH(node, nodes_of(group)) {
        if ((*node)->responding || !only_responding) {
            int64_t value = *(const int64_t *)member(*node, offset);
            spread.least = spread.count ? MIN(spread.least, value) : value;
            spread.most = spread.count ? MAX(spread.most, value) : value;
            spread.count++;
        }
    }
    return spread;
}

static cell_t least_cell(const void *group, size_t offset) {
    spread_t spread = find_spread(group, offset, false);
    return ranked(spread.least, text_format("%" PRId64 "%s", spread.least, spread.most > spread.least ? "+" : ""));
}

cell_t group_read_least(const void *group, const column_t *column) {
    return least_cell(group, column->offset);
}

// What agents report is shown as LEAST-MOST, of the nodes that still report.
static cell_t measurement_cell(const void *group, const column_t *column, int decimals, double unit) {
    spread_t spread = find_spread(group, column->offset, true);
    if (!spread.count) {
        return ranked(INT64_MAX, text_copy("N/A"));
    }
    char *text = text_format("%.*f", decimals, (double)spread.least * unit);
    if (spread.most > spread.least) {
        text_append(&text, "-%.*f", decimals, (double)spread.most * unit);
    }
    return ranked(spread.least, text);
}

cell_t group_read_free_memory(const void *group, const column_t *column) {
    return measurement_cell(group, column, 0, 1);
}

cell_t group_read_load(const void *group, const column_t *column) {
    return measurement_cell(group, column, 2, 0.01);
}

cell_t group_read_node_list(const void *group, const column_t *column) {
    AUTO_ARRAY char **names = NULL;
    EACH(node, nodes_of(group)) {
        arrput(names, (*node)->node.spec.name);
    }
    return cell_taking_text(hostlist_fold(names));
}

cell_t group_read_node_count(const void *group, const column_t *column) {
    return cell_of_number(arrlen(nodes_of(group)));
}

typedef struct {
    int64_t allocated;
    int64_t idle;
    int64_t other;
} use_t;

static void count_unused(use_t *use, const node_row_t *row, int64_t count) {
    *(row->node.down || row->node.drain ? &use->other : &use->idle) += count;
}

static use_t count_nodes(const void *group) {
    use_t use = {0};
    EACH(node, nodes_of(group)) {
        use.allocated += show_node_is_busy(*node);
        count_unused(&use, *node, !show_node_is_busy(*node));
    }
    return use;
}

static cell_t use_cell(use_t use) {
    return ranked(use.allocated, text_format("%" PRId64 "/%" PRId64 "/%" PRId64 "/%" PRId64, use.allocated, use.idle,
                                             use.other, use.allocated + use.idle + use.other));
}

cell_t group_read_busy_and_idle_nodes(const void *group, const column_t *column) {
    use_t use = count_nodes(group);
    return ranked(use.allocated, text_format("%" PRId64 "/%" PRId64, use.allocated, use.idle));
}

cell_t group_read_nodes_by_use(const void *group, const column_t *column) {
    return use_cell(count_nodes(group));
}

cell_t group_read_cpus_by_use(const void *group, const column_t *column) {
    use_t use = {0};
    EACH(node, nodes_of(group)) {
        use.allocated += (*node)->allocated_cpus;
        count_unused(&use, *node, MAX(0, (*node)->node.spec.hardware.cpus - (*node)->allocated_cpus));
    }
    return use_cell(use);
}

cell_t group_read_gres_used(const void *group, const column_t *column) {
    char *used = nodes_of(group) ? show_gres_used(first_of(group)) : NULL;
    return used ? cell_taking_text(used) : cell_of_text(column->otherwise);
}

cell_t group_read_topology(const void *group, const column_t *column) {
    AUTO_CELL sockets = least_cell(group, offsetof(node_row_t, node.spec.hardware.sockets));
    AUTO_CELL cores = least_cell(group, offsetof(node_row_t, node.spec.hardware.cores_per_socket));
    AUTO_CELL threads = least_cell(group, offsetof(node_row_t, node.spec.hardware.threads_per_core));
    return ranked(sockets.number * cores.number * threads.number,
                  text_format("%s:%s:%s", sockets.text, cores.text, threads.text));
}

cell_t group_read_state(const void *group, const column_t *column) {
    return nodes_of(group) ? cell_taking_text(show_node_state_word(first_of(group), false)) : cell_of_text(NO_STATE);
}

cell_t group_read_compact_state(const void *group, const column_t *column) {
    return nodes_of(group) ? cell_taking_text(show_node_state_word(first_of(group), true)) : cell_of_text(NO_STATE);
}

cell_t group_read_complete_state(const void *group, const column_t *column) {
    if (!nodes_of(group)) {
        return cell_of_text(NO_STATE);
    }
    char *state = show_node_state(first_of(group));
    for (char *letter = state; *letter; letter++) {
        *letter = (char)tolower(*letter);
    }
    return cell_taking_text(state);
}

cell_t group_read_reason_time(const void *group, const column_t *column) {
    int64_t time_ms = first_of(group)->node.reason_time_ms;
    return ranked(time_ms / 1000, show_time(time_ms, NO_REASON));
}

cell_t group_read_reason_user(const void *group, const column_t *column) {
    const node_t *node = &first_of(group)->node;
    return cell_of_text(text_is_empty(node->reason) ? NO_REASON : text_or(node->reason_user, NO_REASON));
}

cell_t group_read_reason_user_and_uid(const void *group, const column_t *column) {
    const node_t *node = &first_of(group)->node;
    if (text_is_empty(node->reason)) {
        return cell_of_text(NO_REASON);
    }
    return cell_taking_text(text_format("%s(%" PRId64 ")", text_or(node->reason_user, NO_REASON), node->reason_uid));
}

cell_t group_rank_first_host(const void *group, const column_t *column) {
    return cell_of_first_host(nodes_of(group) ? nodes_of(group)[0]->node.spec.name : NULL);
}

// Each flag outweighs all that comes before it, so that the usual descending order puts nodes in trouble first.
cell_t group_rank_state(const void *group, const column_t *column) {
    const node_row_t *row = first_of(group);
    int64_t flags =
        row->node.drain + 2 * row->completing + 4 * !row->responding + 8 * row->reserved + 16 * row->in_maintenance;
    return cell_of_number(nodes_of(group) ? flags * (int64_t)node_base_enumeration()->count + show_node_base(row) : 0);
}
