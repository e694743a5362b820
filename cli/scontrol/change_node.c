// scontrol update NodeName= and delete NodeName=
#include <string.h>

#include "cli/scontrol/change.h"

typedef struct node_key node_key_t;

struct node_key {
    keyword_t keyword;
    bool (*apply)(node_update_t *update, const node_key_t *key, const assignment_t *assignment); // NULL if not built
    const char *field;                                                                           // of a node
};

typedef struct {
    keyword_t keyword;
    node_change_t change; // NODE_KEEP_STATE for a state that Jitney's nodes cannot be given
} state_t;

static const state_t states[] = {
    {{"DOWN", 3}, NODE_SET_DOWN},
    {{"DRAIN", 3}, NODE_DRAIN},
    {{"FAIL", 3}, NODE_FAIL},
    {{"UNDRAIN", 3}, NODE_UNDRAIN},
    {{"RESUME", 3}, NODE_RESUME},
    {{"IDLE", 3}, NODE_SET_IDLE},
    {{"FUTURE", 3}, NODE_SET_FUTURE},
    NOT_BUILT("ALLOCATED", 3),
    NOT_BUILT("CANCEL_REBOOT", 3),
    NOT_BUILT("MIXED", 3),
    NOT_BUILT("NoResp", 3),
    NOT_BUILT("POWER_DOWN_ASAP", 7),
    NOT_BUILT("POWER_DOWN_FORCE", 12),
    NOT_BUILT("POWER_UP", 7),
};

// Names the key's field as one to apply, and returns its place.
static void *change_field(node_update_t *update, const node_key_t *key) {
    arrput(update->fields, text_copy(key->field));
    return (char *)&update->values + record_find_field(node_type(), key->field, strlen(key->field))->offset;
}

static bool set_nodes(node_update_t *update, const node_key_t *key, const assignment_t *assignment) {
    text_set(&update->nodes, assignment->value);
    return true;
}

static bool set_state(node_update_t *update, const node_key_t *key, const assignment_t *assignment) {
    const state_t *state = FIND_KEYWORD(states, assignment->value);
    if (!state) {
        reject_input(assignment);
        return reject("Valid states are: DOWN DRAIN FAIL UNDRAIN RESUME IDLE FUTURE");
    }
    update->change = state->change;
    return state->change != NODE_KEEP_STATE || reject_unsupported(assignment->word);
}

// Scripts often quote a reason twice.
static bool set_text(node_update_t *update, const node_key_t *key, const assignment_t *assignment) {
    const char *value = assignment->value;
    size_t length = strlen(value);
    bool quoted = length >= 2 && value[0] == '"' && value[length - 1] == '"';
    char **text = change_field(update, key);
    free(*text);
    *text = quoted ? text_copy_part(value + 1, length - 2) : text_copy(value);
    return true;
}

static bool set_list(node_update_t *update, const node_key_t *key, const assignment_t *assignment) {
    char ***list = change_field(update, key);
    texts_free(list);
    *list = text_split(assignment->value, ",");
    return true;
}

static bool set_weight(node_update_t *update, const node_key_t *key, const assignment_t *assignment) {
    static const keyword_t heaviest[] = {{"INFINITE", 8}, {"UNLIMITED", 9}};
    int64_t *weight = change_field(update, key);
    *weight = UINT32_MAX;
    return FIND_KEYWORD(heaviest, assignment->value) || text_to_integer(assignment->value, 0, UINT32_MAX, weight) ||
           reject(ERROR_LEAD "Weight value (%s) is not a valid number", assignment->value);
}

static const node_key_t keys[] = {
    {{"NodeName", 3}, set_nodes, NULL},
    {{"State", 1}, set_state, NULL},
    {{"Reason", 1}, set_text, "reason"},
    {{"Comment", 1}, set_text, "comment"},
    {{"Extra", 1}, set_text, "extra"},
    {{"AvailableFeatures", 3}, set_list, "features"},
    {{"Features", 1}, set_list, "features"},
    {{"ActiveFeatures", 3}, set_list, "active_features"},
    {{"Weight", 1}, set_weight, "weight"},
    NOT_BUILT("CpuBind", 7),
    NOT_BUILT("Gres", 1),
    NOT_BUILT("NodeAddr", 5),
    NOT_BUILT("NodeHostName", 5),
};

static bool apply(node_update_t *update, const assignment_t *assignment) {
    if (!assignment->value) {
        return reject_input(assignment);
    }
    const node_key_t *key = FIND_KEYWORD(keys, assignment->key);
    if (!key) {
        return reject_unknown_key(assignment);
    }
    if (!key->apply) {
        return reject_unsupported(key->keyword.name);
    }
    return assignment->sign ? reject_sign(assignment) : key->apply(update, key, assignment);
}

bool update_node(session_t *session, const assignment_t *assignments) {
    AUTO_RECORD(node_update) update = {0};
    EACH(assignment, assignments) {
        if (!apply(&update, assignment)) {
            return false;
        }
    }
    if (node_change_needs_reason(update.change) && text_is_empty(update.values.reason)) {
        return reject("You must specify a reason when DOWNING or DRAINING a node. Request denied");
    }
    if (update.change == NODE_KEEP_STATE && arrlen(update.fields) == 0) {
        return reject("No changes specified");
    }
    AUTO_RECORD(problem) problem = {0};
    return client_node_update(session->client, &update, NULL, &problem) ||
           reject_problem(session, "slurm_update error: ", &problem);
}

bool delete_node(session_t *session, const assignment_t *assignments) {
    AUTO_FREE char *lead = text_format("delete_node %s: ", assignments->word);
    AUTO_RECORD(problem) problem = {0};
    return client_node_delete(session->client, &(node_deletion_t){.nodes = (char *)assignments->value}, NULL,
                              &problem) ||
           reject_problem(session, lead, &problem);
}
