#include "common/conf/side_files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/conf/apply.h"
#include "common/conf/notes.h"
#include "common/conf/values.h"

#define CGROUP_SETUP NOT_NEEDED("the agent tracks a job's processes without cgroups")
#define OFF_BY_DEFAULT .type = &as_flag, .preset = "NO"

static const conf_key_t cgroup_rows[] = {
    {"AllowedDevicesFile", RETIRED},
    {"AllowedKmemSpace", RETIRED},
    {"AllowedRAMSpace", NO_MEMORY_LIMIT},
    {"AllowedSwapSpace", NO_MEMORY_LIMIT},
    {"CgroupAutomount", CGROUP_SETUP},
    {"CgroupJobIdPaths", CGROUP_SETUP},
    {"CgroupMountpoint", CGROUP_SETUP},
    {"CgroupPlugin", CGROUP_SETUP},
    {"CgroupReleaseAgentDir", RETIRED},
    {"CgroupSlice", CGROUP_SETUP},
    {"CgroupSubsystems", RETIRED},
    {"ConstrainCores", NO_BINDING, OFF_BY_DEFAULT},
    {"ConstrainDevices", UNSUPPORTED("a job can open every device that its user can"), OFF_BY_DEFAULT},
    {"ConstrainKmemSpace", RETIRED},
    {"ConstrainRAMSpace", NO_MEMORY_LIMIT, OFF_BY_DEFAULT},
    {"ConstrainSwapSpace", NO_MEMORY_LIMIT, OFF_BY_DEFAULT},
    {"EnableControllers", CGROUP_SETUP},
    {"EnableExtraControllers", CGROUP_SETUP},
    {"IgnoreSystemd", CGROUP_SETUP},
    {"IgnoreSystemdOnFailure", CGROUP_SETUP},
    {"MaxKmemPercent", RETIRED},
    {"MaxRAMPercent", NO_MEMORY_LIMIT},
    {"MaxSwapPercent", NO_MEMORY_LIMIT},
    {"MemoryLimitEnforcement", RETIRED},
    {"MemoryLimitThreshold", RETIRED},
    {"MemorySwappiness", NO_MEMORY_LIMIT},
    {"MinKmemSpace", RETIRED},
    {"MinRAMSpace", NO_MEMORY_LIMIT},
    {"RootOwnedCgroups", RETIRED},
    {"SignalChildrenProcesses", UNSUPPORTED("which processes get a signal cannot be set"), OFF_BY_DEFAULT},
    {"SystemdTimeout", CGROUP_SETUP},
    {"TaskAffinity", NO_BINDING, OFF_BY_DEFAULT},
};
const key_table_t cgroup_keys = KEY_TABLE("cgroup.conf", cgroup_rows);

static const conf_key_t gres_rows[] = {
    {"AutoDetect", NO_GRES, .preset = "off"},
    {"Cores", NO_GRES},
    {"Count", NO_GRES},
    {"CPUs", NO_GRES},
    {"File", NO_GRES},
    {"Files", NO_GRES},
    {"Flags", NO_GRES},
    {"Link", NO_GRES},
    {"Links", NO_GRES},
    {"MultipleFiles", NO_GRES},
    {"Name", NO_GRES},
    {"NodeName", NO_GRES},
    {"Type", NO_GRES},
};
const key_table_t gres_keys = KEY_TABLE("gres.conf", gres_rows);

#define NO_SPANK UNSUPPORTED("SPANK plugins are not loaded, so their options and effects are absent")

static const conf_key_t plugstack_rows[] = {{"required", NO_SPANK}, {"optional", NO_SPANK}};
const key_table_t plugstack_keys = KEY_TABLE("plugstack.conf", plugstack_rows);

static void take_pairs(source_t *source, const line_t *line) {
    AUTO(pairs_free) pair_t *pairs = line_split(line, source->findings);
    apply_pairs(source->context, pairs, NULL, source->findings, NULL);
}

static void take_plugin(source_t *source, const line_t *line) {
    AUTO_TEXTS char **words = text_split(line->text, " \t");
    const conf_key_t *key = arrlen(words) > 1 ? key_find(source->context, words[0]) : NULL;
    if (!key) {
        findings_add_mistake(source->findings, line->place, "expected required or optional, and then a plugin");
        return;
    }
    AUTO_FREE char *name = text_format("%s %s", key->name, words[1]);
    findings_add_key(source->findings, line->place, name, key->status, key->note);
}

static void read_if_there(source_t *source, const char *conf_path, const char *name, const key_table_t *table) {
    AUTO_FREE char *path = source_path_beside(conf_path, name);
    source->context = (void *)table;
    source->take_line = table == &plugstack_keys ? take_plugin : take_pairs;
    if (access(path, R_OK) == 0) {
        source_read_file(source, path);
    } else if (errno != ENOENT && errno != ENOTDIR) {
        place_t whole = {.file = path, .order = source->lines_read};
        findings_add_remark(source->findings, whole, "not checked: %s", strerror(errno));
    }
}

void side_files_read(source_t *source, const char *conf_path, const char *plugstack_path) {
    read_if_there(source, conf_path, cgroup_keys.title, &cgroup_keys);
    read_if_there(source, conf_path, gres_keys.title, &gres_keys);
    read_if_there(source, conf_path, text_or(plugstack_path, plugstack_keys.title), &plugstack_keys);
}
