// Command-line options as table rows, from which parsing, --help and the manual's tables all come.
#pragma once

#include <stdio.h>

#include "common/base/text.h"

typedef enum {
    OPTION_HONOURED,
    OPTION_WITHOUT_EFFECT, // a hint that cannot change a result
    OPTION_REFUSED,        // not built: using it is an error, unless it has a handler and that accepts the value
} option_status_t;

typedef struct option_row option_t;

// `value` is NULL if the option has none. On failure the error is the whole message, less "PROGRAM: error: ".
typedef bool option_handler_t(void *target, const option_t *option, const char *value, char **error);

struct option_row {
    char letter;          // or 0
    const char *name;     // or NULL
    const char *argument; // its name in --help, all in one pair of brackets if it is optional; NULL if none
    const char *help;     // for a refused option, what is missing; NULL hides a second spelling
    option_handler_t *apply;
    size_t offset;        // of the member of the target that `apply` sets, for handlers that serve several rows
    const char *variable; // the environment variables that set it too, with blanks between; the last one counts
    option_status_t status;
};

typedef struct command_line command_line_t;

struct command_line {
    const char *program;  // "sbatch", "jitney up"
    const char *operands; // as --help names them; NULL if there may be none
    const char *summary;  // a paragraph for --help
    const option_t *options;
    size_t option_count;
    bool stops_at_operand; // what follows the first operand is not for this command

    // Further rows, which other commands have too. Their target is the first member of this command's.
    const command_line_t *shared;
    const char *variable_prefix; // goes before the variables that begin with "_"
};

// The member that a row's `offset` points to.
#define OPTION_MEMBER(type, target, option) ((type *)((char *)(target) + (option)->offset))

option_handler_t option_set_flag;  // bool
option_handler_t option_set_text;  // char *
option_handler_t option_set_count; // int64_t, from 1 to INT32_MAX
option_handler_t option_add_texts; // a list of texts, from a value with commas

// Applies the options in argv[1...] to `target`, and returns the index of the first operand (operands are moved to the
// end). --help, --usage and --version (-V) are every command's: they print and exit.
// Returns -1 on failure: with an error from a handler or about a refused option, or with none after getopt has named
// an unknown option on standard error.
int options_parse(const command_line_t *line, int argc, char **argv, void *target, char **error);

// The same, but a failure, or an operand if there may be none, is printed and ends the program.
int options_parse_or_exit(const command_line_t *line, int argc, char **argv, void *target);

// For options kept in a file: as options_parse, but on a growing array of words, and --help and --version do nothing.
// `*position` is left at the first operand, or at the word that failed.
bool options_parse_words(const command_line_t *line, char *const *words, void *target, int *position, char **error);

// Applies the row of this name, which must exist. Unlike the functions above, a handler may call it.
bool options_apply_named(const command_line_t *line, const char *name, const char *value, void *target, char **error);

// Applies the rows whose variables are set. A flag's variable may also say 0, no, off, false or f.
bool options_read_environment(const command_line_t *line, void *target, char **error);

// The command's own rows and then the shared ones of other names, as a growing array.
const option_t **options_rows(const command_line_t *line);
// "-c, --cpus-per-task=COUNT"
char *option_spelling(const option_t *option);
// A list of texts.
char **option_variables(const command_line_t *line, const option_t *option);

void options_print_help(const command_line_t *line, FILE *stream);
void options_print_version(void);
