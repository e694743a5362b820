#include "controller/sched/demand.h"

#include "common/limits.h"
#include "common/notation/hostlist.h"
#include "common/protocol/tres.h"

static const partition_t no_rules = {0};

// The partition's rule if it has one, else the cluster's.
static memory_rule_t prevailing(memory_rule_t partition, memory_rule_t cluster) {
    return partition.per_cpu_mb || partition.per_node_mb ? partition : cluster;
}

// As in Slurm, asking for more than MaxMemPerCPU buys more CPUs.
static void reckon_memory(demand_t *demand, const job_request_t *request, memory_rule_t usual, memory_rule_t most) {
    bool named = request->memory_mb || request->memory_per_cpu_mb || request->all_memory;
    demand->memory_mb = named ? request->memory_mb : usual.per_node_mb;
    demand->memory_per_cpu_mb = named ? request->memory_per_cpu_mb : usual.per_cpu_mb;
    demand->all_memory = request->all_memory && !most.per_node_mb;
    if (most.per_node_mb && (request->all_memory || (!named && demand->memory_mb > most.per_node_mb))) {
        demand->memory_mb = most.per_node_mb;
    }
    if (!most.per_cpu_mb) {
        return;
    }
    if (demand->memory_per_cpu_mb > most.per_cpu_mb) {
        int64_t factor = named ? howmany(demand->memory_per_cpu_mb, most.per_cpu_mb) : 1;
        demand->cpus_per_task = MIN(demand->cpus_per_task * MIN(factor, MAX_NODE_CPUS + 1), MAX_NODE_CPUS + 1);
        demand->memory_per_cpu_mb = MIN(howmany(demand->memory_per_cpu_mb, factor), most.per_cpu_mb);
    }
    demand->min_cpus_per_node = MAX(demand->min_cpus_per_node, howmany(demand->memory_mb, most.per_cpu_mb));
    demand->exclusive |= demand->all_memory;
}

static int64_t count_distinct_names(const char *list) {
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    if (text_is_empty(list) || !hostlist_expand(list, &names, &error)) {
        return 0;
    }
    hostlist_sort(names);
    int64_t count = 0;
    EACH(name, names) {
        count += name == names || !text_equal(name[-1], *name);
    }
    return count;
}

static void reckon_nodes(demand_t *demand, const job_request_t *request, const partition_t *partition) {
    int64_t least = MAX(MAX(1, request->min_nodes), count_distinct_names(request->required_nodes));
    if (request->tasks && request->tasks_per_node) {
        least = MAX(least, howmany(request->tasks, request->tasks_per_node));
    }
    int64_t most = request->max_nodes ? request->max_nodes : MAX(request->tasks, least);
    most = request->tasks ? MIN(most, request->tasks) : most;
    most = partition->max_nodes ? MIN(most, partition->max_nodes) : most;
    if (partition->min_nodes <= most) {
        least = MAX(least, partition->min_nodes);
    }
    demand->min_nodes = least;
    demand->max_nodes = MAX(least, most);
    demand->spread = request->max_nodes > MAX(request->min_nodes, 1);
    demand->tasks = request->tasks ? MAX(request->tasks, least) : 0;
}

demand_t demand_of(const cluster_t *cluster, const job_request_t *request, const partition_t *partition) {
    const settings_t *settings = &cluster->conf.settings;
    partition = partition ? partition : &no_rules;
    demand_t demand = {
        .partition = partition->name,
        .tasks_per_node = request->tasks_per_node,
        .cpus_per_task = MAX(1, request->cpus_per_task),
        .min_cpus_per_node = request->min_cpus_per_node,
        .shares_memory = settings->ignore_memory,
        .tmp_disk_mb = request->tmp_disk_mb,
        .exclusive = request->exclusive || partition->sharing == SHARING_EXCLUSIVE || settings->whole_nodes,
        .overcommit = request->overcommit,
        .required_nodes = request->required_nodes,
        .excluded_nodes = request->excluded_nodes,
        .features = request->features,
        .licenses = request->licenses,
    };
    reckon_nodes(&demand, request, partition);
    reckon_memory(&demand, request, prevailing(partition->default_memory, settings->default_memory),
                  prevailing(partition->max_memory, settings->max_memory));
    int64_t tasks_on_each = demand.overcommit ? 1 : MAX(1, demand.tasks_per_node);
    demand.min_cpus_per_node = MAX(demand.min_cpus_per_node, tasks_on_each * demand.cpus_per_task);
    return demand;
}

int64_t demand_task_count(const demand_t *demand) {
    return demand->tasks ? demand->tasks : demand->min_nodes * MAX(1, demand->tasks_per_node);
}

// No cluster has this much, so a product that would overflow may stop here.
static int64_t capped_product(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

int64_t demand_cpu_count(const demand_t *demand) {
    int64_t for_tasks = demand->overcommit ? 0 : demand_task_count(demand) * demand->cpus_per_task;
    return MAX(for_tasks, capped_product(demand->min_nodes, demand->min_cpus_per_node));
}

int64_t demand_memory_mb(const demand_t *demand) {
    return demand->memory_per_cpu_mb ? capped_product(demand->memory_per_cpu_mb, demand_cpu_count(demand))
                                     : capped_product(demand->memory_mb, demand->min_nodes);
}

amount_t *demand_tres(const demand_t *demand) {
    amount_t *tres = NULL;
    tres_add(&tres, TRES_CPU, demand_cpu_count(demand));
    tres_add(&tres, TRES_MEMORY, demand_memory_mb(demand));
    tres_add(&tres, TRES_NODE, demand->min_nodes);
    tres_add_licenses(&tres, demand->licenses);
    return tres;
}

limit_t demand_check_limits(const cluster_t *cluster, const job_request_t *request, const partition_t *partition) {
    demand_t demand = demand_of(cluster, request, partition);
    if (demand.min_nodes < partition->min_nodes || (partition->max_nodes && demand.min_nodes > partition->max_nodes)) {
        return LIMIT_NODES;
    }
    if (partition->max_time_minutes &&
        (request->time_limit_minutes == UNLIMITED || request->time_limit_minutes > partition->max_time_minutes)) {
        return LIMIT_TIME;
    }
    int64_t most_mb = prevailing(partition->max_memory, cluster->conf.settings.max_memory).per_node_mb;
    int64_t asked_mb = MAX(demand.memory_mb, capped_product(request->memory_per_cpu_mb, demand.min_cpus_per_node));
    return most_mb && asked_mb > most_mb ? LIMIT_MEMORY : WITHIN_LIMITS;
}

partition_entry_t **partitions_of_request(const cluster_t *cluster, const job_request_t *request) {
    AUTO_TEXTS char **names = text_split(request->partition, ",");
    partition_entry_t **partitions = NULL;
    EACH(name, names) {
        partition_entry_t *partition = partition_find(cluster, *name);
        if (partition) {
            arrput(partitions, partition);
        }
    }
    return partitions;
}
