#include "controller/sched/constraint.h"

#include <string.h>

#include "common/limits.h"

static const char SYMBOLS[] = "&,|()[]*";

typedef struct {
    const char *next;
    constraint_t *constraint;
    int depth;
    bool had_brackets;
} parser_t;

static bool take(parser_t *parser, char symbol) {
    bool found = *parser->next == symbol;
    parser->next += found;
    return found;
}

static bool parse_list(parser_t *parser, bool bracketed, char **error);

static bool parse_group(parser_t *parser, char closer, char **error) {
    if (closer == ']' && (parser->had_brackets || parser->depth)) {
        return fail(error, "there can be one pair of brackets, outside any parentheses");
    }
    parser->had_brackets |= closer == ']';
    if (++parser->depth > MAX_CONSTRAINT_TERMS) {
        return fail(error, "parentheses are nested more than %d deep", MAX_CONSTRAINT_TERMS);
    }
    bool good = parse_list(parser, closer == ']', error);
    parser->depth--;
    return good && (take(parser, closer) || fail(error, "a '%c' is missing", closer));
}

static bool parse_feature(parser_t *parser, char **error) {
    size_t length = strcspn(parser->next, SYMBOLS);
    arrput(parser->constraint->tokens, ((token_t){.feature = text_copy_part(parser->next, length)}));
    parser->next += length;
    return length || fail(error, "a feature is missing");
}

// A feature or a group, with its count if it has one.
static bool parse_operand(parser_t *parser, term_t *term, char **error) {
    constraint_t *constraint = parser->constraint;
    ptrdiff_t terms_before = arrlen(constraint->counted) + arrlen(constraint->alternatives);
    term->first = arrlen(constraint->tokens);
    bool good = take(parser, '(')   ? parse_group(parser, ')', error)
                : take(parser, '[') ? parse_group(parser, ']', error)
                                    : parse_feature(parser, error);
    term->end = arrlen(constraint->tokens);
    if (!good || !take(parser, '*')) {
        return good;
    }
    AUTO_FREE char *digits = text_copy_part(parser->next, strcspn(parser->next, SYMBOLS));
    parser->next += strlen(digits);
    if (!text_to_integer(digits, 1, MAX_NODES, &term->count)) {
        return fail(error, "a count of nodes must follow '*'");
    }
    if (arrlen(constraint->counted) + arrlen(constraint->alternatives) > terms_before) {
        return fail(error, "what is counted cannot hold counts or alternatives in brackets");
    }
    arrput(constraint->counted, *term);
    return true;
}

// In brackets, | binds less than & does, and parts the alternatives.
static bool parse_list(parser_t *parser, bool bracketed, char **error) {
    constraint_t *constraint = parser->constraint;
    ptrdiff_t counted_before = arrlen(constraint->counted);
    ptrdiff_t alternatives_before = arrlen(constraint->alternatives);
    term_t run = {.first = arrlen(constraint->tokens)};
    bool has_or = false;
    for (char joint = 0;; joint = *parser->next++) {
        if (!parse_operand(parser, &(term_t){0}, error)) {
            return false;
        }
        if (joint && !(bracketed && joint == '|')) {
            arrput(constraint->tokens, ((token_t){.symbol = joint == '|' ? '|' : '&'}));
        }
        bool more = *parser->next && strchr("&,|", *parser->next);
        if (bracketed && (*parser->next == '|' || (has_or && !more))) {
            run.end = arrlen(constraint->tokens);
            arrput(constraint->alternatives, run);
            if (has_or) {
                arrput(constraint->tokens, ((token_t){.symbol = '|'}));
            }
            run.first = arrlen(constraint->tokens);
        }
        has_or |= *parser->next == '|';
        if (!more) {
            break;
        }
    }
    bool has_terms = arrlen(constraint->counted) > counted_before ||
                     (!bracketed && arrlen(constraint->alternatives) > alternatives_before);
    return !has_or || !has_terms || fail(error, "counts and brackets can be joined by & but not by |");
}

bool constraint_parse(const char *text, constraint_t *constraint, char **error) {
    if (text_is_empty(text)) {
        return true;
    }
    parser_t parser = {.next = text, .constraint = constraint};
    bool good = parse_list(&parser, false, error) &&
                (!*parser.next || fail(error, "'%c' is out of place", *parser.next)) &&
                (arrlen(constraint->counted) + arrlen(constraint->alternatives) <= MAX_CONSTRAINT_TERMS ||
                 fail(error, "there are more than %d counts or alternatives", MAX_CONSTRAINT_TERMS));
    if (!good) {
        constraint_clear(constraint);
    }
    return good || fail(error, "%s in the constraint %s", *error, text);
}

constraint_t constraint_of(const char *text) {
    constraint_t constraint = {0};
    AUTO_FREE char *error = NULL;
    constraint_parse(text, &constraint, &error);
    return constraint;
}

void constraint_clear(constraint_t *constraint) {
    EACH(token, constraint->tokens) {
        free(token->feature);
    }
    arrfree(constraint->tokens);
    arrfree(constraint->alternatives);
    arrfree(constraint->counted);
}

// The stack of results is the bits of one word: each level of nesting adds at most one, and the brackets two.
static bool evaluate(const constraint_t *constraint, const term_t *range, const term_t *excused,
                     char *const *features) {
    uint64_t stack = 1;
    for (ptrdiff_t index = range->first; index < range->end; index++) {
        const token_t *token = &constraint->tokens[index];
        if (token->symbol) {
            stack = token->symbol == '|' ? stack >> 1 | (stack & 1) : stack >> 1 & (stack | ~1ULL);
        } else {
            stack = stack << 1 | texts_contain(features, token->feature);
        }
        EACH(term, excused) {
            stack |= term->end == index + 1;
        }
    }
    return stack & 1;
}

bool constraint_is_met(const constraint_t *constraint, char *const *features) {
    return evaluate(constraint, &(term_t){.end = arrlen(constraint->tokens)}, constraint->counted, features);
}

bool term_is_met(const constraint_t *constraint, const term_t *term, char *const *features) {
    return evaluate(constraint, term, NULL, features);
}

int64_t constraint_node_count(const constraint_t *constraint) {
    int64_t count = 0;
    EACH(term, constraint->counted) {
        count += term->count;
    }
    return count;
}
