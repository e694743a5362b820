#include "common/conf/side_files.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/conf/apply.h"
#include "common/conf/gres_file.h"
#include "common/conf/notes.h"
#include "common/conf/values.h"

enum { MOST_PERCENT = 10000 };

#define CGROUP_SETUP NOT_NEEDED("the agent finds cgroup v2 by itself, and makes its own tree there")
#define OFF_BY_DEFAULT .type = &as_flag, .preset = "NO"
#define RULE(how, member) HONOURED, .store = store_##how, .offset = offsetof(containment_rules_t, member)
#define NO_CEILING UNSUPPORTED("a job's limit is what it asked for; MemSpecLimit keeps memory back"), .preset = "100"

static void store_opposite(void *member, const conf_value_t *value) {
    *(bool *)member = !value->number;
}

static void store_memory_rule(void *member, const conf_value_t *value) {
    containment_rules_t *rules = member;
    rules->limit_default_memory = value->number;
    rules->loose_memory = !value->number;
}

// A fraction is rounded up.
static bool read_percent(const conf_key_t *key, conf_value_t *value, char **error) {
    char *end = NULL;
    double percent = strtod(value->text, &end);
    if (end == value->text || *end || !(percent >= key->least && percent <= MOST_PERCENT)) {
        return fail(error, "expected a percentage from %" PRId64 " to %d", key->least, MOST_PERCENT);
    }
    value->number = (int64_t)percent + (percent > (double)(int64_t)percent);
    return true;
}

static const value_type_t as_percent = {.read = read_percent};

static const conf_key_t cgroup_rows[] = {
    {"AllowedDevicesFile", RETIRED},
    {"AllowedKmemSpace", RETIRED},
    {"AllowedRAMSpace", RULE(number, memory_percent), .type = &as_percent, .least = 1},
    {"AllowedSwapSpace", RULE(number, swap_percent), .type = &as_percent},
    {"CgroupAutomount", CGROUP_SETUP},
    {"CgroupJobIdPaths", CGROUP_SETUP},
    {"CgroupMountpoint", CGROUP_SETUP},
    {"CgroupPlugin", CGROUP_SETUP},
    {"CgroupReleaseAgentDir", RETIRED},
    {"CgroupSlice", CGROUP_SETUP},
    {"CgroupSubsystems", RETIRED},
    {"ConstrainCores", RULE(opposite, loose_cores), .type = &as_flag},
    {"ConstrainDevices", RULE(opposite, loose_devices), .type = &as_flag},
    {"ConstrainKmemSpace", RETIRED},
    {"ConstrainRAMSpace", HONOURED, .store = store_memory_rule, .type = &as_flag},
    {"ConstrainSwapSpace", RULE(opposite, loose_swap), .type = &as_flag},
    {"EnableControllers", CGROUP_SETUP},
    {"EnableExtraControllers", CGROUP_SETUP},
    {"IgnoreSystemd", CGROUP_SETUP},
    {"IgnoreSystemdOnFailure", CGROUP_SETUP},
    {"MaxKmemPercent", RETIRED},
    {"MaxRAMPercent", NO_CEILING},
    {"MaxSwapPercent", NO_CEILING},
    {"MemoryLimitEnforcement", RETIRED},
    {"MemoryLimitThreshold", RETIRED},
    {"MemorySwappiness", NOT_NEEDED("cgroup v2 has no such setting")},
    {"MinKmemSpace", RETIRED},
    {"MinRAMSpace", RULE(number, least_memory_mb), .type = &as_megabytes},
    {"RootOwnedCgroups", RETIRED},
    {"SignalChildrenProcesses", UNSUPPORTED("which processes get a signal cannot be set"), OFF_BY_DEFAULT},
    {"SystemdTimeout", CGROUP_SETUP},
    {"TaskAffinity", RETIRED},
};
const key_table_t cgroup_keys = KEY_TABLE("cgroup.conf", cgroup_rows);

#define NO_SPANK UNSUPPORTED("SPANK plugins are not loaded, so their options and effects are absent")

static const conf_key_t plugstack_rows[] = {{"required", NO_SPANK}, {"optional", NO_SPANK}};
const key_table_t plugstack_keys = KEY_TABLE("plugstack.conf", plugstack_rows);

static void take_pairs(source_t *source, const line_t *line) {
    pair_t ***lines = source->context;
    pair_t *pairs = line_split(line, source->findings);
    if (pairs) {
        arrput(*lines, pairs);
    }
}

static void lines_free(pair_t ***lines) {
    EACH(pairs, *lines) {
        pairs_free(pairs);
    }
    arrfree(*lines);
}

static void take_plugin(source_t *source, const line_t *line) {
    AUTO_TEXTS char **words = text_split(line->text, " \t");
    const conf_key_t *key = arrlen(words) > 1 ? key_find(&plugstack_keys, words[0]) : NULL;
    if (!key) {
        findings_add_mistake(source->findings, line->place, "expected required or optional, and then a plugin");
        return;
    }
    AUTO_FREE char *name = text_format("%s %s", key->name, words[1]);
    findings_add_key(source->findings, line->place, name, key->status, key->note);
}

static void read_if_there(source_t *source, const char *conf_path, const char *name, pair_t ***lines) {
    AUTO_FREE char *path = source_path_beside(conf_path, name);
    source->context = lines;
    source->take_line = lines ? take_pairs : take_plugin;
    if (access(path, R_OK) == 0) {
        source_read_file(source, path);
    } else if (errno != ENOENT && errno != ENOTDIR) {
        place_t whole = {.file = path, .order = source->lines_read};
        findings_add_remark(source->findings, whole, "not read: %s", strerror(errno));
    }
}

void side_files_read(source_t *source, const char *plugstack_path, conf_t *conf) {
    AUTO(lines_free) pair_t **cgroup_lines = NULL;
    read_if_there(source, conf->path, cgroup_keys.title, &cgroup_lines);
    EACH(pairs, cgroup_lines) {
        apply_pairs(&cgroup_keys, *pairs, &conf->settings.node.containment, source->findings, NULL);
    }
    AUTO(lines_free) pair_t **gres_lines = NULL;
    read_if_there(source, conf->path, gres_keys.title, &gres_lines);
    gres_file_read(gres_lines, conf, source->findings);
    read_if_there(source, conf->path, text_or(plugstack_path, plugstack_keys.title), NULL);
}
