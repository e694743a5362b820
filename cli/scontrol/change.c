#include "cli/scontrol/change.h"

typedef enum { UPDATE, CREATE, DELETE, OPERATION_COUNT } operation_t;

typedef struct {
    keyword_t keyword;                  // that names one
    change_t *changes[OPERATION_COUNT]; // NULL for those that Jitney lacks
} subject_t;

// The first that a command names is its subject: a job has a Partition=, and a partition has Nodes=.
static const subject_t subjects[] = {
    {{"JobId", 3}, {update_job}},
    {{"JobName", 4}, {update_job}},
    NOT_BUILT("StepId", 4),
    {{"ReservationName", 3}, {update_reservation, create_reservation, delete_reservation}},
    {{"NodeName", 3}, {update_node, NULL, delete_node}},
    NOT_BUILT("FrontendName", 2),
    {{"PartitionName", 3}, {update_partition, create_partition, delete_partition}},
    NOT_BUILT("SlurmctldDebug", 2),
};

bool reject_unknown_key(const assignment_t *assignment) {
    reject("Update of this parameter is not supported: %s", assignment->word);
    return reject("Request aborted");
}

bool reject_input(const assignment_t *assignment) {
    reject("Invalid input: %s", assignment->word);
    return reject("Request aborted");
}

bool reject_sign(const assignment_t *assignment) {
    return reject(ERROR_LEAD "Option %s does not accept [+|-]= syntax", assignment->word);
}

static const subject_t *find_subject(const assignment_t *assignments) {
    const subject_t *first = NULL;
    EACH(assignment, assignments) {
        const subject_t *subject = FIND_KEYWORD(subjects, assignment->key);
        if (subject && (!first || subject < first)) {
            first = subject;
        }
    }
    return first;
}

static bool reject_subject(operation_t operation, const char *word) {
    if (operation == UPDATE) {
        reject("No valid entity in update command");
        return reject("Input line must include \"NodeName\", \"PartitionName\" or \"JobId\"");
    }
    return reject(operation == CREATE ? ERROR_LEAD "Invalid creation entity: %s" : "Invalid deletion entity: %s", word);
}

static bool change(session_t *session, char **words, operation_t operation) {
    static const char *const names[] = {[UPDATE] = "update", [CREATE] = "create", [DELETE] = "delete"};
    AUTO_ASSIGNMENTS *assignments = assignments_parse(words);
    if (operation == DELETE && (arrlen(assignments) != 1 || text_is_empty(assignments->value))) {
        return reject(ERROR_LEAD "Proper format is 'delete <ENTITY>=<ID>' or 'delete <ENTITY> <ID>'");
    }
    const subject_t *subject = find_subject(assignments);
    if (!subject) {
        return reject_subject(operation, words[0]);
    }
    if (!subject->changes[operation]) {
        AUTO_FREE char *what = text_format("%s %s", names[operation], subject->keyword.name);
        return reject_unsupported(what);
    }
    return subject->changes[operation](session, assignments);
}

bool scontrol_update(session_t *session, char **words) {
    return change(session, words, UPDATE);
}

bool scontrol_create(session_t *session, char **words) {
    return change(session, words, CREATE);
}

bool scontrol_delete(session_t *session, char **words) {
    return change(session, words, DELETE);
}
