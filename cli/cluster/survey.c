#include "cli/cluster/survey.h"

#include <string.h>

#include "common/host/pid_file.h"

static int compare_rows(const void *a, const void *b) {
    const node_row_t *first = a;
    const node_row_t *second = b;
    return strcmp(text_or(first->node.spec.name, ""), text_or(second->node.spec.name, ""));
}

bool survey_take(client_t *client, node_listing_t *survey, problem_t *problem) {
    AUTO_RECORD(node_query) query = {.fields = text_split("node.spec.name node.agent.pid responding", " ")};
    if (!client_node_list(client, &query, survey, problem)) {
        return false;
    }
    array_sort(survey->rows, compare_rows);
    return true;
}

const node_row_t *survey_find(const node_listing_t *survey, const char *node) {
    node_row_t key = {.node.spec.name = (char *)node};
    return survey->rows ? bsearch(&key, survey->rows, arrlenu(survey->rows), sizeof key, compare_rows) : NULL;
}

bool survey_shows_ready(const node_listing_t *survey, const char *dir, const daemon_t *agent) {
    const node_row_t *row = survey_find(survey, agent->node);
    pid_t holder = 0;
    return row && row->responding && pid_file_is_held(dir, agent->name, &holder) &&
           (!holder || holder == row->node.agent.pid);
}
