// The keys of the lines about nodes.
#include "common/conf/node_keys.h"

#include "common/conf/conf.h"
#include "common/conf/node_gres.h"
#include "common/conf/notes.h"
#include "common/conf/values.h"

#define NODE(how, member) .store = store_##how, .offset = offsetof(node_line_t, member)
#define COUNT(member) HONOURED, .type = &as_count, NODE(number, member)
#define MEGABYTES(member) HONOURED, .type = &as_megabytes, NODE(number, spec.member)

enum { IN_SERVICE, DOWN, DRAINED, FUTURE };

static void store_state(void *member, const conf_value_t *value) {
    node_spec_t *spec = member;
    spec->starts_future = value->number == FUTURE;
    spec->starts_down = value->number == DOWN;
    spec->starts_drained = value->number == DRAINED;
}

#define STARTS(how) NODE(state, spec), .bare = (how)

static const conf_key_t states[] = {
    {"UNKNOWN", HONOURED, STARTS(IN_SERVICE)},
    {"IDLE", HONOURED, STARTS(IN_SERVICE)},
    {"UP", HONOURED, STARTS(IN_SERVICE)},
    {"DOWN", HONOURED, STARTS(DOWN)},
    {"FUTURE", HONOURED, .note = "the node is hidden until it is resumed or its host joins", STARTS(FUTURE)},
    {"DRAIN", HONOURED, STARTS(DRAINED)},
    {"DRAINED", HONOURED, STARTS(DRAINED)},
    {"DRAINING", HONOURED, STARTS(DRAINED)},
    {"FAIL", HONOURED, .note = "the node is drained", STARTS(DRAINED)},
    {"FAILING", HONOURED, .note = "the node is drained", STARTS(DRAINED)},
    {"CLOUD", NO_POWER_SAVING, STARTS(IN_SERVICE)},
    {"EXTERNAL", UNSUPPORTED("a node takes jobs only through its agent"), STARTS(IN_SERVICE)},
};
static const key_table_t state_words = KEY_TABLE(NULL, states);

static const conf_key_t node_rows[] = {
    {"NodeName", HONOURED},
    {"BcastAddr", ADDRESS},
    {"Boards", COUNT(spec.hardware.boards)},
    {"CoreSpecCount", NO_SPECIAL_CORES, .type = &as_number, .preset = "0"},
    {"CoresPerSocket", COUNT(spec.hardware.cores_per_socket)},
    {"CpuBind", NO_BINDING},
    {"CPUs", COUNT(spec.hardware.cpus)},
    {"CpuSpecList", NO_SPECIAL_CORES},
    {"Feature", HONOURED, NODE(names, spec.features), .yields_to = "Features"},
    {"Features", HONOURED, NODE(names, spec.features)},
    {"Gres", HONOURED, .type = &as_node_gres, NODE(node_gres, spec)},
    {"MemSpecLimit", MEGABYTES(reserved_memory_mb)},
    {"NodeAddr", ADDRESS},
    {"NodeHostname", NOT_NEEDED("a host says which node it is when it joins")},
    {"Parameters", UNSUPPORTED("SlurmdParameters holds for every node alike")},
    {"Port", ADDRESS},
    {"Procs", COUNT(spec.hardware.cpus), .yields_to = "CPUs"},
    {"RealMemory", MEGABYTES(hardware.memory_mb), .least = 1, .preset = "1"},
    {"Reason", HONOURED, NODE(text, spec.reason)},
    {"RestrictedCoresPerGPU", UNSUPPORTED("no cores are kept for jobs with GPUs"), .type = &as_number, .preset = "0"},
    {"Sockets", COUNT(spec.hardware.sockets), .yields_to = "SocketsPerBoard"},
    {"SocketsPerBoard", COUNT(sockets_per_board)},
    {"State", .words = &state_words},
    {"ThreadsPerCore", COUNT(spec.hardware.threads_per_core)},
    {"TmpDisk", MEGABYTES(hardware.tmp_disk_mb)},
    {"Topology", NO_TOPOLOGY},
    {"TRESWeights", RETIRED},
    {"Weight", HONOURED, .type = &as_number, NODE(number, spec.weight), .preset = "1"},
};
const key_table_t node_keys = LINE_TABLE("a NodeName line", node_rows);

static const conf_key_t down_node_rows[] = {
    {"DownNodes", HONOURED},
    {"Reason", HONOURED, NODE(text, spec.reason)},
    {"State", .words = &state_words, .preset = "DOWN"},
};
const key_table_t down_node_keys = LINE_TABLE("a DownNodes line", down_node_rows);

#define NODE_SET(member) HONOURED, .store = store_text, .offset = offsetof(node_set_t, member)

static const conf_key_t node_set_rows[] = {
    {"NodeSet", NODE_SET(name)},
    {"Feature", NODE_SET(feature)},
    {"Nodes", NODE_SET(nodes), .type = &as_host_list},
};
const key_table_t node_set_keys = LINE_TABLE("a NodeSet line", node_set_rows);

#define NO_FRONT_ENDS UNSUPPORTED("every node runs its own jobs; there are no front ends")

static const conf_key_t front_end_rows[] = {
    {"FrontendName", NO_FRONT_ENDS},
    {"AllowGroups", NO_FRONT_ENDS},
    {"AllowUsers", NO_FRONT_ENDS},
    {"DenyGroups", NO_FRONT_ENDS},
    {"DenyUsers", NO_FRONT_ENDS},
    {"FrontendAddr", ADDRESS},
    {"Port", ADDRESS},
    {"Reason", NO_FRONT_ENDS},
    {"State", NO_FRONT_ENDS},
};
const key_table_t front_end_keys = LINE_TABLE("a FrontendName line", front_end_rows);
