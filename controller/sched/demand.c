#include "controller/sched/demand.h"

#include "common/limits.h"
#include "common/notation/hostlist.h"
#include "common/protocol/tres.h"
#include "controller/sched/constraint.h"
#include "controller/sched/qos.h"

static const partition_t no_rules = {0};

// The partition's rule if it has one, else the cluster's.
static memory_rule_t prevailing(memory_rule_t partition, memory_rule_t cluster) {
    return partition.per_cpu_mb || partition.per_node_mb ? partition : cluster;
}

static int64_t first_named(int64_t partition, int64_t cluster) {
    return partition ? partition : cluster;
}

static bool names_memory(const job_request_t *request) {
    return request->memory_mb || request->memory_per_cpu_mb || request->memory_per_gpu_mb || request->all_memory;
}

// As in Slurm, asking for more than MaxMemPerCPU buys more CPUs.
static void reckon_memory(demand_t *demand, const job_request_t *request, memory_rule_t usual, memory_rule_t most) {
    bool named = names_memory(request) || demand->memory_per_gpu_mb;
    demand->memory_mb = named ? request->memory_mb : usual.per_node_mb;
    demand->memory_per_cpu_mb = named ? request->memory_per_cpu_mb : usual.per_cpu_mb;
    demand->all_memory = request->all_memory;
    demand->max_memory_mb = most.per_node_mb;
    if (most.per_node_mb && !named) {
        demand->memory_mb = MIN(demand->memory_mb, most.per_node_mb);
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
    demand->cpus_per_gpu = MAX(demand->cpus_per_gpu, howmany(demand->memory_per_gpu_mb, most.per_cpu_mb));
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

static need_t *needs_as_asked(const demand_t *demand) {
    need_t *needs = needs_of(&(job_request_t){
        .gres_per_node = demand->gres_per_node,
        .gres_per_socket = demand->gres_per_socket,
        .gres_per_task = demand->gres_per_task,
        .gres_per_job = demand->gres_per_job,
        .min_sockets = demand->min_sockets,
    });
    if (demand->tasks_per_gpu && !needs_include_gpus(needs)) {
        arrput(needs, ((need_t){.name = text_copy(GPU)}));
    }
    return needs;
}

need_t *demand_needs(const demand_t *demand) {
    need_t *needs = needs_as_asked(demand);
    EACH(need, needs) {
        need->per_task += demand->tasks_per_gpu && need_is_gpu(need);
        need->per_job = need->per_node || need->per_task ? 0 : need->per_job;
    }
    return needs;
}

// The counts of nodes that a request names or implies; 0 where it does not.
typedef struct {
    int64_t least;
    int64_t most;
    int64_t enough; // more could not each have a task and a GPU
} node_range_t;

// Counts of GPUs imply counts of tasks and nodes.
static void follow_gpus(demand_t *demand, const need_t *need, node_range_t *range) {
    if (need->per_job && need->per_node) {
        range->least = range->most = need->per_job / need->per_node;
    }
    if (need->per_job && !demand->tasks) {
        demand->tasks = need->per_task ? need->per_job / need->per_task : need->per_job * demand->tasks_per_gpu;
    }
    if (need->per_node && demand->tasks_per_gpu) {
        demand->tasks_per_node = need->per_node * demand->tasks_per_gpu;
    }
    if (need->per_job) {
        range->enough = range->enough ? MIN(range->enough, need->per_job) : need->per_job;
    }
}

static void reckon_nodes(demand_t *demand, const job_request_t *request, const partition_t *partition,
                         node_range_t range) {
    AUTO_CONSTRAINT constraint = constraint_of(request->features);
    int64_t step = MAX(1, demand->tasks_per_gpu);
    int64_t least = MAX(MAX(1, range.least), count_distinct_names(request->required_nodes));
    least = MAX(least, constraint_node_count(&constraint));
    if (demand->tasks && demand->tasks_per_node) {
        least = MAX(least, howmany(demand->tasks, demand->tasks_per_node));
    }
    if (demand->tasks) {
        range.enough = range.enough ? MIN(range.enough, demand->tasks / step) : demand->tasks / step;
    }
    int64_t most = range.most ? range.most : MAX(range.enough, least);
    most = range.enough ? MIN(most, range.enough) : most;
    most = partition->max_nodes ? MIN(most, partition->max_nodes) : most;
    if (partition->min_nodes <= most) {
        least = MAX(least, partition->min_nodes);
    }
    demand->min_nodes = least;
    demand->max_nodes = MAX(least, most);
    demand->spread = request->spread || (range.most > MAX(range.least, 1) && !request->fewest_nodes);
    demand->tasks = demand->tasks ? MAX(demand->tasks, least * step) : 0;
}

// DefCpuPerGPU and DefMemPerGPU stand in only where the request says nothing of CPUs or of memory.
static void reckon_per_gpu(demand_t *demand, const job_request_t *request, const partition_t *partition,
                           const settings_t *settings) {
    int64_t usual_cpus = first_named(partition->default_cpus_per_gpu, settings->default_cpus_per_gpu);
    int64_t usual_mb = first_named(partition->default_memory_per_gpu_mb, settings->default_memory_per_gpu_mb);
    demand->cpus_per_gpu = request->cpus_per_gpu || request->cpus_per_task ? request->cpus_per_gpu : usual_cpus;
    demand->memory_per_gpu_mb = names_memory(request) ? request->memory_per_gpu_mb : usual_mb;
}

int64_t partition_usual_minutes(const partition_t *partition) {
    int64_t minutes =
        partition->default_time_minutes > 0 ? partition->default_time_minutes : partition->max_time_minutes;
    return minutes > 0 ? minutes : UNLIMITED;
}

static int64_t reckon_time_limit(const job_request_t *request, const partition_t *partition) {
    int64_t asked = request->time_limit_minutes;
    int64_t usual = request->usual_time_limit ? partition_usual_minutes(partition) : UNLIMITED;
    return usual != UNLIMITED && (asked == UNLIMITED || usual < asked) ? MAX(usual, request->time_min_minutes) : asked;
}

static bool is_sharing(const job_request_t *request, const partition_t *partition) {
    bool willing = request->oversubscribe && !request->exclusive;
    return partition_most_holders(partition) > 1 && (partition->sharing == SHARING_FORCE || willing);
}

static demand_t demand_as_asked(const job_request_t *request, const partition_t *partition,
                                const settings_t *settings) {
    return (demand_t){
        .partition = partition->name,
        .time_limit_minutes = reckon_time_limit(request, partition),
        .even = request->spread,
        .contiguous = request->contiguous,
        .least_loaded = partition->least_loaded || settings->least_loaded,
        .tasks = request->tasks,
        .tasks_per_node = request->tasks_per_node,
        .tasks_per_socket = request->tasks_per_socket,
        .tasks_per_core = request->tasks_per_core ? request->tasks_per_core : settings->one_task_per_core,
        .tasks_per_gpu = request->tasks_per_gpu,
        .cpus_per_task = MAX(1, request->cpus_per_task),
        .min_cpus_per_node = request->min_cpus_per_node,
        .threads_per_core = request->threads_per_core,
        .min_sockets = request->min_sockets,
        .min_cores_per_socket = request->min_cores_per_socket,
        .shares_memory = settings->ignore_memory,
        .tmp_disk_mb = request->tmp_disk_mb,
        .exclusive = request->exclusive || partition->sharing == SHARING_EXCLUSIVE || settings->whole_nodes,
        .sharing = is_sharing(request, partition),
        .most_holders = partition_most_holders(partition),
        .overcommit = request->overcommit,
        .gres_per_node = request->gres_per_node,
        .gres_per_socket = request->gres_per_socket,
        .gres_per_task = request->gres_per_task,
        .gres_per_job = request->gres_per_job,
        .required_nodes = request->required_nodes,
        .excluded_nodes = request->excluded_nodes,
        .features = request->features,
        .preferred_features = request->preferred_features,
        .licenses = request->licenses,
    };
}

demand_t demand_of(const cluster_t *cluster, const job_request_t *request, const partition_t *partition) {
    const settings_t *settings = &cluster->conf.settings;
    partition_t lifted = qos_lift_limits(cluster, request, partition ? partition : &no_rules);
    partition = &lifted;
    demand_t demand = demand_as_asked(request, partition, settings);
    AUTO_NEEDS *needs = needs_as_asked(&demand);
    node_range_t range = {.least = request->min_nodes, .most = request->max_nodes};
    EACH(need, needs) {
        if (need_is_gpu(need)) {
            follow_gpus(&demand, need, &range);
            reckon_per_gpu(&demand, request, partition, settings);
        }
    }
    reckon_nodes(&demand, request, partition, range);
    reckon_memory(&demand, request, prevailing(partition->default_memory, settings->default_memory),
                  prevailing(partition->max_memory, settings->max_memory));
    const partition_entry_t *entry =
        demand.all_memory && partition->name ? partition_find(cluster, partition->name) : NULL;
    if (entry) {
        demand.memory_mb = MIN(entry->least_memory_mb, first_named(demand.max_memory_mb, INT64_MAX));
    }
    int64_t tasks_on_each = demand.overcommit ? 1 : MAX(1, demand.tasks_per_node);
    demand.min_cpus_per_node = MAX(demand.min_cpus_per_node, tasks_on_each * demand.cpus_per_task);
    return demand;
}

int64_t demand_task_count(const demand_t *demand) {
    return demand->tasks ? demand->tasks
                         : demand->min_nodes * MAX(MAX(1, demand->tasks_per_gpu), demand->tasks_per_node);
}

// No cluster has this much, so a product that would overflow may stop here.
static int64_t capped_product(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static int64_t need_total(const demand_t *demand, const need_t *need) {
    int64_t for_tasks = need->per_task * (demand_task_count(demand) / MAX(1, demand->tasks_per_gpu));
    return MAX(MAX(need->per_job, for_tasks), capped_product(need->per_node, demand->min_nodes));
}

static int64_t gpu_count(const demand_t *demand) {
    AUTO_NEEDS *needs = demand_needs(demand);
    int64_t count = 0;
    EACH(need, needs) {
        count += need_is_gpu(need) ? need_total(demand, need) : 0;
    }
    return count;
}

int64_t demand_cpu_count(const demand_t *demand) {
    int64_t for_tasks = demand->overcommit ? 0 : demand_task_count(demand) * demand->cpus_per_task;
    int64_t for_gpus = demand->cpus_per_gpu ? capped_product(demand->cpus_per_gpu, gpu_count(demand)) : 0;
    return MAX(MAX(for_tasks, for_gpus), capped_product(demand->min_nodes, demand->min_cpus_per_node));
}

int64_t demand_memory_mb(const demand_t *demand) {
    if (demand->memory_per_gpu_mb) {
        return capped_product(demand->memory_per_gpu_mb, gpu_count(demand));
    }
    return demand->memory_per_cpu_mb ? capped_product(demand->memory_per_cpu_mb, demand_cpu_count(demand))
                                     : capped_product(demand->memory_mb, demand->min_nodes);
}

amount_t *demand_tres(const demand_t *demand) {
    amount_t *tres = NULL;
    tres_add(&tres, TRES_CPU, demand_cpu_count(demand));
    tres_add(&tres, TRES_MEMORY, demand_memory_mb(demand));
    tres_add(&tres, TRES_NODE, demand->min_nodes);
    AUTO_NEEDS *needs = demand_needs(demand);
    EACH(need, needs) {
        tres_add_gres(&tres, need->name, need->type, need_total(demand, need));
    }
    tres_add_licenses(&tres, demand->licenses);
    return tres;
}

limit_t demand_check_limits(const cluster_t *cluster, const job_request_t *request, const partition_t *partition) {
    partition_t lifted = qos_lift_limits(cluster, request, partition);
    partition = &lifted;
    demand_t demand = demand_of(cluster, request, partition);
    if (demand.min_nodes < partition->min_nodes || (partition->max_nodes && demand.min_nodes > partition->max_nodes)) {
        return LIMIT_NODES;
    }
    if (partition->max_time_minutes &&
        (demand.time_limit_minutes == UNLIMITED || demand.time_limit_minutes > partition->max_time_minutes)) {
        return LIMIT_TIME;
    }
    int64_t asked_mb = MAX(demand.memory_mb, capped_product(request->memory_per_cpu_mb, demand.min_cpus_per_node));
    asked_mb = MAX(asked_mb, request->memory_per_gpu_mb);
    return demand.max_memory_mb && asked_mb > demand.max_memory_mb ? LIMIT_MEMORY : WITHIN_LIMITS;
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
