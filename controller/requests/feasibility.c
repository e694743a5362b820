#include "controller/requests/feasibility.h"

#include <inttypes.h>
#include <string.h>

#include "controller/sched/placement.h"
#include "controller/state/licenses.h"
#include "controller/state/record_key.h"

static bool check_nodes(cluster_t *cluster, const job_request_t *request, problem_t *problem) {
    AUTO_ARRAY node_entry_t **required = NULL;
    AUTO_ARRAY node_entry_t **both = NULL;
    AUTO_ARRAY node_entry_t **excluded = NULL;
    AUTO_FREE char *error = NULL;
    AUTO_FREE char *lists =
        text_format("%s,%s", text_or(request->required_nodes, ""), text_or(request->excluded_nodes, ""));
    if (!node_table_find_list(&cluster->nodes, request->required_nodes, &required, &error) ||
        !node_table_find_list(&cluster->nodes, request->excluded_nodes, &excluded, &error)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_NODE, "%s", error);
    }
    if (required && excluded && node_table_find_list(&cluster->nodes, lists, &both, &error) &&
        arrlen(both) < arrlen(required) + arrlen(excluded)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_NODE, "a node is both required and excluded");
    }
    int64_t least = demand_of(cluster, request, NULL).min_nodes;
    return !request->max_nodes || least <= request->max_nodes ||
           refuse_with_hint(problem, PROBLEM_NEVER_FITS, "the request needs %" PRId64 " nodes but allows only %" PRId64,
                            least, request->max_nodes);
}

static bool some_node_has_feature(const cluster_t *cluster, const char *feature) {
    EACH(node, cluster->nodes.all) {
        if (texts_contain((*node)->record.features, feature)) {
            return true;
        }
    }
    return false;
}

static bool check_constraint(const cluster_t *cluster, const char *text, bool may_count, problem_t *problem) {
    AUTO_CONSTRAINT constraint = {0};
    AUTO_FREE char *error = NULL;
    if (!constraint_parse(text, &constraint, &error)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_FEATURE, "%s", error);
    }
    if (!may_count && (constraint.counted || constraint.alternatives)) {
        return refuse_with_detail(
            problem, PROBLEM_INVALID_FEATURE,
            "counts and brackets are not supported by Jitney in --prefer, nor counts with --contiguous");
    }
    EACH(token, constraint.tokens) {
        if (token->feature && !some_node_has_feature(cluster, token->feature)) {
            return refuse_with_hint(problem, PROBLEM_INVALID_FEATURE, "no node has the feature %s", token->feature);
        }
    }
    return true;
}

static bool check_features(const cluster_t *cluster, const job_request_t *request, problem_t *problem) {
    return check_constraint(cluster, request->features,
                            !request->contiguous || !strchr(text_or(request->features, ""), '*'), problem) &&
           check_constraint(cluster, request->preferred_features, false, problem);
}

// A host that joins may bring GPUs that GresTypes does not list.
static bool is_known_gres(const cluster_t *cluster, const char *name) {
    if (texts_contain(cluster->conf.settings.gres_types, name)) {
        return true;
    }
    EACH(node, cluster->nodes.all) {
        EACH(kind, (*node)->ledger.kinds) {
            if (text_equal(kind->name, name)) {
                return true;
            }
        }
    }
    return false;
}

static bool check_gres(const cluster_t *cluster, const job_request_t *request, problem_t *problem) {
    AUTO_NEEDS *needs = NULL;
    AUTO_FREE char *error = NULL;
    if (!needs_read(request, &needs, &error)) {
        return refuse_with_detail(problem, PROBLEM_INVALID_GRES, "%s", error);
    }
    EACH(need, needs) {
        if (!is_known_gres(cluster, need->name)) {
            return refuse_with_hint(problem, PROBLEM_INVALID_GRES, "the cluster has no resource named %s", need->name);
        }
    }
    return true;
}

static bool check_licenses(const cluster_t *cluster, const job_request_t *request, problem_t *problem) {
    AUTO_AMOUNTS *licenses = NULL;
    AUTO_FREE char *error = NULL;
    if (!licenses_parse(request->licenses, &licenses, &error)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_LICENSES, "%s", error);
    }
    EACH(license, licenses) {
        int64_t total = licenses_total(cluster, license->name);
        if (license->count > total) {
            return refuse_with_hint(problem, PROBLEM_INVALID_LICENSES, "the cluster has %" PRId64 " of license %s",
                                    total, license->name);
        }
    }
    return true;
}

bool check_wishes(cluster_t *cluster, const job_request_t *request, problem_t *problem) {
    return check_gres(cluster, request, problem) && check_licenses(cluster, request, problem) &&
           check_features(cluster, request, problem) && check_nodes(cluster, request, problem);
}

