#include "nodeagent/mpi/pmix/namespace.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

// A list of keys with values, which the library copies.
#define ADD(list, key, type, kind, value) PMIx_Info_list_add(list, key, &(type){(type)(value)}, kind)
#define ADD_COUNT(list, key, value) ADD(list, key, uint32_t, PMIX_UINT32, value)
#define ADD_RANK(list, key, value) ADD(list, key, pmix_rank_t, PMIX_PROC_RANK, value)
#define ADD_TEXT(list, key, value) PMIx_Info_list_add(list, key, value, PMIX_STRING)

// Takes `list`.
static pmix_data_array_t array_of(void *list) {
    pmix_data_array_t array = {0};
    PMIx_Info_list_convert(list, &array);
    PMIx_Info_list_release(list);
    return array;
}

static bool check(pmix_status_t status, const char *deed, char **error) {
    return status == PMIX_SUCCESS || status == PMIX_OPERATION_SUCCEEDED ||
           fail(error, "libpmix cannot %s: %s", deed, PMIx_Error_string(status));
}

pmix_proc_t namespace_process(const mpi_world_t *world, pmix_rank_t rank) {
    pmix_proc_t process;
    PMIX_LOAD_PROCID(&process, world->name, rank);
    return process;
}

// Data is kept in plain memory. The library's stores in shared memory work only with clients of its own version.
static bool start_library(const mpi_world_t *world, pmix_server_module_t *module, char **error) {
    if (mkdir(world->folder, 0700) < 0) {
        return fail(error, "cannot make %s: %s", world->folder, strerror(errno));
    }
    setenv("HOME", world->folder, true);
    setenv("PMIX_MCA_gds", "hash", true);
    void *list = PMIx_Info_list_start();
    ADD_TEXT(list, PMIX_SERVER_TMPDIR, world->folder);
    ADD_TEXT(list, PMIX_SYSTEM_TMPDIR, world->folder);
    ADD_TEXT(list, PMIX_HOSTNAME, world->plan.nodes[world->node]);
    ADD(list, PMIX_HOSTNAME_KEEP_FQDN, bool, PMIX_BOOL, true);
    AUTO(PMIx_Data_array_destruct) pmix_data_array_t settings = array_of(list);
    return check(PMIx_server_init(module, settings.array, settings.size), "start", error);
}

// For each node, its ranks: 0,1
static char **list_peers(const mpi_plan_t *plan) {
    char **peers = NULL;
    for (ptrdiff_t node = 0; node < arrlen(plan->nodes); node++) {
        arrput(peers, NULL);
    }
    EACH(node, plan->task_nodes) {
        assert(*node < arrlen(peers) && peers);
        text_append(&peers[*node], "%s%td", peers[*node] ? "," : "", node - plan->task_nodes);
    }
    return peers;
}

static void add_layout(void *list, const mpi_world_t *world) {
    AUTO_TEXTS char **peers = list_peers(&world->plan);
    AUTO_FREE char *nodes = texts_join(world->plan.nodes, ",");
    AUTO_FREE char *ranks = texts_join(peers, ";");
    AUTO_FREE char *node_map = NULL;
    AUTO_FREE char *rank_map = NULL;
    PMIx_generate_regex(nodes, &node_map);
    PMIx_generate_ppn(ranks, &rank_map);
    PMIx_Info_list_add(list, PMIX_NODE_MAP, node_map, PMIX_REGEX);
    PMIx_Info_list_add(list, PMIX_PROC_MAP, rank_map, PMIX_REGEX);
    ADD_TEXT(list, PMIX_LOCAL_PEERS, peers[world->node]);
}

