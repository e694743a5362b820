#include "tests/unit/common/conf/reading.h"

static void assert_same(const partition_t *found, const partition_t *expected) {
    ck_assert(record_equal(partition_type(), found, expected));
}

TEST(bare_line_gives_a_new_partition) {
    AUTO_RECORD(conf) conf = read_good("PartitionName=p");
    AUTO_RECORD(partition) fresh = conf_new_partition("p");
    assert_same(conf.partitions, &fresh);
    assert_same(&fresh, &(partition_t){.name = "p", .priority_tier = 1, .priority_job_factor = 1});
}

TEST(every_honoured_key_can_be_set) {
    AUTO_RECORD(conf)
    conf = read_good(
        "NodeName=n\nPartitionName=p Nodes=n Default=YES State=drain Hidden=true RootOnly=1 DisableRootJobs=YES \\\n"
        "MaxTime=1-0 DefaultTime=0:30 MinNodes=2 MaxNodes=3 DefMemPerCPU=4 MaxMemPerNode=5 PriorityTier=6 \\\n"
        "PriorityJobFactor=7 OverSubscribe=exclusive AllowGroups=a,b");
    AUTO_TEXTS char **groups = text_split("a,b", ",");
    assert_same(conf.partitions, &(partition_t){
                                     .name = "p",
                                     .nodes = "n",
                                     .is_default = true,
                                     .state = PARTITION_DRAIN,
                                     .hidden = true,
                                     .root_only = true,
                                     .disable_root_jobs = true,
                                     .max_time_minutes = 1440,
                                     .default_time_minutes = 1,
                                     .min_nodes = 2,
                                     .max_nodes = 3,
                                     .default_memory = {.per_cpu_mb = 4},
                                     .max_memory = {.per_node_mb = 5},
                                     .priority_tier = 6,
                                     .priority_job_factor = 7,
                                     .sharing = SHARING_EXCLUSIVE,
                                     .allow_groups = groups,
                                 });
    assert_owned_text(warnings_of(&conf), "");
}

TEST(own_line_overrides_the_defaults) {
    AUTO_RECORD(conf)
    conf = read_good(
        "PartitionName=DEFAULT MaxTime=10 MaxNodes=2 DefMemPerNode=5 AllowGroups=a Priority=9 Shared=EXCLUSIVE\n"
        "PartitionName=p MaxTime=INFINITE DefMemPerCPU=3 AllowGroups=all DisableRootJobs=NO OverSubscribe=NO\n"
        "DisableRootJobs=YES");
    assert_same(conf.partitions, &(partition_t){.name = "p",
                                                .max_nodes = 2,
                                                .default_memory = {.per_cpu_mb = 3},
                                                .priority_tier = 9,
                                                .priority_job_factor = 9});
    ck_assert(conf.partitions[1].disable_root_jobs);
    ck_assert_int_eq(conf.partitions[1].max_time_minutes, 10);
}

TEST(sharing_and_access_keys_are_kept) {
    AUTO_RECORD(conf)
    conf = read_good("PartitionName=p MaxCPUsPerNode=4 OverSubscribe=FORCE:2 AllowAccounts=a \\\n"
                     "DenyAccounts=b AllowQos=c DenyQos=d\n"
                     "PartitionName=q Shared=YES");
    const partition_t *p = conf.partitions;
    ck_assert(p->max_cpus_per_node == 4 && p->sharing == SHARING_FORCE && p->sharing_count == 2);
    assert_owned_text(text_format("%s%s%s%s", *p->allow_accounts, *p->deny_accounts, *p->allow_qos, *p->deny_qos),
                      "abcd");
    ck_assert(p[1].sharing == SHARING_YES && p[1].sharing_count == 4);
    assert_owned_text(warnings_of(&conf), "");
}

TEST(keys_that_ask_for_nothing_are_not_warned_about) {
    AUTO_RECORD(conf)
    conf = read_good("PartitionName=p MaxCPUsPerNode=INFINITE AllowAccounts=all AllowQos=ALL LLN=no "
                     "GraceTime=0 PreemptMode=OFF AllocNodes=ALL OverTimeLimit=NONE");
    assert_owned_text(warnings_of(&conf), "");
}

TEST(last_default_partition_wins) {
    AUTO_RECORD(conf) conf = read_good("PartitionName=p Default=YES\nPartitionName=q Default=YES");
    ck_assert(!conf.partitions[0].is_default && conf.partitions[1].is_default);
    assert_owned_text(warnings_of(&conf), "t.conf:2: q replaces p as the default partition");
}

TEST(default_time_past_the_limit_is_dropped_with_a_warning) {
    AUTO_RECORD(conf) conf = read_good("PartitionName=p MaxTime=10 DefaultTime=11");
    ck_assert_int_eq(conf.partitions[0].default_time_minutes, 0);
    assert_contains(conf.shown.warnings[0], "t.conf:1: the DefaultTime of p");
}

