#include "tests/unit/common/conf/reading.h"

#include "common/conf/members.h"
#include "common/notation/hostlist.h"

conf_t read_good(const char *text) {
    AUTO_FREE char *whole = text_format("%s\n\nPartitionName=last\n", text);
    conf_t conf = {0};
    AUTO_FREE char *error = NULL;
    bool good = conf_parse("t.conf", whole, &conf, &error);
    ck_assert_msg(good, "%s", error);
    return conf;
}

char *read_bad(const char *text) {
    AUTO_RECORD(conf) conf = {0};
    char *error = NULL;
    ck_assert_msg(!conf_parse("t.conf", text, &conf, &error), "accepted: %s", text);
    ck_assert(record_equal(conf_type(), &conf, &(conf_t){0}));
    return error;
}

char *warnings_of(const conf_t *conf) {
    return texts_join(conf->shown.warnings, "\n");
}

const char *shown_value(const conf_t *conf, const char *key) {
    EACH(setting, conf->shown.settings) {
        if (text_equal(setting->key, key)) {
            return setting->value;
        }
    }
    return NULL;
}

char *members_of(const conf_t *conf, const partition_t *partition) {
    AUTO_ARRAY size_t *members = NULL;
    AUTO_FREE char *error = NULL;
    ck_assert(members_in_file(conf, partition->nodes, &members, &error));
    AUTO_ARRAY char **names = NULL;
    EACH(member, members) {
        arrput(names, conf->nodes[*member].name);
    }
    return hostlist_fold(names);
}
