#include <inttypes.h>

#include "tests/unit/common/conf/reading.h"

// As Slurm 22.05.8 resolves them, but for the last, which it refuses.
static const struct {
    const char *keys;
    const char *expected; // CPUs, and then boards, sockets, cores per socket and threads per core
    bool is_warned_about;
} topologies[] = {
    {"", "1 1:1:1:1", false},
    {"CPUs=4", "4 1:4:1:1", false},
    {"Procs=8 CoresPerSocket=2", "8 1:4:2:1", false},
    {"CPUs=8 ThreadsPerCore=2", "8 1:4:1:2", false},
    {"Sockets=2 CoresPerSocket=4 ThreadsPerCore=2", "16 1:2:4:2", false},
    {"CPUs=8 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2", "8 1:2:4:2", false},
    {"Boards=2 SocketsPerBoard=2 CoresPerSocket=2", "8 2:4:2:1", false},
    {"Boards=2 Sockets=4 CoresPerSocket=2", "8 2:4:2:1", false},
    {"Boards=2 CPUs=16", "16 2:16:1:1", false},
    {"Boards=2 CoresPerSocket=3", "6 2:2:3:1", false},
    {"CPUs=8 Sockets=2", "2 1:2:1:1", true},
    {"CPUs=7 Sockets=2 CoresPerSocket=2 ThreadsPerCore=2", "8 1:2:2:2", true},
    {"CPUs=3 CoresPerSocket=4", "4 1:1:4:1", true},
    {"CPUs=5 ThreadsPerCore=2", "2 1:1:1:2", true},
    {"Sockets=4 SocketsPerBoard=2 CoresPerSocket=2", "4 1:2:2:1", true},
    {"Boards=4 Sockets=2", "2 1:2:1:1", true},
    {"CPUs=0", "1 1:1:1:1", true},
    {"CPUs=2 Sockets=2 CoresPerSocket=2", "4 1:2:2:1", true},
};

TEST_EACH(topology_is_filled_in_and_put_right, COUNT_OF(topologies)) {
    AUTO_FREE char *line = text_format("NodeName=n %s", topologies[_i].keys);
    AUTO_RECORD(conf) conf = read_good(line);
    const hardware_t *found = &conf.nodes[0].hardware;
    assert_owned_text(text_format("%" PRId64 " %" PRId64 ":%" PRId64 ":%" PRId64 ":%" PRId64, found->cpus,
                                  found->boards, found->sockets, found->cores_per_socket, found->threads_per_core),
                      topologies[_i].expected);
    ck_assert_int_eq(arrlen(conf.shown.warnings), topologies[_i].is_warned_about);
}

TEST(each_default_line_changes_only_what_it_names) {
    AUTO_RECORD(conf)
    conf = read_good("NodeName=a\n"
                     "NodeName=DEFAULT CPUs=4 RealMemory=100 MemSpecLimit=9 TmpDisk=7 Feature=x,y\n"
                     "NodeName=b Weight=5 Features=z\n"
                     "nodename=default CPUs=8\n"
                     "NodeName=c");
    AUTO_TEXTS char **z = text_split("z", ",");
    AUTO_TEXTS char **x_and_y = text_split("x,y", ",");
    const node_spec_t expected[] = {
        {"a", {1, 1, 1, 1, 1, 1, 0, 0}, .weight = 1},
        {"b", {4, 1, 4, 1, 1, 100, 0, 7}, .reserved_memory_mb = 9, .weight = 5, .features = z},
        {"c", {8, 1, 8, 1, 1, 100, 0, 7}, .reserved_memory_mb = 9, .weight = 1, .features = x_and_y},
    };
    ck_assert_int_eq(arrlen(conf.nodes), COUNT_OF(expected));
    for (size_t at = 0; at < COUNT_OF(expected); at++) {
        ck_assert_msg(record_equal(node_spec_type(), &conf.nodes[at], &expected[at]), "node %s", expected[at].name);
    }
}

static const example_t states[] = {
    {"NodeName=n State=UNKNOWN Reason=stale", ""},
    {"NodeName=n State=down", "down Set in slurm.conf"},
    {"NodeName=n State=FUTURE", "future "},
    {"NodeName=n State=FAILING Reason=\"bad fan\"", "drained bad fan"},
    {"NodeName=DEFAULT State=DOWN\nNodeName=n State=IDLE", ""},
    {"DownNodes=n\nNodeName=n", "down Set in slurm.conf"},
    {"NodeName=n,m\nDownNodes=m", ""},
    {"NodeName=n State=DOWN\nDownNodes=n State=DRAIN Reason=ticket", "drained ticket"},
};

TEST_EACH(node_starts_in_the_state_that_the_file_gives, COUNT_OF(states)) {
    AUTO_RECORD(conf) conf = read_good(states[_i].text);
    const node_spec_t *node = conf.nodes;
    assert_owned_text(text_format("%s%s%s%s", node->starts_future ? "future " : "", node->starts_down ? "down " : "",
                                  node->starts_drained ? "drained " : "", text_or(node->reason, "")),
                      states[_i].expected);
}

TEST(reserving_all_memory_is_ignored_with_a_warning) {
    AUTO_RECORD(conf) conf = read_good("NodeName=n RealMemory=100 MemSpecLimit=100");
    ck_assert_int_eq(conf.nodes[0].reserved_memory_mb, 0);
    assert_contains(conf.shown.warnings[0], "t.conf:1: MemSpecLimit");
}

static const example_t mistakes[] = {
    {"NodeName=n[1-3]\nNodeName=n[3-4]", "t.conf:2: node n3: it is already defined at t.conf:1"},
    {"NodeName=n[3-1]", "runs backwards"},
    {"NodeName=", "the name is missing"},
    {"NodeName=../n", "a name cannot hold '/'"},
    {"NodeName=all", "stands for every node"},
    {"NodeName=n[0-65536]", "node n65536: it is past the limit of 65536 nodes"},
    {"NodeName=n RealMemory=0", "megabytes from 1 to"},
    {"NodeName=n RealMemory=64G", "with no unit"},
    {"NodeName=n CPUs=65534", "from 1 to 65533"},
    {"NodeName=n Boards=65533 SocketsPerBoard=65533 CoresPerSocket=65533 ThreadsPerCore=65533", "limit of 65533 CPUs"},
    {"NodeName=n State=DRIAN", "did you mean DRAIN?"},
    {"NodeName=n\nDownNodes=m", "t.conf:2: DownNodes: no node is named m"},
    {"NodeName=n\nNodeSet=s Nodes=m", "t.conf:2: Nodes: no node is named m"},
    {"NodeName=n\nNodeSet=s Nodes=n\nNodeSet=t Nodes=s", "t.conf:3: Nodes: no node is named s"},
    {"NodeName=n\nNodeSet=n Feature=x", "t.conf:2: NodeSet=n: that name already stands for nodes"},
    {"NodeSet=s Feature=x\nNodeSet=s Feature=y", "t.conf:2: NodeSet=s: "},
};

TEST_EACH(bad_node_line_is_refused, COUNT_OF(mistakes)) {
    AUTO_FREE char *error = read_bad(mistakes[_i].text);
    assert_contains(error, mistakes[_i].expected);
}
