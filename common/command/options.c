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
    return option->argument[0] == '[' ? optional_argument : required_argument;
}

static bool apply(const option_t *option, void *target, const char *value, char **error) {
    if (option->status == OPTION_REFUSED) {
        AUTO_FREE char *name = option->name ? text_format("--%s", option->name) : text_format("-%c", option->letter);
        return fail(error, "%s is not supported by Jitney%s%s", name, option->help ? ": " : "",
                    text_or(option->help, ""));
    }
    return !option->apply || option->apply(target, option, value, error);
}

static const option_t *find_row(const command_line_t *line, int code) {
    for (size_t row = 0; row < line->option_count; row++) {
        if (code == CODE_FIRST_ROW + (int)row || code == line->options[row].letter) {
            return &line->options[row];
        }
    }
    return NULL;
}

static struct option *getopt_tables(const command_line_t *line, char **letters) {
    static const char *const colons[] = {[no_argument] = "", [required_argument] = ":", [optional_argument] = "::"};
    struct option *names = NULL;
    *letters = text_copy(line->stops_at_operand ? "+V" : "V");
    for (size_t row = 0; row < line->option_count; row++) {
        const option_t *option = &line->options[row];
        if (option->letter) {
            text_append(letters, "%c%s", option->letter, colons[argument_need(option)]);
        }
        if (option->name) { // spellings that share a letter share a code, so their common prefix is not ambiguous
            int code = option->letter ? option->letter : CODE_FIRST_ROW + (int)row;
            arrput(names, ((struct option){option->name, argument_need(option), NULL, code}));
        }
    }
    arrput(names, ((struct option){"help", no_argument, NULL, CODE_HELP}));
    arrput(names, ((struct option){"usage", no_argument, NULL, CODE_HELP}));
    arrput(names, ((struct option){"version", no_argument, NULL, 'V'}));
    arrput(names, (struct option){0});
    return names;
}

int options_parse(const command_line_t *line, int argc, char **argv, void *target, char **error) {
    AUTO_FREE char *letters = NULL;
    AUTO_ARRAY struct option *names = getopt_tables(line, &letters);
    char *invoked_as = argv[0];
    argv[0] = (char *)line->program; // for getopt's messages
    optind = 0;
    bool good = true;
    for (int code; good && (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (code == CODE_HELP || code == 'V') {
            code == 'V' ? options_print_version() : options_print_help(line, stdout);
            exit(EXIT_SUCCESS);
        }
        const option_t *option = find_row(line, code);
        if (!option) {
            fprintf(stderr, "Try \"%s --help\" for more information\n", line->program);
        }
        good = option && apply(option, target, optarg, error);
    }
    argv[0] = invoked_as;
    return good ? optind : -1;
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

bool options_read_environment(const command_line_t *line, void *target, char **error) {
    for (size_t row = 0; row < line->option_count; row++) {
        const option_t *option = &line->options[row];
        const char *value = option->variable ? getenv(option->variable) : NULL;
        if (value && !apply(option, target, option->argument ? value : NULL, error)) {
            return option->status == OPTION_REFUSED ? fail(error, "%s (set by %s)", *error, option->variable) : false;
        }
    }
    return true;
}

static char *spelling(const option_t *option) {
    char *text =
        option->letter ? text_format("  -%c%s", option->letter, option->name ? ", " : "") : text_copy("      ");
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

static void print_option(const option_t *option, FILE *stream) {
    AUTO_FREE char *left = spelling(option);
    if (strlen(left) < HELP_COLUMN) {
        fprintf(stream, "%-*s%s\n", HELP_COLUMN, left, option->help);
    } else {
        fprintf(stream, "%s\n%*s%s\n", left, HELP_COLUMN, "", option->help);
    }
}

void options_print_help(const command_line_t *line, FILE *stream) {
    fprintf(stream, "Usage: %s [OPTION...]%s%s\n%s\n\n", line->program, line->operands ? " " : "",
            text_or(line->operands, ""), line->summary);
    for (size_t row = 0; row < line->option_count; row++) {
        if (line->options[row].status == OPTION_HONOURED && line->options[row].help) {
            print_option(&line->options[row], stream);
        }
    }
    print_option(&(option_t){.name = "help", .help = "show this help"}, stream);
    print_option(&(option_t){.letter = 'V', .name = "version", .help = "show the version"}, stream);
}

void options_print_version(void) {
    puts("slurm " SLURM_VERSION "\njitney " JITNEY_VERSION);
}
