#include "controller/sched/step_layout.h"

#include <assert.h>
#include <inttypes.h>

#include "common/limits.h"
#include "common/notation/hostlist.h"
#include "common/protocol/tres.h"
#include "controller/sched/step_ranks.h"
#include "controller/sched/step_room.h"

// One of the job's nodes, in one try at a layout.
typedef struct {
    const share_t *whole;
    share_t *room;
    int64_t listed;   // how often the step names it; once, unless the distribution is arbitrary
    int64_t capacity; // in tasks
    bool chosen;
} site_t;

typedef struct {
    char *key;
    int64_t value;
} name_count_t;

typedef struct {
    const cluster_t *cluster;
    const job_entry_t *job;
    step_t *step;
    name_count_t *required;
    name_count_t *excluded;
    amount_t *gres_per_node;
    amount_t *gres_per_task;
    amount_t *gres_per_step;
    bool follows_job; // each node gets the tasks that the job has there
} layout_t;

static void layout_clear(layout_t *layout) {
    shfree(layout->required);
    shfree(layout->excluded);
    amounts_free(&layout->gres_per_node);
    amounts_free(&layout->gres_per_task);
    amounts_free(&layout->gres_per_step);
}

static void count_names(char *const *names, bool repeats, name_count_t **counts) {
    sh_new_strdup(*counts);
    EACH(name, names) {
        int64_t earlier = repeats ? shget(*counts, *name) : 0;
        shput(*counts, *name, earlier + 1);
    }
}

static bool read_list(const char *list, name_count_t **counts, problem_t *problem) {
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    if (!text_is_empty(list) && !hostlist_expand(list, &names, &error)) {
        return refuse_with_detail(problem, PROBLEM_INVALID_NODE, "%s", error);
    }
    count_names(names, false, counts);
    return true;
}

static bool read_gres(const char *text, amount_t **amounts, problem_t *problem) {
    AUTO_FREE char *error = NULL;
    return text_is_empty(text) || gres_parse(text, amounts, &error) ||
           refuse_with_hint(problem, PROBLEM_INVALID_GRES, "%s", error);
}

static bool check_required_nodes(layout_t *layout, problem_t *problem) {
    for (ptrdiff_t index = 0; index < shlen(layout->required); index++) {
        const char *name = layout->required[index].key;
        if (!job_find_share(job_record(layout->job), name) || shget(layout->excluded, name)) {
            return refuse_with_hint(problem, PROBLEM_NEVER_FITS, "%.60s is not among the job's nodes, or is excluded",
                                    name);
        }
    }
    return true;
}

static bool read_gres_per_socket(layout_t *layout, problem_t *problem) {
    const job_request_t *request = &layout->step->request;
    AUTO_AMOUNTS *amounts = NULL;
    bool good = read_gres(request->gres_per_socket, &amounts, problem);
    EACH(kind, amounts) {
        int64_t count = MIN(kind->count, MAX_NODE_DEVICES) * MAX(request->min_sockets, 1);
        amounts_add(&layout->gres_per_node, kind->name, kind->type, count);
    }
    return good;
}

// --ntasks-per-gpu counts the tasks, of the GPUs that the step names in all, or else of the job's.
static void imply_tasks(layout_t *layout) {
    job_request_t *request = &layout->step->request;
    if (request->tasks_per_gpu && !request->tasks) {
        AUTO_AMOUNTS *tres = job_allocated_tres(job_record(layout->job));
        int64_t named = amounts_count(layout->gres_per_step, GPU, NULL);
        int64_t gpus = named ? named : amounts_count(tres, "gres/" GPU, NULL);
        request->tasks = MIN(gpus, MAX_TASKS) * request->tasks_per_gpu;
    }
}

static bool read_request(layout_t *layout, problem_t *problem) {
    const step_t *step = layout->step;
    const job_request_t *request = &step->request;
    if (step->wishes.distribution == DISTRIBUTE_ARBITRARY) {
        count_names(step->wishes.task_nodes, true, &layout->required);
    } else if (!read_list(request->required_nodes, &layout->required, problem)) {
        return false;
    }
    return read_list(request->excluded_nodes, &layout->excluded, problem) && check_required_nodes(layout, problem) &&
           read_gres(request->gres_per_node, &layout->gres_per_node, problem) &&
           read_gres_per_socket(layout, problem) &&
           read_gres(request->gres_per_task, &layout->gres_per_task, problem) &&
           read_gres(request->gres_per_job, &layout->gres_per_step, problem);
}

