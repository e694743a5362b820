#include "cli/sinfo/partition_cells.h"

#include <inttypes.h>

#include "cli/sinfo/groups.h"

// Sorts after every limit.
#define NO_LIMIT INT64_MAX

static const partition_t *partition_of(const void *group) {
    return &((const node_group_t *)group)->partition->partition;
}

static char *format_minutes(int64_t minutes) {
    return minutes == NO_LIMIT ? text_copy("infinite") : duration_format_short(duration_minutes_to_seconds(minutes));
}

static cell_t limit_cell(int64_t minutes) {
    return cell_formatted(minutes > 0 ? minutes : NO_LIMIT, format_minutes);
}

cell_t group_read_partition_number(const void *group, const column_t *column) {
    int64_t number = *(const int64_t *)((const char *)partition_of(group) + column->offset);
    return !number && column->otherwise ? (cell_t){.number = NO_LIMIT, .text = column->otherwise}
                                        : cell_of_number(number);
}

cell_t group_read_partition_name(const void *group, const column_t *column) {
    return cell_of_text(partition_of(group)->name);
}

cell_t group_read_starred_partition_name(const void *group, const column_t *column) {
    const partition_t *partition = partition_of(group);
    return cell_taking_text(text_format("%s%s", partition->name, partition->is_default ? "*" : ""));
}

cell_t group_read_partition_position(const void *group, const column_t *column) {
    return cell_of_number((int64_t)((const node_group_t *)group)->partition_position);
}

cell_t group_read_availability(const void *group, const column_t *column) {
    static const char *const words[] = {[PARTITION_UP] = "up",
                                        [PARTITION_DOWN] = "down",
                                        [PARTITION_DRAIN] = "drain",
                                        [PARTITION_INACTIVE] = "inactive"};
    return cell_of_text(words[partition_of(group)->state]);
}

cell_t group_read_preempt_mode(const void *group, const column_t *column) {
    const partition_row_t *row = ((const node_group_t *)group)->partition;
    return cell_of_text(text_or(row->preempt_mode, "OFF"));
}

cell_t group_read_time_limit(const void *group, const column_t *column) {
    return limit_cell(partition_of(group)->max_time_minutes);
}

cell_t group_read_default_time(const void *group, const column_t *column) {
    int64_t minutes = partition_of(group)->default_time_minutes;
    return minutes ? limit_cell(minutes) : cell_of_text("n/a");
}

cell_t group_read_job_size(const void *group, const column_t *column) {
    const partition_t *partition = partition_of(group);
    int64_t least = MAX(1, partition->min_nodes);
    char *text = text_format("%" PRId64, least);
    if (!partition->max_nodes) {
        text_append(&text, "-infinite");
    } else if (partition->max_nodes != least) {
        text_append(&text, "-%" PRId64, partition->max_nodes);
    }
    return (cell_t){.number = partition->max_nodes ? partition->max_nodes : NO_LIMIT, .text = text, .owns_text = true};
}

cell_t group_read_root_only(const void *group, const column_t *column) {
    return cell_of_text(partition_of(group)->root_only ? "yes" : "no");
}

cell_t group_read_sharing(const void *group, const column_t *column) {
    const partition_t *partition = partition_of(group);
    if (partition->sharing != SHARING_YES && partition->sharing != SHARING_FORCE) {
        return cell_of_text(sharing_name(partition->sharing));
    }
    return cell_taking_text(text_format("%s:%" PRId64, sharing_name(partition->sharing), partition->sharing_count));
}

cell_t group_read_allowed_groups(const void *group, const column_t *column) {
    char *const *groups = partition_of(group)->allow_groups;
    return arrlen(groups) ? cell_taking_text(texts_join(groups, ",")) : cell_of_text("all");
}
