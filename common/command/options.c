#include "common/command/options.h"

#include <getopt.h>
#include <string.h>

#include "common/version.h"

// getopt's codes for long options: above every letter.
enum { CODE_HELP = 256, CODE_FIRST_ROW };
enum { HELP_COLUMN = 34 };

bool option_set_flag(void *target, const option_t *option, const char *value, char **error) {
    *OPTION_MEMBER(bool, target, option) = true;
    return true;
}

bool option_set_text(void *target, const option_t *option, const char *value, char **error) {
    text_set(OPTION_MEMBER(char *, target, option), value);
    return true;
}

bool option_set_count(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(value, 1, INT32_MAX, OPTION_MEMBER(int64_t, target, option)) ||
           fail(error, "Invalid numeric value \"%s\" for --%s.", value, option->name);
}

bool option_add_texts(void *target, const option_t *option, const char *value, char **error) {
    AUTO_ARRAY char **pieces = text_split(value, ",");
    EACH(piece, pieces) {
        arrput(*OPTION_MEMBER(char **, target, option), *piece);
    }
    return true;
}

static int argument_need(const option_t *option) {
    if (!option->argument) {
        return no_argument;
    }
    bool all_in_brackets = option->argument[0] == '[' && text_equal(strchr(option->argument, ']'), "]");
    return all_in_brackets ? optional_argument : required_argument;
}

static bool is_overridden(const command_line_t *own, const command_line_t *line, const option_t *option) {
    for (size_t row = 0; line != own && option->name && row < own->option_count; row++) {
        if (text_equal(own->options[row].name, option->name)) {
            return true;
        }
    }
    return false;
}

const option_t **options_rows(const command_line_t *line) {
    const command_line_t *own = line;
    const option_t **rows = NULL;
    for (; line; line = line->shared) {
        for (size_t row = 0; row < line->option_count; row++) {
            if (!is_overridden(own, line, &line->options[row])) {
                arrput(rows, &line->options[row]);
            }
        }
    }
    return rows;
}

static bool apply(const option_t *option, void *target, const char *value, char **error) {
    if (option->status == OPTION_REFUSED) {
        if (option->apply && option->apply(target, option, value, error)) {
            return true;
        }
        AUTO_FREE char *name = option->name ? text_format("--%s", option->name) : text_format("-%c", option->letter);
        return fail(error, "%s is not supported by Jitney%s%s", name, option->help ? ": " : "",
                    text_or(option->help, ""));
    }
    return !option->apply || option->apply(target, option, value, error);
}

static const option_t *find_row(const option_t **rows, int code) {
    for (int row = 0; row < arrlen(rows); row++) {
        if (code == CODE_FIRST_ROW + row || code == rows[row]->letter) {
            return rows[row];
        }
    }
    return NULL;
}

static struct option *getopt_tables(const option_t **rows, char **letters) {
    static const char *const colons[] = {[no_argument] = "", [required_argument] = ":", [optional_argument] = "::"};
    struct option *names = NULL;
    for (int row = 0; row < arrlen(rows); row++) {
        const option_t *option = rows[row];
        if (option->letter) {
            text_append(letters, "%c%s", option->letter, colons[argument_need(option)]);
        }
        if (option->name) { // spellings that share a letter share a code, so their common prefix is not ambiguous
            int code = option->letter ? option->letter : CODE_FIRST_ROW + row;
            arrput(names, ((struct option){option->name, argument_need(option), NULL, code}));
        }
    }
    arrput(names, ((struct option){"help", optional_argument, NULL, CODE_HELP}));
    arrput(names, ((struct option){"usage", no_argument, NULL, CODE_HELP}));
    arrput(names, ((struct option){"version", no_argument, NULL, 'V'}));
    arrput(names, (struct option){0});
    return names;
}

static void print_fine_print(const command_line_t *line);

// getopt names the program by argv[0]. `*position` is left at the first operand, or at the argument that failed.
static bool parse(const command_line_t *line, int argc, char **argv, bool offers_help, void *target, int *position,
                  char **error) {
    AUTO_ARRAY const option_t **rows = options_rows(line);
    AUTO_FREE char *letters = text_copy(line->stops_at_operand ? "+V" : "V");
    AUTO_ARRAY struct option *names = getopt_tables(rows, &letters);
    optind = 0;
    *position = 1;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1; *position = optind) {
        const option_t *option = find_row(rows, code);
        if (code == CODE_HELP || code == 'V') {
            if (offers_help) {
                code == 'V' ? options_print_version() : options_print_help(line, stdout);
                if (code == CODE_HELP && text_equal(optarg, "all")) {
                    print_fine_print(line);
                }

                exit(EXIT_SUCCESS);
            }
        } else if (!option) {
            fprintf(stderr, "Try \"%s --help\" for more information\n", line->program);
            return false;
        } else if (!apply(option, target, optarg, error)) {
            return false;
        }
    }
    *position = optind;
    return true;
}

int options_parse(const command_line_t *line, int argc, char **argv, void *target, char **error) {
    char *invoked_as = argv[0];
    argv[0] = (char *)line->program;
    int first_operand = 0;
    bool good = parse(line, argc, argv, true, target, &first_operand, error);
    argv[0] = invoked_as;
    return good ? first_operand : -1;
}

bool options_parse_words(const command_line_t *line, char *const *words, void *target, int *position, char **error) {
    AUTO_ARRAY char **argv = NULL;
    arrput(argv, (char *)line->program);
    EACH(word, words) {
        arrput(argv, *word);
    }
    arrput(argv, NULL);
    bool good = parse(line, (int)arrlen(argv) - 1, argv, false, target, position, error);
    *position -= 1;
    return good;
}

