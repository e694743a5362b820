#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/host/file.h"
#include "tests/unit/common/conf/reading.h"

#define TWO_SOCKETS "NodeName=g[1-2] Sockets=2 CoresPerSocket=4 Gres="

static char *write_file(const char *folder, const char *name, const char *text) {
    char *path = text_format("%s/%s", folder, name);
    AUTO_FREE char *error = NULL;
    ck_assert_msg(file_replace(path, text, strlen(text), 0600, &error), "%s", error);
    return path;
}

static bool read_beside(const char *nodes, const char *name, const char *text, conf_t *conf, char **error) {
    char folder[] = "/tmp/jitney-conf-XXXXXX";
    ck_assert(mkdtemp(folder));
    AUTO_FREE char *whole = text_format("%s\nPartitionName=main Nodes=ALL\n", nodes);
    AUTO_FREE char *main_path = write_file(folder, "slurm.conf", whole);
    AUTO_FREE char *side_path = write_file(folder, name, text);
    bool good = conf_read(main_path, conf, error);
    unlink(main_path);
    unlink(side_path);
    rmdir(folder);
    return good;
}

static conf_t read_well(const char *nodes, const char *name, const char *text) {
    conf_t conf = {0};
    AUTO_FREE char *error = NULL;
    bool good = read_beside(nodes, name, text, &conf, &error);
    ck_assert_msg(good, "%s", error);
    return conf;
}

// gpu:a:2 | a0=/dev/x a1=/dev/y
static char *devices_of(const node_spec_t *spec) {
    char *text = text_format("%s |", text_or(spec->gres, ""));
    EACH(kind, spec->resources) {
        EACH(index, kind->indices) {
            text_append(&text, " %s%" PRId64 "%s%s", text_or(kind->type, ""), *index, kind->files ? "=" : "",
                        kind->files ? kind->files[index - kind->indices] : "");
        }
    }
    return text;
}

static const example_t gres_values[] = {
    {"gpu", "gpu:1 | 0"},
    {"gpu:a:2,gpu:b:1", "gpu:a:2,gpu:b:1 | a0 a1 b2"},
    {"gpu:1,nvme:2048,gpu:1", "gpu:2,nvme:2K | 0 1"},
    {"bandwidth:lustre:no_consume:4G", "bandwidth:lustre:no_consume:4G |"},
    {"gpu:1g.5gb:1(S:0-1)", "gpu:1g.5gb:1 | 1g.5gb0"},
    {"gpu:0", " |"},
    {"\"\"", " |"},
};

TEST_EACH(gres_replaces_the_default_and_numbers_gpus, COUNT_OF(gres_values)) {
    AUTO_FREE char *text = text_format("NodeName=DEFAULT Gres=gpu:7\nNodeName=g Gres=%s", gres_values[_i].text);
    AUTO_RECORD(conf) conf = read_good(text);
    assert_owned_text(devices_of(conf.nodes), gres_values[_i].expected);
    ck_assert_ptr_null(conf.shown.warnings);
}

static const example_t bad_gres_values[] = {
    {"gpu:a:b:2", "NAME[:TYPE][:COUNT]"},
    {"gpu:-1", "NAME[:TYPE][:COUNT]"},
    {"gpu:1P", "at most 1024 GPUs"},
    {"a,b,c,d,e,f,g,h,i", "at most 8 kinds"},
};

TEST_EACH(bad_gres_is_a_mistake, COUNT_OF(bad_gres_values)) {
    AUTO_FREE char *text = text_format("NodeName=g Gres=%s", bad_gres_values[_i].text);
    AUTO_FREE char *error = read_bad(text);
    assert_contains(error, bad_gres_values[_i].expected);
}