// A job that holds no memory on a node puts no limit on what its steps ask for there.
static int64_t memory_capacity(const layout_t *layout, const site_t *site) {
    const job_request_t *request = &layout->step->request;
    if (!site->whole->memory_mb) {
        return INT64_MAX;
    }
    if (request->memory_per_cpu_mb) {
        return site->room->memory_mb / request->memory_per_cpu_mb / layout->step->cpus_per_task;
    }
    return request->memory_mb <= site->room->memory_mb ? INT64_MAX : 0;
}

static int64_t gres_capacity(const layout_t *layout, const site_t *site) {
    int64_t capacity = INT64_MAX;
    EACH(kind, layout->gres_per_node) {
        capacity = share_count_gres(site->room, kind) < kind->count ? 0 : capacity;
    }
    EACH(kind, layout->gres_per_step) {
        capacity = kind->count && !share_count_gres(site->room, kind) ? 0 : capacity;
    }
    EACH(kind, layout->gres_per_task) {
        capacity = kind->count ? MIN(capacity, share_count_gres(site->room, kind) / kind->count) : capacity;
    }
    return capacity;
}

static int64_t capacity_of(const layout_t *layout, const site_t *site) {
    const step_t *step = layout->step;
    const job_request_t *request = &step->request;
    int64_t free_cpus = arrlen(site->room->cpus);
    if (!free_cpus || (!step->wishes.exact && free_cpus < arrlen(site->whole->cpus))) {
        return 0;
    }
    int64_t capacity = layout->follows_job ? site->whole->tasks
                       : request->overcommit
                           ? INT64_MAX
                           : free_cpus / step_cpus_held_per_task(step, job_record(layout->job), site->whole);
    capacity = MIN(capacity, request->tasks_per_node ? request->tasks_per_node : INT64_MAX);
    capacity = MIN(capacity, MIN(memory_capacity(layout, site), gres_capacity(layout, site)));
    return MIN(capacity, layout->cluster->conf.settings.max_tasks_per_node);
}

static site_t *list_sites(layout_t *layout, share_t *room) {
    const share_t *shares = job_record(layout->job)->shares;
    site_t *sites = NULL;
    for (ptrdiff_t index = layout->step->wishes.first_node; index < arrlen(shares); index++) {
        site_t site = {.whole = &shares[index], .room = &room[index]};
        site.listed = shget(layout->required, shares[index].node);
        site.capacity = capacity_of(layout, &site);
        if (!shget(layout->excluded, shares[index].node)) {
            arrput(sites, site);
        }
    }
    return sites;
}

typedef struct {
    int64_t least;
    int64_t wanted; // more are taken only if the tasks need them
    int64_t most;
} node_counts_t;

// Without --nodes a step has the nodes that it names, or else all that its tasks can reach.
static node_counts_t node_counts_of(const layout_t *layout, int64_t site_count) {
    const job_request_t *request = &layout->step->request;
    int64_t named = shlen(layout->required);
    int64_t most =
        MIN(request->max_nodes ? request->max_nodes : site_count, request->tasks ? request->tasks : INT64_MAX);
    if (request->min_nodes) {
        return (node_counts_t){MAX(request->min_nodes, named), most, most};
    }
    if (named) {
        return (node_counts_t){named, named, most};
    }
    if (request->tasks && request->tasks_per_node) {
        int64_t filled = (request->tasks + request->tasks_per_node - 1) / request->tasks_per_node;
        return (node_counts_t){1, MIN(filled, most), most};
    }
    return (node_counts_t){request->tasks ? 1 : MAX(most, 1), most, most};
}

// The first of those not chosen that can take `tasks`, or else the one that can take the most.
static site_t *next_site(site_t *sites, int64_t tasks) {
    site_t *best = NULL;
    EACH(site, sites) {
        if (!site->chosen && site->capacity >= MAX(tasks, 1)) {
            return site;
        }
        best = !site->chosen && site->capacity > (best ? best->capacity : 0) ? site : best;
    }
    return best;
}