int options_parse_or_exit(const command_line_t *line, int argc, char **argv, void *target) {
    AUTO_FREE char *error = NULL;
    int first_operand = options_parse(line, argc, argv, target, &error);
    if (first_operand >= 0 && first_operand < argc && text_is_empty(line->operands)) {
        error = text_format("unexpected argument '%s'", argv[first_operand]);
    }
    if (error) {
        fprintf(stderr, "%s: error: %s\n", line->program, error);
    }
    if (error || first_operand < 0) {
        exit(EXIT_FAILURE);
    }
    return first_operand;
}

bool options_apply_named(const command_line_t *line, const char *name, const char *value, void *target, char **error) {
    AUTO_ARRAY const option_t **rows = options_rows(line);
    EACH(row, rows) {
        if (text_equal((*row)->name, name)) {
            return apply(*row, target, value, error);
        }
    }
    abort();
}

char **option_variables(const command_line_t *line, const option_t *option) {
    char **names = text_split(option->variable, " ");
    EACH(name, names) {
        if (**name == '_') {
            text_replace_formatted(name, "%s%s", line->variable_prefix, *name);
        }
    }
    return names;
}

static bool says_no(const char *value) {
    static const char *const words[] = {"0", "no", "off", "false", "f"};
    for (size_t word = 0; word < COUNT_OF(words); word++) {
        if (strcasecmp(value, words[word]) == 0) {
            return true;
        }
    }
    return false;
}

static bool apply_variable(const option_t *option, const char *name, void *target, char **error) {
    const char *value = getenv(name);
    if (!value || (!option->argument && says_no(value))) {
        return true;
    }
    bool has_value = argument_need(option) == required_argument || (option->argument && *value);
    if (apply(option, target, has_value ? value : NULL, error)) {
        return true;
    }
    return option->status == OPTION_REFUSED ? fail(error, "%s (set by %s)", *error, name) : false;
}

bool options_read_environment(const command_line_t *line, void *target, char **error) {
    AUTO_ARRAY const option_t **rows = options_rows(line);
    EACH(row, rows) {
        AUTO_TEXTS char **names = option_variables(line, *row);
        EACH(name, names) {
            if (!apply_variable(*row, *name, target, error)) {
                return false;
            }
        }
    }
    return true;
}

char *option_spelling(const option_t *option) {
    char *text = option->letter ? text_format("-%c%s", option->letter, option->name ? ", " : "") : NULL;
    if (option->name) {
        text_append(&text, "--%s", option->name);
    }
    if (argument_need(option) == optional_argument) {
        text_append(&text, "[%s%s", option->name ? "=" : "", option->argument + 1);
    } else if (option->argument) {
        text_append(&text, "%s%s", option->name ? "=" : " ", option->argument);
    }
    return text;
}

static void print_entry(const char *left, const char *meaning, FILE *stream) {
    if (strlen(left) < HELP_COLUMN - 1) {
        fprintf(stream, "%-*s%s\n", HELP_COLUMN, left, meaning);
    } else {
        fprintf(stream, "%s\n%*s%s\n", left, HELP_COLUMN, "", meaning);
    }
}

static void print_option(const option_t *option, FILE *stream) {
    AUTO_FREE char *spelling = option_spelling(option);
    AUTO_FREE char *left = text_format("%s%s", option->letter ? "  " : "      ", spelling);
    print_entry(left, option->help, stream);
}

static void print_heading_once(const char **heading) {
    if (*heading) {
        printf("\n%s:\n", TAKE(*heading));
    }
}

static void print_fine_print(const command_line_t *line) {
    AUTO_ARRAY const option_t **rows = options_rows(line);
    const char *headings[] = {[OPTION_WITHOUT_EFFECT] = "Accepted without effect", [OPTION_REFUSED] = "Refused"};
    for (option_status_t status = OPTION_WITHOUT_EFFECT; status <= OPTION_REFUSED; status++) {
        EACH(row, rows) {
            if ((*row)->status == status && (*row)->help) {
                print_heading_once(&headings[status]);
                print_option(*row, stdout);
            }
        }
    }
    const char *heading = "Environment";
    EACH(row, rows) {
        AUTO_TEXTS char **names = (*row)->status == OPTION_HONOURED ? option_variables(line, *row) : NULL;
        EACH(name, names) {
            AUTO_FREE char *left = text_format("  %s", *name);
            AUTO_FREE char *spelling = option_spelling(*row);
            AUTO_FREE char *meaning = text_format("as %s", spelling);
            print_heading_once(&heading);
            print_entry(left, meaning, stdout);
        }
    }
}

void options_print_help(const command_line_t *line, FILE *stream) {
    fprintf(stream, "Usage: %s [OPTION...]%s%s\n%s\n\n", line->program, line->operands ? " " : "",
            text_or(line->operands, ""), line->summary);
    AUTO_ARRAY const option_t **rows = options_rows(line);
    EACH(row, rows) {
        if ((*row)->status == OPTION_HONOURED && (*row)->help) {
            print_option(*row, stream);
        }
    }
    print_option(&(option_t){.name = "help",
                             .argument = "[all]",
                             .help = "show this help; with all, also variables and refused options"},
                 stream);
    print_option(&(option_t){.letter = 'V', .name = "version", .help = "show the version"}, stream);
}

void options_print_version(void) {
    puts("slurm " SLURM_VERSION "\njitney " JITNEY_VERSION);
}