static void add_ranks(void *list, const mpi_plan_t *plan) {
    AUTO_FREE uint16_t *counts = memory_allocate(arrlen(plan->nodes) * sizeof *counts);
    EACH(node, plan->task_nodes) {
        void *own = PMIx_Info_list_start();
        ADD_RANK(own, PMIX_RANK, node - plan->task_nodes); // which must come first
        ADD_RANK(own, PMIX_GLOBAL_RANK, node - plan->task_nodes);
        ADD_RANK(own, PMIX_APP_RANK, node - plan->task_nodes);
        ADD_COUNT(own, PMIX_APPNUM, 0);
        ADD(own, PMIX_LOCAL_RANK, uint16_t, PMIX_UINT16, counts[*node]);
        ADD(own, PMIX_NODE_RANK, uint16_t, PMIX_UINT16, counts[*node]);
        ADD_COUNT(own, PMIX_NODEID, *node);
        ADD_TEXT(own, PMIX_HOSTNAME, plan->nodes[*node]);
        counts[*node]++;
        AUTO(PMIx_Data_array_destruct) pmix_data_array_t facts = array_of(own);
        PMIx_Info_list_add(list, PMIX_PROC_DATA, &facts, PMIX_DATA_ARRAY);
    }
}

static bool register_step(const mpi_world_t *world, char **error) {
    const mpi_plan_t *plan = &world->plan;
    void *list = PMIx_Info_list_start();
    ADD_TEXT(list, PMIX_JOBID, world->name);
    ADD_COUNT(list, PMIX_UNIV_SIZE, arrlen(plan->task_nodes));
    ADD_COUNT(list, PMIX_JOB_SIZE, arrlen(plan->task_nodes));
    ADD_COUNT(list, PMIX_MAX_PROCS, arrlen(plan->task_nodes));
    ADD_COUNT(list, PMIX_JOB_NUM_APPS, 1);
    ADD_COUNT(list, PMIX_NUM_NODES, arrlen(plan->nodes));
    ADD_COUNT(list, PMIX_LOCAL_SIZE, arrlen(world->ranks));
    ADD_COUNT(list, PMIX_NODE_SIZE, arrlen(world->ranks));
    ADD_RANK(list, PMIX_LOCALLDR, world->ranks[0]);
    ADD_TEXT(list, PMIX_TMPDIR, world->folder);
    ADD_TEXT(list, PMIX_NSDIR, world->folder);
    ADD(list, PMIX_TDIR_RMCLEAN, bool, PMIX_BOOL, true);
    add_layout(list, world);
    add_ranks(list, plan);
    AUTO(PMIx_Data_array_destruct) pmix_data_array_t facts = array_of(list);
    pmix_proc_t whole = namespace_process(world, PMIX_RANK_WILDCARD);
    return check(
        PMIx_server_register_nspace(whole.nspace, (int)arrlen(world->ranks), facts.array, facts.size, NULL, NULL),
        "register the step", error);
}

bool namespace_open(const mpi_world_t *world, pmix_server_module_t *module, char **error) {
    if (!start_library(world, module, error) || !register_step(world, error)) {
        return false;
    }
    EACH(rank, world->ranks) {
        pmix_proc_t process = namespace_process(world, (pmix_rank_t)*rank);
        if (!check(PMIx_server_register_client(&process, getuid(), getgid(), NULL, NULL, NULL), "register a task",
                   error)) {
            return false;
        }
    }
    return true;
}

// Open MPI's shared memory goes into the step's folder, so that none is left of ranks that are killed.
greeting_t namespace_greeting(const mpi_world_t *world, int64_t local_rank) {
    greeting_t greeting = {0};
    pmix_proc_t process = namespace_process(world, (pmix_rank_t)world->ranks[local_rank]);
    char **variables = NULL;
    check(PMIx_server_setup_fork(&process, &variables), "prepare a task", &greeting.failure);
    for (char **variable = variables; variable && *variable; variable++) {
        arrput(greeting.variables, *variable);
    }
    free(variables);
    arrput(greeting.defaults, text_format("OMPI_MCA_btl_vader_backing_directory=%s", world->folder));
    arrput(greeting.defaults, text_format("OMPI_MCA_btl_sm_backing_directory=%s", world->folder));
    return greeting;
}
