// Prints the tables of docs/protocol.md, from those that pack and unpack the messages.
#include <stdio.h>

#include "controller/requests/core.h"
#include "tests/manual/markdown.h"

#define VERB_ROW(name, ...) &verb_##name,
static const verb_t *const verbs[] = {VERBS(VERB_ROW) REFERRED_VERBS(VERB_ROW)};

// The records that the page links to, in the order of their first mention.
typedef struct {
    const record_type_t **types;
} mentions_t;

static char *link_to(mentions_t *mentions, const record_type_t *type) {
    if (type == nothing_type()) {
        return text_copy("empty");
    }
    bool is_new = true;
    EACH(known, mentions->types) {
        is_new &= *known != type;
    }
    if (is_new) {
        arrput(mentions->types, type);
    }
    return text_format("[%s](#%s)", type->name, type->name);
}

static void print_verbs(mentions_t *mentions) {
    puts("\n## Table of requests\n\n| Verb | Request | Reply | Least role | Changes things |\n|---|---|---|---|---|");
    for (size_t row = 0; row < COUNT_OF(verbs); row++) {
        const verb_t *verb = verbs[row];
        AUTO_FREE char *request = link_to(mentions, verb->request());
        AUTO_FREE char *reply = link_to(mentions, verb->reply());
        printf("| `%s` | %s | %s | %s | %s |\n", verb->name, request, reply,
               role_name(verb_is_referred(verb->name) ? ROLE_USER : core_least_role(verb)), verb->changes ? "yes" : "");
    }
}

static void print_topics(mentions_t *mentions) {
    puts("\n## Table of topics\n\n| Topic | Body |\n|---|---|");
    for (topic_t topic = 0; topic < topic_enumeration()->count; topic++) {
        const event_subject_t *subject = subject_of_topic(topic_name(topic));
        AUTO_FREE char *body = link_to(mentions, subject->type());
        printf("| `%s` | %s |\n", topic_name(topic), body);
    }
    AUTO_FREE char *body = link_to(mentions, heartbeat_type());
    printf("| `" HEARTBEAT_TOPIC "` | %s |\n", body);
}

static void print_problems(void) {
    puts("\n## Table of problems\n\n| Code | Message |\n|---|---|");
    for (problem_code_t code = 0; code < problem_code_enumeration()->count; code++) {
        AUTO_RECORD(problem) problem = {0};
        problem_set(&problem, code, NULL, NULL);
        AUTO_FREE char *name = text_format("`%s`", problem_code_name(code));
        print_row(name, problem.message, NULL, NULL);
    }
}

static char *describe_kind(mentions_t *mentions, const field_t *field) {
    static const char *const plain[] = {
        [FIELD_BOOL] = "boolean", [FIELD_INT] = "integer", [FIELD_TEXT] = "text", [FIELD_BYTES] = "binary"};
    if (field->kind == FIELD_RECORD) {
        return link_to(mentions, field->record());
    }
    if (field->kind != FIELD_ENUM) {
        return text_copy(plain[field->kind]);
    }
    if (field->enumeration == problem_code_enumeration) {
        return text_copy("a [code](#table-of-problems)");
    }
    char *names = NULL;
    for (size_t index = 0; index < field->enumeration()->count; index++) {
        add_code(&names, field->enumeration()->names[index]);
    }
    return names;
}

static void print_record(mentions_t *mentions, const record_type_t *type) {
    printf("\n### %s\n\n| Field | Kind | Meaning |\n|---|---|---|\n", type->name);
    EACH_FIELD(field, type) {
        AUTO_FREE char *name = text_format("`%s`", field->name);
        AUTO_FREE char *kind = describe_kind(mentions, field);
        AUTO_FREE char *whole_kind = text_format("%s%s", field->is_list ? "list of " : "", kind);
        print_row(name, whole_kind, field->meaning, NULL);
    }
}

int main(void) {
    mentions_t mentions = {0};
    arrput(mentions.types, envelope_type());
    print_verbs(&mentions);
    print_topics(&mentions);
    print_problems();
    puts("\n## Records");
    for (ptrdiff_t index = 0; index < arrlen(mentions.types); index++) {
        print_record(&mentions, mentions.types[index]);
    }
    arrfree(mentions.types);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