// Returns the number of tasks, or 0 if they do not fit.
static int64_t choose_sites(const layout_t *layout, site_t *sites) {
    const job_request_t *request = &layout->step->request;
    node_counts_t counts = node_counts_of(layout, arrlen(sites));
    int64_t per_node = request->tasks ? 1 : MAX(request->tasks_per_node, 1);
    int64_t chosen = 0;
    int64_t capacity = 0;
    EACH(site, sites) {
        site->capacity = site->capacity >= MAX(per_node, site->listed) ? site->capacity : 0;
        site->chosen = site->listed && site->capacity;
        chosen += site->chosen;
        capacity += site->chosen ? site->capacity : 0;
    }
    if (chosen < shlen(layout->required)) {
        return 0;
    }
    while (chosen < counts.wanted || (capacity < request->tasks && chosen < counts.most)) {
        int64_t nodes_left = MAX(counts.wanted - chosen, 1);
        site_t *site = next_site(sites, (request->tasks - capacity + nodes_left - 1) / nodes_left);
        if (!site) {
            break;
        }
        site->chosen = true;
        chosen++;
        capacity += site->capacity;
    }
    int64_t tasks = request->tasks ? request->tasks : chosen * per_node;
    return chosen >= counts.least && chosen <= tasks && capacity >= tasks ? tasks : 0;
}

static bool take_cpus(const layout_t *layout, const site_t *site, share_t *share) {
    const step_t *step = layout->step;
    int64_t for_tasks = share->tasks * step_cpus_held_per_task(step, job_record(layout->job), site->whole);
    int64_t for_gpus = step->request.cpus_per_gpu * share_count_gres(share, &(amount_t){.name = GPU});
    int64_t count = step->wishes.exact ? MAX(for_tasks, for_gpus) : INT64_MAX;
    for (int64_t index = 0; index < MIN(count, arrlen(site->room->cpus)); index++) {
        arrput(share->cpus, site->room->cpus[index]);
    }
    share->threads = site->whole->threads;
    return arrlen(share->cpus) >= for_gpus;
}

static void take_gres(const layout_t *layout, share_t *room, share_t *share) {
    if (!step_names_gres(layout->step)) {
        const share_t *whole = job_find_share(job_record(layout->job), share->node);
        EACH(gres, whole->gres) {
            arrput(share->gres, gres_share_copy(gres));
        }
    }
    EACH(kind, layout->gres_per_node) {
        share_move_gres(room, share, kind, kind->count);
    }
    EACH(kind, layout->gres_per_task) {
        share_move_gres(room, share, kind, kind->count * share->tasks - share_count_gres(share, kind));
    }
}

// As evenly as the nodes allow.
static bool take_gres_of_step(const layout_t *layout, site_t *const *chosen, step_part_t *parts) {
    assert(arrlen(parts) > 0);
    EACH(kind, layout->gres_per_step) {
        int64_t left = kind->count;
        EACH(part, parts) {
            left -= share_count_gres(&part->share, kind);
        }
        for (int64_t before = 0; left > 0 && left != before;) {
            before = left;
            int64_t each = MAX(left / arrlen(parts), 1);
            EACH(part, parts) {
                left -= share_move_gres(chosen[part - parts]->room, &part->share, kind, MIN(each, left));
            }
        }
        if (left > 0) {
            return false;
        }
    }
    return true;
}

static int64_t memory_of(const layout_t *layout, const site_t *site, const share_t *share) {
    const job_request_t *request = &layout->step->request;
    if (request->memory_per_gpu_mb) {
        return request->memory_per_gpu_mb * share_count_gres(share, &(amount_t){.name = GPU});
    }
    int64_t cpus = arrlen(share->cpus);
    if (request->memory_mb || request->memory_per_cpu_mb) {
        return request->memory_mb + request->memory_per_cpu_mb * MIN(cpus, share->tasks * layout->step->cpus_per_task);
    }
    return MIN(job_record(layout->job)->memory_per_cpu_mb ? job_record(layout->job)->memory_per_cpu_mb * cpus
                                                          : INT64_MAX,
               site->whole->memory_mb);
}

static bool fill_parts(const layout_t *layout, site_t *sites, int64_t tasks, step_part_t **parts) {
    AUTO_ARRAY site_t **chosen = NULL;
    EACH(site, sites) {
        if (site->chosen) {
            arrput(chosen, site);
            arrput(*parts, ((step_part_t){.share = {.node = text_copy(site->whole->node), .tasks = site->capacity}}));
        }
    }
    assert(chosen && arrlen(*parts) == arrlen(chosen));
    ranks_deal(*parts, tasks, &layout->step->wishes);
    EACH(part, *parts) {
        take_gres(layout, chosen[part - *parts]->room, &part->share);
    }
    bool fits = take_gres_of_step(layout, chosen, *parts);
    EACH(part, *parts) {
        const site_t *site = chosen[part - *parts];
        fits &= take_cpus(layout, site, &part->share);
        part->share.memory_mb = memory_of(layout, site, &part->share);
        fits &= !step_names_memory(layout->step) || !site->whole->memory_mb ||
                part->share.memory_mb <= site->room->memory_mb;
    }
    return fits;
}

