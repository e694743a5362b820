#include "common/conf/apply.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "common/conf/values.h"

enum { MOST_BYTES_QUOTED = 100 };
#define NO_VALUE "(null)"

// One pair on its way into a target.
typedef struct {
    const conf_key_t *key;
    const char *text;
    place_t place;
    void *target; // NULL to store nothing
    findings_t *findings;
} use_t;

static void report_bad_value(const use_t *use, const char *cause) {
    findings_add_mistake(use->findings, use->place, "%s=%.*s: %s", use->key->name, MOST_BYTES_QUOTED, use->text, cause);
}

// `row` is the key's own, or that of a word in its value. Returns true if what it asks for is in force.
static bool sort_and_store(const use_t *use, const conf_key_t *row, const conf_value_t *value, bool asks_nothing) {
    AUTO_FREE char *name = row == use->key ? text_copy(row->name) : text_format("%s=%s", use->key->name, row->name);
    if (value->caveat) {
        text_append(&name, "=%.*s", MOST_BYTES_QUOTED, value->text);
        findings_add_key(use->findings, use->place, name, KEY_UNSUPPORTED, value->caveat);
    } else if (row->status == KEY_UNSUPPORTED && asks_nothing) {
        findings_add_key(use->findings, use->place, name, KEY_HONOURED, NULL);
    } else {
        findings_add_key(use->findings, use->place, name, row->status, row->note);
    }
    if (row->store && use->target) {
        row->store((char *)use->target + row->offset, value);
    }
    return row->status == KEY_HONOURED;
}

// A row whose name ends in '*' takes every word that starts so and has no row before it.
static const conf_key_t *find_word(const key_table_t *words, const char *name) {
    EACH_KEY(row, words) {
        size_t length = strcspn(row->name, "*");
        if (strncasecmp(row->name, name, length) == 0 && (row->name[length] || !name[length])) {
            return row;
        }
    }
    return NULL;
}

static void report_unknown_word(const use_t *use, const char *name) {
    AUTO_FREE char *advice = key_advice(use->key->words, name);
    if (use->key->words->is_open) {
        findings_add_remark(use->findings, use->place, "%s has no option '%.*s', so that is ignored; %s",
                            use->key->name, MOST_BYTES_QUOTED, name, advice);
    } else {
        AUTO_FREE char *cause = text_format("'%.*s' is not a choice; %s", MOST_BYTES_QUOTED, name, advice);
        report_bad_value(use, cause);
    }
}

// Returns the word as scontrol shows it, or NULL if it is not in force.
static char *apply_word(const use_t *use, const char *word) {
    AUTO_FREE char *name = text_copy_part(word, strcspn(word, "=:"));
    const char *tail = word + strlen(name);
    const conf_key_t *row = find_word(use->key->words, name);
    if (!row) {
        report_unknown_word(use, name);
        return NULL;
    }
    conf_key_t named = *row;
    named.name = strchr(row->name, '*') ? name : row->name;
    conf_value_t value = {.text = name, .number = row->bare};
    AUTO_FREE char *error = NULL;
    if (*tail && row->type && !value_read(row, tail + 1, &value, &error)) {
        report_bad_value(use, error);
        return NULL;
    }
    return sort_and_store(use, &named, &value, false) ? text_format("%s%s", named.name, tail) : NULL;
}

static char *apply_words(const use_t *use) {
    AUTO_TEXTS char **words = text_split(use->text, ", \t");
    AUTO_TEXTS char **in_force = NULL;
    if (!words && !use->key->words->is_open) {
        report_bad_value(use, "the value is missing");
    }
    EACH(word, words) {
        char *shown = apply_word(use, *word);
        if (shown) {
            arrput(in_force, shown);
        }
    }
    return in_force ? texts_join(in_force, ",") : NULL;
}

// Returns the value as scontrol shows it, or NULL if none of it is in force.
static char *apply(const use_t *use) {
    if (use->key->words) {
        return apply_words(use);
    }
    conf_value_t value = {0};
    AUTO_FREE char *error = NULL;
    if (!value_read(use->key, use->text, &value, &error)) {
        report_bad_value(use, error);
        return NULL;
    }
    bool asks_nothing = use->key->status == KEY_UNSUPPORTED && value_is_preset(use->key, &value);
    return sort_and_store(use, use->key, &value, asks_nothing) ? value_show(use->key, &value) : NULL;
}

