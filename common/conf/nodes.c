#include "common/conf/nodes.h"

#include <inttypes.h>
#include <strings.h>

#include "common/conf/apply.h"
#include "common/conf/members.h"
#include "common/conf/names.h"
#include "common/conf/topology.h"
#include "common/limits.h"
#include "common/notation/hostlist.h"

#define REASON_IF_NONE "Set in slurm.conf"

// Where each name is defined.
typedef struct {
    char *key;
    place_t value;
} definition_t;

static bool check_new_name(definition_t **definitions, const char *name, place_t place, char **error) {
    if (!name_check(name, error)) {
        return false;
    }
    if (strcasecmp(name, "ALL") == 0) {
        return fail(error, "that word stands for every node");
    }
    const definition_t *earlier = shgetp_null(*definitions, name);
    if (earlier) {
        return fail(error, "it is already defined at %s:%" PRId64, earlier->value.file, earlier->value.line);
    }
    if (shlen(*definitions) == MAX_NODES) {
        return fail(error, "it is past the limit of %d nodes", MAX_NODES);
    }
    shput(*definitions, name, place);
    return true;
}

// A reason goes with a node that is out of service, and only with one.
static void settle_reason(node_spec_t *spec) {
    bool out_of_service = spec->starts_down || spec->starts_drained;
    text_set(&spec->reason, out_of_service ? text_or(spec->reason, REASON_IF_NONE) : NULL);
}

static void add_nodes(const pair_t *head, const node_spec_t *spec, definition_t **definitions, conf_t *conf,
                      findings_t *findings) {
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    if (!hostlist_expand(head->value, &names, &error) || !names) {
        findings_add_mistake(findings, head->place, "NodeName: %s", text_or(error, "the name is missing"));
    }
    EACH(name, names) {
        if (!check_new_name(definitions, *name, head->place, &error)) {
            findings_add_mistake(findings, head->place, "node %s: %s", *name, error);
            return;
        }
        arrput(conf->nodes, node_spec_copy(spec));
        arrlast(conf->nodes).name = text_copy(*name);
    }
}

static bool finish_spec(node_line_t *line, place_t place, findings_t *findings) {
    hardware_t hardware = {0};
    if (!topology_resolve(line, place, &hardware, findings)) {
        return false;
    }
    line->spec.hardware = hardware;
    if (line->spec.reserved_memory_mb >= hardware.memory_mb) {
        findings_add_remark(findings, place, "MemSpecLimit leaves jobs none of RealMemory=%" PRId64 ", and is ignored",
                            hardware.memory_mb);
        line->spec.reserved_memory_mb = 0;
    }
    settle_reason(&line->spec);
    return true;
}

void nodes_read(pair_t *const *lines, conf_t *conf, findings_t *findings) {
    definition_t *definitions = NULL;
    sh_new_arena(definitions);
    AUTO_RECORD(node_line) defaults = {0};
    apply_presets(&node_keys, &defaults, NULL);
    EACH(pairs, lines) {
        const pair_t *head = *pairs;
        if (strcasecmp(head->value, "DEFAULT") == 0) {
            apply_pairs(&node_keys, *pairs, &defaults, findings, NULL);
            continue;
        }
        int64_t mistakes_before = findings->mistake_count;
        AUTO_RECORD(node_line) line = node_line_copy(&defaults);
        apply_pairs(&node_keys, *pairs, &line, findings, NULL);
        if (findings->mistake_count == mistakes_before && finish_spec(&line, head->place, findings)) {
            add_nodes(head, &line.spec, &definitions, conf, findings);
        }
    }
    shfree(definitions);
    conf->node_defaults = TAKE(defaults.spec);
}

void down_nodes_read(pair_t *const *lines, conf_t *conf, findings_t *findings) {
    EACH(pairs, lines) {
        AUTO_RECORD(node_line) line = {0};
        apply_presets(&down_node_keys, &line, NULL);
        apply_pairs(&down_node_keys, *pairs, &line, findings, NULL);
        settle_reason(&line.spec);
        AUTO_ARRAY size_t *members = NULL;
        AUTO_FREE char *error = NULL;
        members_check(conf, *pairs, findings);
        members_in_file(conf, (*pairs)->value, &members, &error);
        EACH(member, members) {
            node_spec_t *node = &conf->nodes[*member];
            node->starts_future = line.spec.starts_future;
            node->starts_down = line.spec.starts_down;
            node->starts_drained = line.spec.starts_drained;
            text_set(&node->reason, line.spec.reason);
        }
    }
}

static bool check_set_name(const conf_t *conf, const char *name, char **error) {
    if (!name_check(name, error)) {
        return false;
    }
    AUTO_ARRAY size_t *members = NULL;
    AUTO_FREE char *unknown = NULL;
    return !members_in_file(conf, name, &members, &unknown) || fail(error, "that name already stands for nodes");
}

void node_sets_read(pair_t *const *lines, conf_t *conf, findings_t *findings) {
    EACH(pairs, lines) {
        AUTO_RECORD(node_set) set = {0};
        apply_pairs(&node_set_keys, *pairs, &set, findings, NULL);
        members_check(&(conf_t){.nodes = conf->nodes}, pairs_find(*pairs, "Nodes"), findings); // sets do not nest
        AUTO_FREE char *error = NULL;
        if (check_set_name(conf, set.name, &error)) {
            arrput(conf->node_sets, TAKE(set));
        } else {
            findings_add_mistake(findings, (*pairs)->place, "NodeSet=%s: %s", text_or(set.name, ""), error);
        }
    }
}
