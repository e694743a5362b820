// Gathers a file's lines by kind, and then reads each kind in the order in which they depend on each other.
#include "common/conf/conf.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "common/conf/apply.h"
#include "common/conf/cluster_types.h"
#include "common/conf/nodes.h"
#include "common/conf/partitions.h"
#include "common/conf/side_files.h"
#include "common/version.h"

static void front_ends_read(pair_t *const *lines, conf_t *conf, findings_t *findings) {
    EACH(pairs, lines) {
        apply_pairs(&front_end_keys, *pairs, NULL, findings, NULL);
    }
}

static const struct {
    const key_table_t *keys;
    void (*read)(pair_t *const *lines, conf_t *conf, findings_t *findings);
} kinds[] = {
    {&node_keys, nodes_read},           {&node_set_keys, node_sets_read},   {&down_node_keys, down_nodes_read},
    {&partition_keys, partitions_read}, {&front_end_keys, front_ends_read},
};

typedef struct {
    pair_t *settings;
    pair_t **lines[COUNT_OF(kinds)];
} gathering_t;

static void gathering_clear(gathering_t *gathering) {
    pairs_free(&gathering->settings);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        EACH(pairs, gathering->lines[kind]) {
            pairs_free(pairs);
        }
        arrfree(gathering->lines[kind]);
    }
}

// Two lines that were joined by a stray backslash, or by a lost line end, would otherwise pass for one.
static void check_single_head(const pair_t *pairs, findings_t *findings) {
    const pair_t *last = pairs_find(pairs, pairs->key);
    if (last != pairs) {
        findings_add_mistake(findings, last->place, "a second %s on one line; is there a stray backslash before it?",
                             last->key);
    }
}

static void gather_line(source_t *source, const line_t *line) {
    gathering_t *gathering = source->context;
    AUTO(pairs_free) pair_t *pairs = line_split(line, source->findings);
    for (size_t kind = 0; pairs && kind < COUNT_OF(kinds); kind++) {
        if (key_table_of_line(pairs->key) == kinds[kind].keys) {
            check_single_head(pairs, source->findings);
            arrput(gathering->lines[kind], TAKE(pairs));
        }
    }
    const pair_t *cluster_name = pairs_find(pairs, "ClusterName");
    if (cluster_name) {
        store_cluster_name(&source->cluster_name, &(conf_value_t){.text = cluster_name->value});
    }
    EACH(pair, pairs) {
        arrput(gathering->settings, TAKE(*pair));
    }
}

// As Slurm lists them: by the alphabet, with SLURM_CONF after SlurmUser.
static int compare_settings(const void *left, const void *right) {
    const char *a = ((const setting_t *)left)->key;
    const char *b = ((const setting_t *)right)->key;
    for (; *a && toupper((unsigned char)*a) == toupper((unsigned char)*b); a++) {
        b++;
    }
    return COMPARE(toupper((unsigned char)*a), toupper((unsigned char)*b));
}

static void read_settings(const pair_t *pairs, conf_t *conf, findings_t *findings) {
    setting_t **shown = &conf->shown.settings;
    apply_presets(&cluster_keys, &conf->settings, shown);
    apply_pairs(&cluster_keys, pairs, &conf->settings, findings, shown);
    arrput(*shown, ((setting_t){text_copy("SLURM_CONF"), text_copy(conf->path)}));
    arrput(*shown, ((setting_t){text_copy("SLURM_VERSION"), text_copy(SLURM_VERSION)}));
    array_sort(*shown, compare_settings);
}

// The first SlurmctldHost is only an address; each further one is a standby.
static void check_standbys(const pair_t *pairs, findings_t *findings) {
    const conf_key_t *standby = key_find(&cluster_keys, "BackupController");
    int64_t count = 0;
    EACH(pair, pairs) {
        if (strcasecmp(pair->key, "SlurmctldHost") == 0 && ++count > 1) {
            findings_add_key(findings, pair->place, "a further SlurmctldHost", standby->status, standby->note);
        }
    }
}

static void build(const gathering_t *gathering, const source_t *source, conf_t *conf) {
    findings_t *findings = source->findings;
    read_settings(gathering->settings, conf, findings);
    check_standbys(gathering->settings, findings);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        kinds[kind].read(gathering->lines[kind], conf, findings);
    }
    if (!conf->partitions && findings->mistake_count == 0) {
        findings_add_remark(findings, (place_t){.file = conf->path, .order = INT64_MAX},
                            "there is no partition, so no job can be submitted; add one, such as "
                            "PartitionName=main Nodes=ALL Default=YES");
    }
}

// From `text`, or if that is NULL from the file and those beside it.
static void survey(const char *path, const char *text, conf_t *conf, findings_t *findings) {
    AUTO(gathering_clear) gathering_t gathering = {0};
    AUTO(source_clear) source_t source = {.findings = findings, .take_line = gather_line, .context = &gathering};
    *conf = (conf_t){.path = text_copy(path)};
    if (text) {
        source_read_text(&source, path, text);
    } else {
        source_read_file(&source, path);
    }
    build(&gathering, &source, conf);
    if (!text) {
        const pair_t *plugstack = pairs_find(gathering.settings, "PlugStackConfig");
        side_files_read(&source, plugstack ? plugstack->value : NULL, conf);
    }
    findings_sort(findings);
}

void conf_survey(const char *path, conf_t *conf, findings_t *findings) {
    survey(path, NULL, conf, findings);
}

static bool conclude(const findings_t *findings, conf_t *conf, char **error) {
    EACH(finding, findings->all) {
        if (finding->kind == FINDING_MISTAKE) {
            conf_clear(conf);
            return fail(error, "%s: %s%s", finding->place, finding->text,
                        findings->mistake_count > 1 ? " (`jitney config check` lists further mistakes)" : "");
        }
        if (finding_is_warning(finding)) {
            AUTO_FREE char *description = finding_describe(finding);
            arrput(conf->shown.warnings, text_format("%s: %s", finding->place, description));
        }
    }
    return true;
}

bool conf_read(const char *path, conf_t *conf, char **error) {
    AUTO_FINDINGS findings = {0};
    survey(path, NULL, conf, &findings);
    return conclude(&findings, conf, error);
}

bool conf_parse(const char *name, const char *text, conf_t *conf, char **error) {
    AUTO_FINDINGS findings = {0};
    survey(name, text_or(text, ""), conf, &findings);
    return conclude(&findings, conf, error);
}