// Replaces the key's setting, unless it adds up, and that of a key which cannot be in force beside it.
static void put_in_force(setting_t **in_force, const key_table_t *table, const conf_key_t *key, const char *value) {
    AUTO_ARRAY char **rivals = NULL;
    EACH_KEY(other, table) {
        if (text_equal(other->yields_to, key->name) || text_equal(key->yields_to, other->name)) {
            arrput(rivals, (char *)other->name);
        }
    }
    for (ptrdiff_t at = arrlen(*in_force) - 1; at >= 0; at--) {
        const setting_t *setting = &(*in_force)[at];
        bool replaced = text_equal(setting->key, key->name) && (!key->adds_up || text_equal(setting->value, NO_VALUE));
        if (replaced || texts_contain(rivals, setting->key)) {
            setting_clear(&(*in_force)[at]);
            arrdel(*in_force, at);
        }
    }
    arrput(*in_force, ((setting_t){text_copy(key->name), text_copy(text_or(value, NO_VALUE))}));
}

// The pair that counts instead of `pair`, if any. `last` has the last pair for each of the table's rows.
static const pair_t *overrider(const key_table_t *table, const conf_key_t *key, const pair_t *pair,
                               const pair_t *const *last) {
    if (last[key - table->keys] != pair && !key->adds_up) {
        return last[key - table->keys];
    }
    return key->yields_to ? last[key_find(table, key->yields_to) - table->keys] : NULL;
}

static void report_override(const use_t *use, const pair_t *winner) {
    bool repeats_it = strcasecmp(winner->key, use->key->name) == 0 && text_equal(winner->value, use->text);
    if (!repeats_it && (use->key->status == KEY_HONOURED || use->key->store)) {
        findings_add_remark(use->findings, use->place, "%s=%.*s is overridden by %s at %s:%" PRId64, use->key->name,
                            MOST_BYTES_QUOTED, use->text, winner->key, winner->place.file, winner->place.line);
    }
}

static void report_unknown_key(const key_table_t *table, const pair_t *pair, findings_t *findings) {
    AUTO_FREE char *advice = key_advice(table, pair->key);
    findings_add_mistake(findings, pair->place, "unknown key '%.*s' in %s; %s", MOST_BYTES_QUOTED, pair->key,
                         table->title, advice);
}

void apply_pairs(const key_table_t *table, const pair_t *pairs, void *target, findings_t *findings,
                 setting_t **in_force) {
    AUTO_FREE const pair_t **last = memory_allocate(table->key_count * sizeof *last);
    EACH(pair, pairs) {
        const conf_key_t *key = key_find(table, pair->key);
        if (key) {
            last[key - table->keys] = pair;
        } else {
            report_unknown_key(table, pair, findings);
        }
    }
    EACH(pair, pairs) {
        const conf_key_t *key = key_find(table, pair->key);
        if (!key) {
            continue;
        }
        const pair_t *winner = overrider(table, key, pair, last);
        use_t use = {key, pair->value, pair->place, winner ? NULL : target, findings};
        AUTO_FREE char *shown = apply(&use);
        if (winner) {
            report_override(&use, winner);
        } else if (shown && in_force) {
            put_in_force(in_force, table, key, shown);
        }
    }
}

void apply_presets(const key_table_t *table, void *target, setting_t **in_force) {
    AUTO_FINDINGS findings = {0};
    EACH_KEY(key, table) {
        if (!key->preset) {
            continue;
        }
        conf_key_t honoured = *key;
        honoured.status = KEY_HONOURED;
        AUTO_FREE char *shown = *key->preset ? apply(&(use_t){&honoured, key->preset, {0}, target, &findings}) : NULL;
        if (in_force) {
            put_in_force(in_force, table, key, shown);
        }
    }
    assert(findings.mistake_count == 0);
}
