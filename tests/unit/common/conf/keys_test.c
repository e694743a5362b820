#include "common/conf/values.h"
#include "tests/unit/test.h"

static void check_rows(const key_table_t *table) {
    EACH_KEY(key, table) {
        ck_assert_msg(key_find(table, key->name) == key, "%s has two rows", key->name);
        ck_assert_msg(key->status == KEY_HONOURED || key->note, "%s does not say why", key->name);
        ck_assert_msg(!key->yields_to || key_find(table, key->yields_to), "%s yields to nothing", key->name);
        conf_value_t preset = {0};
        AUTO_FREE char *error = NULL;
        ck_assert_msg(!key->preset || value_read(key, key->preset, &preset, &error), "%s: bad preset", key->name);
        if (key->words) {
            check_rows(key->words);
        }
    }
}

TEST(every_row_is_whole) {
    for (const key_table_t *const *table = conf_key_tables; *table; table++) {
        check_rows(*table);
    }
}

TEST(every_honoured_setting_is_stored) {
    EACH_KEY(key, &cluster_keys) {
        ck_assert_msg(key->status != KEY_HONOURED || key->store || key->words, "%s goes nowhere", key->name);
    }
}