// The step keeps the parts of the last try.
static bool try_layout(layout_t *layout, bool minds_others) {
    AUTO(step_room_free) share_t *room = step_room(layout->job, minds_others);
    AUTO_ARRAY site_t *sites = list_sites(layout, room);
    int64_t tasks = choose_sites(layout, sites);
    AUTO_RECORD(step) earlier = {.parts = TAKE(layout->step->parts)};
    return tasks && fill_parts(layout, sites, tasks, &layout->step->parts);
}

// So that a plain srun agrees with SLURM_TASKS_PER_NODE.
static bool has_shape_of_job(const job_t *job, const step_t *step) {
    int64_t tasks = 0;
    EACH(share, job->shares) {
        tasks += share->tasks;
    }
    bool is_free = step->wishes.distribution == DISTRIBUTE_BLOCK || step->wishes.distribution == DISTRIBUTE_CYCLIC;
    return is_free && !step->wishes.pack && !step->wishes.exact && step->request.tasks == tasks;
}

// What the step takes over from its job, it gives up rather than not fit.
static bool find_shape(layout_t *layout) {
    const job_t *job = job_record(layout->job);
    int64_t named_cpus = layout->step->request.cpus_per_task;
    const struct {
        bool applies;
        bool follows_job;
        int64_t cpus_per_task;
    } shapes[] = {
        {has_shape_of_job(job, layout->step), true, MAX(job->request.cpus_per_task, 1)},
        {!named_cpus && job->request.cpus_per_task > 1, false, job->request.cpus_per_task},
        {true, false, MAX(named_cpus, 1)},
    };
    for (size_t row = 0; row < COUNT_OF(shapes); row++) {
        layout->follows_job = shapes[row].follows_job;
        layout->step->cpus_per_task = shapes[row].cpus_per_task;
        if (shapes[row].applies && try_layout(layout, false)) {
            return true;
        }
    }
    return false;
}

// As in Slurm, --cpus-per-task with no count of tasks gives as many as the job's CPUs on the step's nodes hold.
static bool fill_cpus(layout_t *layout) {
    step_t *step = layout->step;
    job_request_t *request = &step->request;
    if (!request->cpus_per_task || request->tasks || request->tasks_per_node || layout->gres_per_task) {
        return true;
    }
    const job_t *job = job_record(layout->job);
    EACH(part, step->parts) {
        const share_t *whole = job_find_share(job, part->share.node);
        request->tasks += MAX(arrlen(whole->cpus) / step_cpus_held_per_task(step, job, whole), 1);
    }
    return find_shape(layout);
}

// The cause is found by asking for less and less.
static bool explain_misfit(layout_t *layout, problem_t *problem) {
    step_t *step = layout->step;
    job_request_t *request = &step->request;
    int64_t node_count = arrlen(job_record(layout->job)->shares);
    if (request->min_nodes > node_count - step->wishes.first_node || step->wishes.first_node >= node_count) {
        return refuse_with_hint(problem, PROBLEM_INVALID_NODE_COUNT, "the job has %" PRId64 " nodes", node_count);
    }
    request->memory_mb = request->memory_per_cpu_mb = request->memory_per_gpu_mb = 0;
    if (find_shape(layout)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_MEMORY, "the job has less memory than that");
    }
    amounts_free(&layout->gres_per_node);
    amounts_free(&layout->gres_per_task);
    amounts_free(&layout->gres_per_step);
    if (find_shape(layout)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_GRES, "the job has fewer generic resources than that");
    }
    return refuse_with_hint(problem, PROBLEM_TOO_MANY_CPUS, "%s",
                            request->overcommit ? "no node takes more tasks than MaxTasksPerNode"
                                                : "the job has too few CPUs on those nodes; --overcommit shares them");
}

bool step_lay_out(const cluster_t *cluster, const job_entry_t *job, step_t *step, problem_t *problem) {
    AUTO(layout_clear) layout_t layout = {.cluster = cluster, .job = job, .step = step};
    if (!read_request(&layout, problem)) {
        return false;
    }
    imply_tasks(&layout);
    if (!find_shape(&layout) || !fill_cpus(&layout)) {
        return explain_misfit(&layout, problem);
    }
    if (step->wishes.overlap || !arrlen(job->steps)) {
        return true;
    }
    return try_layout(&layout, true) || refuse(problem, PROBLEM_NODES_BUSY);
}
