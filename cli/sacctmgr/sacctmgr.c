// sacctmgr: one command from the arguments, or one from each line of standard input.
#include "cli/commands.h"
#include "cli/sacctmgr/commands.h"

#define FOR(purpose) (1 << TO_##purpose)

enum { FOR_ALL = FOR(SHOW) | FOR(ADD) | FOR(MODIFY) | FOR(DELETE) };

static const struct {
    keyword_t keyword;
    entity_t entity;
    int purposes; // none, for what Jitney lacks
} entities[] = {
    {{"Associations", 2}, ENTITY_ASSOCIATION, FOR(SHOW)},
    {{"Accounts", 1}, ENTITY_ACCOUNT, FOR_ALL},
    {{"Acct", 4}, ENTITY_ACCOUNT, FOR_ALL},
    {{"Clusters", 2}, ENTITY_CLUSTER, FOR(SHOW) | FOR(ADD) | FOR(MODIFY)},
    {{"Coordinators", 3}, ENTITY_COORDINATOR, FOR(ADD) | FOR(DELETE)},
    {{"QOS", 1}, ENTITY_QOS, FOR_ALL},
    {{"TRES", 3}, ENTITY_TRES, FOR(SHOW)},
    {{"Users", 1}, ENTITY_USER, FOR_ALL},
    NOT_BUILT("Configuration", 3),
    NOT_BUILT("Events", 1),
    NOT_BUILT("Federations", 1),
    NOT_BUILT("Instances", 1),
    NOT_BUILT("Jobs", 1),
    NOT_BUILT("Problems", 1),
    NOT_BUILT("Reservations", 4),
    NOT_BUILT("Resources", 3),
    NOT_BUILT("RunawayJobs", 2),
    NOT_BUILT("Stats", 1),
    NOT_BUILT("Transactions", 3),
    NOT_BUILT("WCKeys", 1),
};

static bool show_help(manager_t *manager, char *const *words) {
    options_print_help(&sacctmgr_command_line, stdout);
    return true;
}

static bool show_version(manager_t *manager, char *const *words) {
    options_print_version();
    return true;
}

static bool finish(manager_t *manager, char *const *words) {
    return manager->finished = true;
}

typedef struct {
    keyword_t keyword;
    bool (*run)(manager_t *manager, char *const *words);
    bool (*run_on_entity)(manager_t *manager, const clauses_t *clauses);
    purpose_t purpose;
} manager_command_t;

static const manager_command_t commands[] = {
    {{"add", 2}, NULL, manager_add, TO_ADD},
    {{"create", 2}, NULL, manager_add, TO_ADD},
    {{"delete", 3}, NULL, manager_delete, TO_DELETE},
    {{"remove", 3}, NULL, manager_delete, TO_DELETE},
    {{"list", 2}, NULL, manager_show, TO_SHOW},
    {{"show", 3}, NULL, manager_show, TO_SHOW},
    {{"modify", 1}, NULL, manager_modify, TO_MODIFY},
    {{"update", 1}, NULL, manager_modify, TO_MODIFY},
    {{"dump", 2}, .run = manager_dump},
    {{"load", 2}, .run = manager_load},
    {{"help", 1}, .run = show_help},
    {{"version", 4}, .run = show_version},
    {{"exit", 1}, .run = finish},
    {{"quit", 4}, .run = finish},
    NOT_BUILT("archive", 3),
    NOT_BUILT("clear", 3),
    NOT_BUILT("ping", 2),
    NOT_BUILT("reconfigure", 4),
    NOT_BUILT("rollup", 2),
    NOT_BUILT("shutdown", 4),
};

static char **words_after(char *const *words, ptrdiff_t skipped) {
    char **rest = NULL;
    for (ptrdiff_t index = skipped; index < arrlen(words); index++) {
        arrput(rest, text_copy(words[index]));
    }
    return rest;
}

static bool run_on_entity(manager_t *manager, const manager_command_t *command, char *const *words) {
    __typeof__(&*entities) named = arrlen(words) > 1 ? FIND_KEYWORD(entities, words[1]) : NULL;
    if (!named) {
        return manager_reject("No valid entity in %s command; `sacctmgr --help` lists them", command->keyword.name);
    }
    if (!(named->purposes >> command->purpose & 1)) {
        return manager_reject("Jitney does not support `sacctmgr %s %s`", command->keyword.name, named->keyword.name);
    }
    AUTO_TEXTS char **rest = words_after(words, 2);
    AUTO(clauses_clear) clauses_t clauses = {0};
    AUTO_FREE char *error = NULL;
    return clauses_parse(command->purpose, named->entity, rest, &clauses, &error)
               ? command->run_on_entity(manager, &clauses)
               : manager_reject(" %s", error);
}

static bool run_command(manager_t *manager, char *const *words) {
    const manager_command_t *command = FIND_KEYWORD(commands, words[0]);
    if (!command) {
        return manager_reject("invalid keyword: %s", words[0]);
    }
    if (command->run_on_entity) {
        return run_on_entity(manager, command, words);
    }
    AUTO_TEXTS char **rest = words_after(words, 1);
    return command->run ? command->run(manager, rest)
                        : manager_reject("Jitney does not support `sacctmgr %s`", command->keyword.name);
}

// Carries on after a command that fails.
static bool run_input(manager_t *manager) {
    bool good = true;
    while (!manager->finished) {
        AUTO_FREE char *line = words_read_line(SACCTMGR);
        AUTO_TEXTS char **words = NULL;
        AUTO_FREE char *error = NULL;
        if (!line) {
            break;
        }
        good &=
            words_split(line, &words, &error) ? !words || run_command(manager, words) : manager_reject(" %s", error);
    }
    return good;
}

int sacctmgr_main(int argc, char **argv) {
    AUTO_CLIENT *client = client_new(NULL);
    manager_t manager = {.client = client};
    AUTO_ARRAY char **words = NULL;
    for (int index = options_parse_or_exit(&sacctmgr_command_line, argc, argv, &manager); index < argc; index++) {
        arrput(words, argv[index]);
    }
    return (words ? run_command(&manager, words) : run_input(&manager)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
