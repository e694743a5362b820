#include "common/conf/partitions.h"

#include <strings.h>

#include "common/conf/apply.h"
#include "common/conf/members.h"
#include "common/conf/names.h"
#include "common/notation/duration.h"

partition_t conf_new_partition(const char *name) {
    partition_t partition = {.name = text_copy(name)};
    apply_presets(&partition_keys, &partition, NULL);
    return partition;
}

bool conf_set_partition_key(partition_t *partition, const char *key, const char *value, char **error) {
    if (key_find(&partition_keys, text_or(key, "")) == partition_keys.keys) {
        return fail(error, "a partition cannot be renamed");
    }
    AUTO(pairs_free) pair_t *pairs = NULL;
    arrput(pairs, ((pair_t){text_copy(text_or(key, "")), text_copy(text_or(value, "")), {0}}));
    AUTO_FINDINGS findings = {0};
    apply_pairs(&partition_keys, pairs, NULL, &findings, NULL);
    EACH(finding, findings.all) {
        if (finding->kind == FINDING_MISTAKE || finding_is_warning(finding)) {
            AUTO_FREE char *cause = finding_describe(finding);
            return fail(error, "%s", cause);
        }
    }
    apply_pairs(&partition_keys, pairs, partition, &findings, NULL);
    return true;
}

static bool check_new_name(const conf_t *conf, const char *name, char **error) {
    EACH(other, conf->partitions) {
        if (text_equal(other->name, name)) {
            return fail(error, "an earlier line defines that partition");
        }
    }
    return name_check(name, error);
}

static void settle_default_time(partition_t *partition, place_t place, findings_t *findings) {
    int64_t minutes = partition->default_time_minutes;
    if (partition->max_time_minutes && (minutes == UNLIMITED || minutes > partition->max_time_minutes)) {
        findings_add_remark(findings, place, "the DefaultTime of %s is past its MaxTime, and is ignored",
                            partition->name);
        partition->default_time_minutes = 0;
    }
}

static void take_over_as_default(conf_t *conf, const partition_t *partition, place_t place, findings_t *findings) {
    EACH(other, conf->partitions) {
        if (other->is_default) {
            findings_add_remark(findings, place, "%s replaces %s as the default partition", partition->name,
                                other->name);
            other->is_default = false;
        }
    }
}

static void add_partition(const pair_t *pairs, const partition_t *defaults, conf_t *conf, findings_t *findings) {
    AUTO_RECORD(partition) partition = partition_copy(defaults);
    partition.name = text_copy(pairs->value);
    apply_pairs(&partition_keys, pairs, &partition, findings, NULL);
    AUTO_FREE char *error = NULL;
    if (!check_new_name(conf, partition.name, &error)) {
        findings_add_mistake(findings, pairs->place, "PartitionName=%s: %s", partition.name, error);
        return;
    }
    settle_default_time(&partition, pairs->place, findings);
    if (partition.is_default) {
        take_over_as_default(conf, &partition, pairs->place, findings);
    }
    arrput(conf->partitions, TAKE(partition));
}

void partitions_read(pair_t *const *lines, conf_t *conf, findings_t *findings) {
    AUTO_RECORD(partition) defaults = conf_new_partition(NULL);
    defaults.disable_root_jobs = conf->settings.disable_root_jobs;
    EACH(pairs, lines) {
        if (strcasecmp((*pairs)->value, "DEFAULT") == 0) {
            apply_pairs(&partition_keys, *pairs, &defaults, findings, NULL);
        } else {
            add_partition(*pairs, &defaults, conf, findings);
        }
        members_check(conf, pairs_find(*pairs, "Nodes"), findings);
    }
}
