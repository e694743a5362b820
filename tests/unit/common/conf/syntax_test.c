#include "tests/unit/common/conf/reading.h"

static const example_t spellings[] = {
    {"Prolog=/a", "/a"},
    {"  pRoLoG \t=  /a  ", "/a"},
    {"Prolog=/a# a comment", "/a"},
    {"Prolog=/a\\#1 # a comment", "/a#1"},
    {"Prolog=/a\\\\b", "/a\\b"},
    {"Prolog=\"/a b #1\" # \"a comment\"", "/a b #1"},
    {"Prolog=/a\"b # a comment", "/a\"b"},
    {"Prolog=/a=b", "/a=b"},
    {"Prolog=\\\n  /a\\\n/b", "/a/b"},
    {"Prolog=/a\\  # a comment\n/b", "/a/b"},
    {"# a comment is not continued \\\nProlog=/a", "/a"},
    {"Prolog=/a\\\n\nKillWait=1", "/a"},
    {"Prolog=/a\\\r\n/b\r\nKillWait=1\r\n", "/a/b"},
    {"Prolog=/a\\\r\r\n/b\r\r\n", "/a/b"},
    {"KillWait=1\rProlog=/a\r", "/a"},
    {"\xef\xbb\xbfProlog=/a", "/a"},
    {"Prolog\xc2\xa0=\xc2\xa0/a\xc2\xa0", "/a"},
    {"KillWait=1 Prolog=/a MinJobAge=2", "/a"},
    {"Prolog=/etc/%n.d/*", "/etc/%n.d/*"},
    {"Prolog=", NULL},
    {"Prolog=\"\"", NULL},
};

TEST_EACH(value_is_read_however_it_is_typed, COUNT_OF(spellings)) {
    AUTO_RECORD(conf) conf = read_good(spellings[_i].text);
    ck_assert_pstr_eq(conf.settings.node.prologs ? conf.settings.node.prologs[0] : NULL, spellings[_i].expected);
    assert_owned_text(warnings_of(&conf), "");
}

TEST(file_may_end_in_the_middle_of_a_continued_line) {
    AUTO_RECORD(conf) conf = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(conf_parse("t.conf", "PartitionName=p Hidden=YES \\", &conf, &error));
    ck_assert(conf.partitions[0].hidden);
}

TEST(empty_value_does_not_swallow_the_next_key) {
    AUTO_RECORD(conf) conf = read_good("NodeName=n Features= Weight=5\nPartitionName=p Nodes= Default=YES");
    ck_assert_ptr_null(conf.nodes[0].features);
    ck_assert_int_eq(conf.nodes[0].weight, 5);
    ck_assert(conf.partitions[0].is_default);
}

static const example_t mistakes[] = {
    {"\n#\nKilWait=5", "t.conf:3: unknown key 'KilWait' in the cluster's settings; did you mean KillWait?"},
    {"\r\n\r\nKilWait=5", "t.conf:3: "},
    {"NodeNames=n1", "did you mean NodeName?"},
    {"Partition=p", "did you mean PartitionName?"},
    {"MaxTime=5", "it belongs in a PartitionName line"},
    {"ConstrainCores=yes", "it belongs in cgroup.conf"},
    {"PartitionName=p KillWait=5", "it belongs in the cluster's settings"},
    {"NodeName=n Memory=5", "unknown key 'Memory' in a NodeName line; did you mean RealMemory?"},
    {"PartitionName=p \\\n Hidden=YES \\\nMaxTme=5 \\\n State=UP", "t.conf:3: unknown key 'MaxTme'"},
    {"PartitionName=p MaxTi", "t.conf:1: 'MaxTi' is not KEY=VALUE; did you mean MaxTime?"},
    {"KillWait 5", "'KillWait' is not KEY=VALUE; its '=' is missing"},
    {"PartitionName=p Nodes=a, b", "a list may hold no blanks"},
    {"DownNodes=n Reason=bad fan", "needs double quotes"},
    {"Prolog=\"/a", "the value of Prolog lacks its closing quote"},
    {"=5", "'=' is not KEY=VALUE"},
    {"PartitionName=a \\\nPartitionName=b", "t.conf:2: a second PartitionName on one line"},
    {"Include other.conf", "t.conf:1: Include works only in a file"},
    {"Bad\033[2J=1", "'Bad\\x1b[2J'"},
    {"NodeName=n CPUs=x\nKillWait=x", "t.conf:1: CPUs=x: "},
    {"A=1\nB=2", "lists further mistakes"},
};

TEST_EACH(mistake_is_named_with_its_line_and_mend, COUNT_OF(mistakes)) {
    AUTO_FREE char *error = read_bad(mistakes[_i].text);
    assert_contains(error, mistakes[_i].expected);
}
