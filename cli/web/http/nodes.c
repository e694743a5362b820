// /api/nodes, /api/nodes/NAME and /api/tiles
#include "cli/web/http/routes.h"
#include "cli/web/model/occupancy.h"
#include "cli/web/model/search.h"

#define NODE_SHOWINGS(E) E(SHOW_ALL, "all") E(SHOW_TROUBLED, "troubled")
ENUMERATION(node_showing, NODE_SHOWINGS);

typedef json_t *node_describer_t(const occupancy_t *occupancy, const search_t *search);

static json_t *describe_briefly(const occupancy_t *occupancy) {
    const node_row_t *row = &occupancy->row;
    AUTO_FREE char *state = occupancy_state(occupancy);
    resources_t capacity = resources_of_node(&row->node);
    return memory_check(json_pack(
        "{so so sb so so so}", "name", text_to_json(row->node.spec.name), "state", text_to_json(state), "responding",
        row->responding, "reason", text_to_json(row->node.reason), "capacity",
        record_to_json(resources_type(), &capacity), "held", record_to_json(resources_type(), &occupancy->held)));
}

static json_t *describe_fully(const occupancy_t *occupancy, const search_t *search) {
    json_t *node = describe_briefly(occupancy);
    json_object_update_new(node, record_to_json(node_row_type(), &occupancy->row));
    json_t *ids = memory_check(json_array());
    EACH(tenant, occupancy->tenants) {
        json_array_append_new(ids, json_integer(tenant->job->record.id));
    }
    json_object_set_new(node, "job_ids", ids);
    return node;
}

// A thousand nodes may have a job on each CPU, so a run of CPUs is a bare list:
// [first CPU, count, job id, array id or job id, 1 if the search finds the job].
static json_t *describe_as_tile(const occupancy_t *occupancy, const search_t *search) {
    AUTO_ARRAY const mirrored_job_t **jobs = occupancy_by_cpu(occupancy);
    json_t *runs = memory_check(json_array());
    for (int first = 0, end = 0; first < arrlen(jobs); first = end) {
        const mirrored_job_t *job = jobs[first];
        while (end < arrlen(jobs) && jobs[end] == job) {
            end++;
        }
        if (job) {
            json_array_append_new(runs,
                                  json_pack("[iiIIi]", first, end - first, (json_int_t)job->record.id,
                                            (json_int_t)job_family_id(&job->record), search_matches(search, job)));
        }
    }
    json_t *tile = describe_briefly(occupancy);
    json_object_set_new(tile, "runs", runs);
    return tile;
}

static response_t *list_nodes(http_request_t *request, const char *key, node_describer_t *describe) {
    page_t page;
    node_showing_t showing = SHOW_ALL;
    AUTO_SEARCH search = {0};
    if (!request_page(request, &page) || !request_choice(request, "show", node_showing_enumeration(), &showing) ||
        !request_search(request, &search)) {
        return NULL;
    }
    const char *partition = request_text(request, "partition");
    AUTO_VIEW *view = monitor_look(request->monitor);
    AUTO_OCCUPANCIES *occupancies = occupancies_of(view);
    AUTO_ARRAY const occupancy_t **chosen = NULL;
    EACH(occupancy, occupancies) {
        if ((text_is_empty(partition) || texts_contain(occupancy->row.partitions, partition)) &&
            (showing == SHOW_ALL || occupancy_is_troubled(occupancy))) {
            arrput(chosen, occupancy);
        }
    }
    json_t *items = memory_check(json_array());
    EACH_ON_PAGE(occupancy, chosen, page) {
        json_array_append_new(items, describe(*occupancy, &search));
    }
    return respond_page(key, items, page, arrlen(chosen), view->sequence);
}

response_t *serve_nodes(http_request_t *request) {
    return list_nodes(request, "nodes", describe_fully);
}

response_t *serve_tiles(http_request_t *request) {
    return list_nodes(request, "tiles", describe_as_tile);
}

response_t *serve_node(http_request_t *request) {
    AUTO_VIEW *view = monitor_look(request->monitor);
    AUTO_OCCUPANCIES *occupancies = occupancies_of(view);
    EACH(occupancy, occupancies) {
        if (text_equal(occupancy->row.node.spec.name, request->operand)) {
            return respond_json(describe_fully(occupancy, NULL));
        }
    }
    return respond_refusal(request, MHD_HTTP_NOT_FOUND, "there is no node '%s'", request->operand);
}
