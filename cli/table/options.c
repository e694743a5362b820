#include "cli/table/options.h"

static bool set_interval(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(value, 1, INT32_MAX, &((table_options_t *)target)->iterate_s) ||
           fail(error, "--iterate=%s is not a number of seconds above 0", value);
}

static bool hide(void *target, const option_t *option, const char *value, char **error) {
    ((table_options_t *)target)->hidden_too = false;
    return true;
}

#define FLAG(member) option_set_flag, .offset = offsetof(table_options_t, member)
#define TEXT(member) option_set_text, .offset = offsetof(table_options_t, member)

static const option_t rows[] = {
    {'l', "long", NULL, "add the date and more columns", FLAG(long_view)},
    {'o', "format", "FORMAT", "columns by letter, each as %[.][WIDTH]LETTER; or %all", TEXT(format.letters), "_FORMAT"},
    {'O', "Format", "FIELDS", "columns by name, each as NAME[:[.][WIDTH][SUFFIX]]", TEXT(format.names), "_FORMAT2"},
    {0, "helpformat", NULL, "list the columns' letters and names", FLAG(list_columns)},
    {0, "helpFormat", NULL, NULL, FLAG(list_columns)},
    {'S', "sort", "KEYS", "order by these letters or names; - reverses one", TEXT(sort), "_SORT"},
    {'h', "noheader", NULL, "leave out the heading", FLAG(no_heading)},
    {0, "json", NULL, "print every field, in the layout of Slurm 22.05", FLAG(json)},
    {'i', "iterate", "SECONDS", "print again at this interval", .apply = set_interval},
    {'a', "all", NULL, "take in hidden partitions, and those closed to you", FLAG(hidden_too), "_ALL"},
    {0, "hide", NULL, "undo --all", .apply = hide},
    {'M', "clusters", "NAMES", "insist on this cluster, or on `all`", TEXT(clusters), "SLURM_CLUSTERS"},
    {'M', "cluster", "NAMES", NULL, TEXT(clusters)},

    {'v', "verbose", NULL, "there is nothing more to tell", .status = OPTION_WITHOUT_EFFECT},
    {0, "local", NULL, "there are no federations", .variable = "_LOCAL", OPTION_WITHOUT_EFFECT},
    {0, "federation", NULL, "there are no federations", .variable = "_FEDERATION", OPTION_WITHOUT_EFFECT},

    {0, "yaml", NULL, "there is no YAML output", .status = OPTION_REFUSED},
};

const command_line_t table_command_line = {.options = rows, .option_count = COUNT_OF(rows)};

void table_format_clear(table_format_t *format) {
    free(TAKE(format->letters));
    free(TAKE(format->names));
}

bool table_options_check(const table_options_t *options, char **error) {
    if (options->long_view && options->format.letters) {
        return fail(error, "Options -o(--format) and -l(--long) are mutually exclusive.");
    }
    return true;
}

void table_options_fall_back(table_options_t *options, table_format_t *usual) {
    if (!options->format.letters && !options->format.names) {
        options->format.letters = TAKE(usual->letters);
        options->format.names = options->format.letters ? NULL : TAKE(usual->names);
    }
}

void table_options_clear(table_options_t *options) {
    table_format_clear(&options->format);
    free(options->sort);
    free(options->clusters);
    *options = (table_options_t){0};
}
