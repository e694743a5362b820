#include "cli/table/table.h"

#include <time.h>
#include <unistd.h>

#include "cli/clusters.h"

bool table_build(table_t *table, const column_set_t *set, const table_options_t *options, const char *letters,
                 const char *sort, char **error) {
    const table_format_t *format = &options->format;
    table->set = set;
    table->layout = format->names ? layout_of_names(set, format->names)
                                  : layout_of_letters(set, format->letters ? format->letters : letters);
    table->no_heading = options->no_heading;
    return sort_parse(set, text_or(options->sort, sort), &table->keys, error);
}

void table_clear(table_t *table) {
    layout_clear(&table->layout);
    arrfree(table->keys);
}

void table_add_needs(const table_t *table, char ***paths) {
    EACH(slot, table->layout.slots) {
        column_add_needs(paths, slot->column ? slot->column->needs : NULL);
    }
    EACH(key, table->keys) {
        column_add_needs(paths, key->column->needs);
    }
}

galley_t *table_new_galley(const table_t *table) {
    return galley_new(&table->layout, table->keys);
}

void table_print_galley(const table_t *table, galley_t *galley, FILE *stream) {
    if (!table->no_heading) {
        layout_print_heading(&table->layout, stream);
    }
    galley_print(galley, stream);
}

void table_print(const table_t *table, const void **rows, FILE *stream) {
    AUTO(galley_destroy) galley_t *galley = table_new_galley(table);
    EACH(row, rows) {
        galley_add(galley, *row, (tiebreak_t){0});
    }
    table_print_galley(table, galley, stream);
}

static void list_columns(const column_set_t *set) {
    printf("-o  %-28s %s\n", "-O", "HEADING");
    for (const column_t *column = set->columns; column < set->columns + set->count; column++) {
        if (column->heading) {
            printf("%c%c  %-28s %s\n", column->letter ? '%' : ' ', column->letter ? column->letter : ' ', column->names,
                   column->heading);
        }
    }
}

static void print_date(void) {
    time_t now = time(NULL);
    struct tm local;
    char text[sizeof "Wed Sep 30 23:59:59 -2147483648"];
    strftime(text, sizeof text, "%a %b %d %H:%M:%S %Y", localtime_r(&now, &local));
    puts(text);
}

static bool report_once(const char *program, const table_options_t *options, client_t *client, table_report_t *report,
                        void *context) {
    AUTO_FREE char *cluster = NULL;
    if (!text_is_empty(options->clusters) && !(cluster = clusters_resolve(client, program, options->clusters))) {
        return false;
    }
    if (!options->json && !options->no_heading && (options->iterate_s || options->long_view)) {
        print_date();
    }
    if (cluster && !options->json && !options->no_heading) {
        printf("CLUSTER: %s\n", cluster);
    }
    return report(client, context);
}

int table_run(const char *program, const table_options_t *options, const table_t *table, table_report_t *report,
              void *context) {
    if (options->list_columns) {
        list_columns(table->set);
        return EXIT_SUCCESS;
    }
    EACH(complaint, table->layout.complaints) {
        fprintf(stderr, "%s\n", *complaint);
    }
    AUTO(client_abandon) client_t *client = client_new(NULL);
    for (;;) {
        bool good = report_once(program, options, client, report, context);
        if (!options->iterate_s) {
            return good ? EXIT_SUCCESS : EXIT_FAILURE;
        }
        putchar('\n');
        if (fflush(stdout) != 0 || ferror(stdout)) {
            return EXIT_FAILURE;
        }
        sleep(options->iterate_s);
    }
}