TEST(limit_of_zero_is_warned_about) {
    AUTO_RECORD(conf) conf = read_good("PartitionName=p MaxTime=0 MaxNodes=0");
    assert_contains(conf.shown.warnings[0], "MaxTime=0 is not supported: 0 is taken as no limit");
    assert_contains(conf.shown.warnings[1], "MaxNodes=0 is not supported");
}

TEST(file_with_no_partition_is_valid_but_warned_about) {
    AUTO_RECORD(conf) conf = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(conf_parse("t.conf", "", &conf, &error));
    assert_contains(conf.shown.warnings[0], "t.conf: there is no partition");
}

static const example_t mistakes[] = {
    {"PartitionName=p\nPartitionName=p", "t.conf:2: PartitionName=p: an earlier line defines that partition"},
    {"PartitionName=a,b", "a name cannot hold ','"},
    {"PartitionName=", "a name must have"},
    {"NodeName=n1\nPartitionName=p \\\nNodes=n[1-2]", "t.conf:3: Nodes: no node is named n2"},
    {"PartitionName=p Nodes=n[1", "']' is missing"},
    {"PartitionName=p MaxTime=2h", "MaxTime=2h: expected a time"},
    {"PartitionName=p State=OPEN", "expected UP, DOWN, DRAIN or INACTIVE"},
    {"PartitionName=p OverSubscribe=FORCE:many", "expected a whole number"},
};

TEST_EACH(bad_partition_line_is_refused, COUNT_OF(mistakes)) {
    AUTO_FREE char *error = read_bad(mistakes[_i].text);
    assert_contains(error, mistakes[_i].expected);
}

static const example_t memberships[] = {
    {"ALL", "n[1-4]"},   {"n4,n[1,1]", "n[1,4]"},   {"\"\"", ""}, {"fast,n1", "n[1,3-4]"}, {"mixed", "n[2-4]"},
    {"every", "n[1-4]"}, {"feature{ib}", "n[3-4]"}, {"none", ""},
};

TEST_EACH(partition_has_each_named_node_once_in_the_clusters_order, COUNT_OF(memberships)) {
    AUTO_FREE char *text = text_format("PartitionName=p Nodes=%s\n"
                                       "NodeSet=fast Feature=ib\nNodeSet=mixed Nodes=n2 Feature=ib\n"
                                       "NodeSet=every Nodes=ALL\nNodeSet=none Feature=i\n"
                                       "NodeName=n[1-2]\nNodeName=n[3-4] Features=x,ib",
                                       memberships[_i].text);
    AUTO_RECORD(conf) conf = read_good(text);
    assert_owned_text(members_of(&conf, conf.partitions), memberships[_i].expected);
}

TEST(joined_host_enters_by_its_feature_and_unknown_names_are_reported) {
    AUTO_RECORD(conf) conf = read_good("NodeSet=fast Feature=ib");
    AUTO_TEXTS char **features = text_split("ib", ",");
    node_spec_t plain = {.name = "plain"};
    node_spec_t joined = {.name = "joined", .features = features};
    AUTO_ARRAY const node_spec_t **nodes = NULL;
    arrput(nodes, &plain);
    arrput(nodes, &joined);
    AUTO_ARRAY size_t *members = NULL;
    AUTO_FREE char *error = NULL;
    ck_assert(!conf_partition_members(&conf, &(partition_t){.nodes = "gone,fast"}, nodes, &members, &error));
    ck_assert_str_eq(error, "no node or NodeSet is named gone");
    ck_assert(arrlen(members) == 1 && members[0] == 1);
}

TEST(one_key_can_be_changed) {
    AUTO_RECORD(partition) partition = conf_new_partition("p");
    AUTO_FREE char *error = NULL;
    ck_assert(conf_set_partition_key(&partition, "maxtime", "2:00:00", &error));
    ck_assert(conf_set_partition_key(&partition, "AllowAccounts", "ALL", &error));
    ck_assert(conf_set_partition_key(&partition, "Nodes", NULL, &error));
    ck_assert_int_eq(partition.max_time_minutes, 120);
}

static const struct {
    const char *key;
    const char *value;
    const char *expected;
} refused_changes[] = {
    {"MaxTime", "soon", "MaxTime=soon: expected a time"},
    {"MaxTme", "5", "did you mean MaxTime?"},
    {"MaxCPUsPerSocket", "4", "MaxCPUsPerSocket is not supported"},
    {"MaxNodes", "0", "State=DOWN is the way"},
    {"PartitionName", "q", "cannot be renamed"},
    {NULL, NULL, "unknown key"},
};

TEST_EACH(refused_change_leaves_the_partition_as_it_was, COUNT_OF(refused_changes)) {
    AUTO_RECORD(partition) partition = conf_new_partition("p");
    AUTO_RECORD(partition) before = partition_copy(&partition);
    AUTO_FREE char *error = NULL;
    ck_assert(!conf_set_partition_key(&partition, refused_changes[_i].key, refused_changes[_i].value, &error));
    assert_contains(error, refused_changes[_i].expected);
    assert_same(&partition, &before);
}