// What Slurm has a sentence for, found by asking for one thing at a time on one node; or NULL.
static const char *scarce_basic(const demand_t *demand, const candidates_t *candidates) {
    demand_t cpus = {
        .min_nodes = 1, .max_nodes = 1, .cpus_per_task = 1, .min_cpus_per_node = demand->min_cpus_per_node};
    demand_t memory = cpus;
    memory.memory_mb = demand->all_memory ? 0 : demand->memory_mb;
    memory.memory_per_cpu_mb = demand->memory_per_cpu_mb;
    demand_t disk = cpus;
    disk.tmp_disk_mb = demand->tmp_disk_mb;
    const struct {
        const demand_t *demand;
        const char *what;
    } trials[] = {
        {&cpus, "CPU count per node"}, {&memory, "Memory specification"}, {&disk, "Temporary disk specification"}};
    candidates_t any_one = {.partition = &(partition_t){0}, .nodes = candidates->nodes};
    for (size_t row = 0; row < COUNT_OF(trials) && candidates->nodes; row++) {
        if (!placement_exists(trials[row].demand, &any_one, (view_t){.room_on = room_when_empty})) {
            return trials[row].what;
        }
    }
    return NULL;
}

// That of the node which comes nearest to taking its part.
static lack_t least_lack(const demand_t *demand, const candidates_t *candidates) {
    lack_t least = {LACKS_NOTHING};
    EACH(node, candidates->nodes) {
        room_t room = room_when_empty(*node, candidates->partition, NULL);
        lack_t lack = node_lack(demand, candidates, *node, &room);
        if (!lack.kind) {
            return lack;
        }
        least = lack.kind > least.kind || (lack.kind == least.kind && lack.available > least.available) ? lack : least;
    }
    return least;
}

// The code that Slurm has for a misfit under EnforcePartLimits.
static problem_code_t enforced_code(cluster_t *cluster, const demand_t *demand, const partition_entry_t *partition) {
    demand_t anywhere = {.required_nodes = demand->required_nodes};
    AUTO(candidates_clear) candidates_t required = candidates_find(cluster, &anywhere, partition);
    if (required.lacks_required) {
        return PROBLEM_NODES_NOT_IN_PARTITION;
    }
    return demand->min_nodes > arrlen(partition->nodes) ? PROBLEM_INVALID_NODE_COUNT : PROBLEM_NEVER_FITS;
}

static bool explain_misfit(const demand_t *demand, const candidates_t *candidates, problem_code_t code,
                           problem_t *problem) {
    static const char *const units[] = {
        [LACKS_CPUS] = "CPUs",
        [LACKS_PARTITION_CPUS] = "CPUs under MaxCPUsPerNode",
        [LACKS_SOCKETS] = "places for tasks under --ntasks-per-socket",
        [LACKS_MEMORY] = "MB of memory",
    };
    if (candidates->lacks_required) {
        return refuse_with_hint(problem, code, "a required node is not in partition %s, or lacks the features",
                                demand->partition);
    }
    const char *basic = scarce_basic(demand, candidates);
    if (basic) {
        return refuse_with_detail(problem, code, "%s can not be satisfied", basic);
    }
    lack_t lack = least_lack(demand, candidates);
    if (lack.kind) {
        return refuse_with_hint(problem, code,
                                "the job needs %" PRId64
                                " %s%s%s on a node, and those that it can use in partition %s have at most %" PRId64,
                                lack.needed, text_or(lack.name, units[lack.kind]), lack.type ? ":" : "",
                                text_or(lack.type, ""), demand->partition, lack.available);
    }
    return refuse_with_hint(
        problem, code,
        "%" PRId64 " CPUs on %" PRId64 " to %" PRId64 " nodes do not fit the %td usable nodes of partition %s",
        demand_cpu_count(demand), demand->min_nodes, demand->max_nodes, arrlen(candidates->nodes), demand->partition);
}

static void remember_fit(cluster_t *cluster, const char *key) {
    enum { MOST_REMEMBERED = 4096 };
    if (!cluster->known_fits || shlen(cluster->known_fits) == MOST_REMEMBERED) {
        shfree(cluster->known_fits);
        sh_new_strdup(cluster->known_fits);
    }
    shput(cluster->known_fits, key, true);
}

bool check_fit(cluster_t *cluster, const job_request_t *request, const partition_entry_t *partition,
               problem_t *problem) {
    partition_t unlimited = partition->story.current; // limits can be raised, so they make a job wait and no more
    unlimited.min_nodes = unlimited.max_nodes = 0;
    demand_t demand = demand_of(cluster, request, &unlimited);
    demand.max_memory_mb = 0;
    demand.preferred_features = NULL;
    AUTO_FREE char *key = record_key(demand_type(), &demand);
    if (cluster->known_fits && shget(cluster->known_fits, key)) {
        return true;
    }
    AUTO(candidates_clear) candidates_t candidates = candidates_find(cluster, &demand, partition);
    if (!partition->nodes || placement_exists(&demand, &candidates, (view_t){.room_on = room_when_empty})) {
        remember_fit(cluster, key);
        return true;
    }
    bool enforced = cluster->conf.settings.enforce_partition_limits != ENFORCE_NO;
    return explain_misfit(&demand, &candidates,
                          enforced ? enforced_code(cluster, &demand, partition) : PROBLEM_NEVER_FITS, problem);
}