static const struct {
    const char *gres;
    const char *file;
    const char *expected;
} device_files[] = {
    {"gpu:2", "Name=gpu Type=a File=/d/[9-10]", "gpu:2 | 0=/d/9 1=/d/10"},
    {"gpu:2", "Name=gpu File=/d/10\r\nName=gpu File=/d/9 # second\r\n", "gpu:2 | 0=/d/9 1=/d/10"},
    {"gpu:1", "Name=gpu File=/d/0,/d/1", "gpu:1 | 0=/d/0"},
    {"gpu:a:1,gpu:b:1", "Name=gpu Type=B File=/d/0\nName=gpu Type=a File=/d/1", "gpu:a:1,gpu:b:1 | a1=/d/1 b0=/d/0"},
    {"gpu:1", "NodeName=g2,x Name=gpu File=/d/0\nNodeName=g1 Name=gpu File=/d/1", "gpu:1 | 0=/d/1"},
    {"gpu:2", "Name=gpu File=/d/0 Cores=0-3\nName=gpu File=/d/1 Cores=4,7", "gpu:2(S:0-1) | 0=/d/0 1=/d/1"},
    {"gpu:1", "Name=gpu File=/d/0 Cores=0-7", "gpu:1 | 0=/d/0"},
    {"gpu:1,nvme:5", "AutoDetect=nvml\nName=nvme Count=5", "gpu:1,nvme:5 | 0"},
};

TEST_EACH(devices_are_numbered_in_the_order_of_their_files, COUNT_OF(device_files)) {
    AUTO_FREE char *nodes = text_format(TWO_SOCKETS "%s", device_files[_i].gres);
    AUTO_RECORD(conf) conf = read_well(nodes, "gres.conf", device_files[_i].file);
    assert_owned_text(devices_of(conf.nodes), device_files[_i].expected);
    ck_assert_ptr_null(conf.shown.warnings);
}

TEST(too_few_files_are_ignored_with_a_warning) {
    AUTO_RECORD(conf) conf = read_well(TWO_SOCKETS "gpu:2", "gres.conf", "Name=gpu File=/d/0");
    assert_owned_text(devices_of(conf.nodes), "gpu:2 | 0 1");
    assert_contains(conf.shown.warnings[0], "gres.conf:1: this is ignored for some nodes: it names 1 gpu files");
}

static const example_t bad_device_files[] = {
    {"File=/d/0", "gres.conf:1: the line lacks a Name"},
    {"Name=gpu File=/d/0\nName=gpu File=/d/[0-1]", "gres.conf:2: /d/0 is named twice for node g1"},
    {"Name=gpu File=nvidia0", "absolute paths"},
    {"Name=gpu File=/d/[0-5000]", "at most 1024 devices"},
    {"Name=gpu File=/d/0 Cores=all", "numbers of cores"},
    {"Name=nvme Count=many", "whole number"},
};

TEST_EACH(bad_device_line_is_a_mistake, COUNT_OF(bad_device_files)) {
    conf_t conf = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!read_beside(TWO_SOCKETS "gpu:2", "gres.conf", bad_device_files[_i].text, &conf, &error));
    assert_contains(error, bad_device_files[_i].expected);
}

TEST(cgroup_conf_sets_the_rules) {
    AUTO_RECORD(conf)
    conf = read_well("NodeName=n", "cgroup.conf",
                     "ConstrainCores=no\nConstrainDevices=yes\nConstrainRAMSpace=yes\n"
                     "AllowedRAMSpace=101.5\nAllowedSwapSpace=10\nMinRAMSpace=30\n");
    containment_rules_t expected = {.loose_cores = true,
                                    .limit_default_memory = true,
                                    .memory_percent = 102,
                                    .swap_percent = 10,
                                    .least_memory_mb = 30};
    ck_assert(record_equal(containment_rules_type(), &conf.settings.node.containment, &expected));
    ck_assert_ptr_null(conf.shown.warnings);
}

TEST(only_task_plugin_none_leaves_jobs_unbound) {
    AUTO_RECORD(conf) silent = read_good("NodeName=n");
    AUTO_RECORD(conf) none = read_good("TaskPlugin=task/none\nNodeName=n");
    ck_assert(!silent.settings.node.containment.unbound);
    ck_assert(none.settings.node.containment.unbound);
}
