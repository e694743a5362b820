// Reservations are changed by sending the whole record, so an update starts from the one that stands.
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "cli/scontrol/change.h"
#include "common/host/clock.h"
#include "common/limits.h"
#include "common/notation/hostlist.h"
#include "common/notation/timestamp.h"
#include "common/protocol/job_facts.h"

enum { ENDLESS_MINUTES = 365 * 24 * 60 }; // what Slurm makes of Duration=infinite

typedef struct {
    reservation_t record;
    int64_t length_ms; // follows the start, unless an end is given
    bool end_given;
    int64_t now_ms;
} draft_t;

typedef struct reservation_key reservation_key_t;
typedef bool key_reader_t(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error);

struct reservation_key {
    keyword_t keyword;
    key_reader_t *read; // NULL for one of Slurm's that Jitney lacks
    size_t offset;
    bool takes_sign;
};

static void draft_clear(draft_t *draft) {
    reservation_clear(&draft->record);
}

static void *member(draft_t *draft, const reservation_key_t *key) {
    return (char *)&draft->record + key->offset;
}

static bool read_text(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error) {
    text_set(member(draft, key), assignment->value);
    return true;
}

static bool read_start(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error) {
    return timestamp_parse(assignment->value, draft->now_ms, &draft->record.start_time_ms) ||
           fail(error, "Invalid start time %s", assignment->word);
}

static bool read_end(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error) {
    draft->end_given = true;
    return timestamp_parse(assignment->value, draft->now_ms, &draft->record.end_time_ms) ||
           fail(error, "Invalid end time %s", assignment->word);
}

static bool read_duration(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error) {
    int64_t minutes = 0;
    if (!duration_parse_minutes(assignment->value, &minutes)) {
        return fail(error, "Invalid duration %s", assignment->word);
    }
    int64_t length_ms = (minutes == UNLIMITED ? ENDLESS_MINUTES : minutes) * MS_PER_MINUTE;
    draft->length_ms = (assignment->sign ? draft->length_ms : 0) + (assignment->sign == '-' ? -length_ms : length_ms);
    return true;
}

static void edit_list(char ***list, char sign, char *const *names) {
    if (!sign) {
        texts_free(list);
    }
    EACH(name, names) {
        for (ptrdiff_t index = arrlen(*list) - 1; index >= 0; index--) {
            if (text_equal((*list)[index], *name)) {
                free((*list)[index]);
                arrdel(*list, index);
            }
        }
        if (sign != '-') {
            arrput(*list, text_copy(*name));
        }
    }
}

static bool read_names(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error) {
    AUTO_TEXTS char **names = text_split(assignment->value, ",");
    edit_list(member(draft, key), assignment->sign, names);
    return true;
}

// A name that is misspelt would keep everybody out.
static bool read_people(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error) {
    bool are_users = member(draft, key) == &draft->record.users;
    AUTO_TEXTS char **names = text_split(assignment->value, ",");
    EACH(entry, names) {
        const char *name = *entry + (**entry == '-');
        if (assignment->sign != '-' && (are_users ? !getpwnam(name) : !getgrnam(name))) {
            return fail(error, "Invalid %s %s", are_users ? "user id" : "group id", name);
        }
    }
    return read_names(draft, key, assignment, error);
}

// A flag may be cut short, or written out as in MAINTENANCE and STATIC_ALLOC. NULL if it is none.
static const char *find_flag(const char *word) {
    const enumeration_t *flags = reservation_flag_enumeration();
    for (size_t index = 0; *word && index < flags->count; index++) {
        if (strncasecmp(flags->names[index], word, MIN(strlen(word), strlen(flags->names[index]))) == 0) {
            return flags->names[index];
        }
    }
    return NULL;
}

// As in Slurm, flags are added to those that stand, and one after a minus is taken away.
static bool read_flags(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error) {
    AUTO_TEXTS char **words = text_split(assignment->value, ",");
    EACH(word, words) {
        bool removes = assignment->sign == '-' || **word == '-';
        AUTO_TEXTS char **name = text_split(find_flag(*word + strspn(*word, "+-")), ",");
        if (!name) {
            return fail(error, "Error parsing flags %s", assignment->value);
        }
        edit_list(&draft->record.flags, removes ? '-' : '+', name);
    }
    return true;
}

static bool read_nodes(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment, char **error) {
    AUTO_TEXTS char **nodes = NULL;
    AUTO_TEXTS char **named = NULL;
    draft->record.node_count = 0;
    if (!assignment->sign) {
        text_set(&draft->record.nodes, strcasecmp(assignment->value, ALL_NODES) == 0 ? ALL_NODES : assignment->value);
        return true;
    }
    if (text_equal(draft->record.nodes, ALL_NODES)) {
        return fail(error, "The reservation has ALL nodes, so name those that it is to have");
    }
    if (!hostlist_expand(text_or(draft->record.nodes, ""), &nodes, error) ||
        !hostlist_expand(assignment->value, &named, error)) {
        return false;
    }
    edit_list(&nodes, assignment->sign, named);
    free(draft->record.nodes);
    draft->record.nodes = hostlist_fold(nodes);
    return true;
}

static bool read_node_count(draft_t *draft, const reservation_key_t *key, const assignment_t *assignment,
                            char **error) {
    return text_to_integer(assignment->value, 1, MAX_NODES, &draft->record.node_count) ||
           fail(error, "Invalid node count %s", assignment->value);
}

#define NAME_KEY \
    { "ReservationName", 1 }
static const keyword_t name_key = NAME_KEY;

#define AT(name) offsetof(reservation_t, name)
static const reservation_key_t keys[] = {
    {{"Accounts", 1}, .read = read_names, AT(accounts), true},
    {{"Flags", 2}, .read = read_flags, .takes_sign = true},
    {{"Groups", 1}, .read = read_people, AT(groups), true},
    {{"Users", 1}, .read = read_people, AT(users), true},
    {NAME_KEY, .read = read_text, AT(name)},
    {{"StartTime", 1}, .read = read_start},
    {{"EndTime", 1}, .read = read_end},
    {{"Duration", 1}, .read = read_duration, .takes_sign = true},
    {{"NodeCnt", 5}, .read = read_node_count},
    {{"NodeCount", 5}, .read = read_node_count},
    {{"Nodes", 5}, .read = read_nodes, .takes_sign = true},
    {{"Features", 2}, .read = read_text, AT(features)},
    {{"PartitionName", 1}, .read = read_text, AT(partition)},
    NOT_BUILT("BurstBuffer", 2),
    NOT_BUILT("CoreCnt", 5),
    NOT_BUILT("CoreCount", 5),
    NOT_BUILT("CPUCnt", 4),
    NOT_BUILT("Licenses", 1),
    NOT_BUILT("MaxStartDelay", 2),
    NOT_BUILT("TRES", 1),
    NOT_BUILT("Watts", 1),
};

static bool read_draft(const assignment_t *assignments, draft_t *draft, char **error) {
    draft->now_ms = clock_wall_ms();
    draft->length_ms = draft->record.end_time_ms - draft->record.start_time_ms;
    EACH(assignment, assignments) {
        const reservation_key_t *key = FIND_KEYWORD(keys, assignment->key);
        if (keyword_matches(name_key, assignment->key) && !assignment->value) {
            continue; // the word `reservation`
        }
        if (!key || !assignment->value || (assignment->sign && !key->takes_sign)) {
            return fail(error, "Unknown parameter %s", assignment->word);
        }
        if (!key->read) {
            return fail(error, "Jitney reserves whole nodes only, and does not support %s", key->keyword.name);
        }
        if (!key->read(draft, key, assignment, error)) {
            return false;
        }
    }
    if (!draft->end_given) {
        draft->record.end_time_ms = draft->record.start_time_ms + draft->length_ms;
    }
    return true;
}

static bool check_new(draft_t *draft, char **error) {
    reservation_t *record = &draft->record;
    if (!record->start_time_ms) {
        return fail(error, "A start time must be given");
    }
    if (!draft->end_given && !draft->length_ms) {
        return fail(error, "An end time or duration must be given");
    }
    if (text_is_empty(record->nodes) && !record->node_count && !text_is_empty(record->partition)) {
        text_set(&record->nodes, ALL_NODES);
    }
    if (text_is_empty(record->nodes) && !record->node_count) {
        return fail(error, "CoreCnt, Nodes, NodeCnt, BurstBuffer, Licenses or Watts must be specified");
    }
    return arrlen(record->users) || arrlen(record->groups) || arrlen(record->accounts) ||
           fail(error, "Either Users/Groups and/or Accounts must be specified");
}

bool create_reservation(session_t *session, const assignment_t *assignments) {
    AUTO(draft_clear) draft_t draft = {0};
    AUTO_RECORD(reservation) created = {0};
    AUTO_RECORD(problem) problem = {0};
    AUTO_FREE char *error = NULL;
    if (!read_draft(assignments, &draft, &error) || !check_new(&draft, &error)) {
        return reject(ERROR_LEAD "%s.  No reservation created.", error);
    }
    if (!client_reservation_create(session->client, &draft.record, &created, &problem)) {
        return reject_problem(session, "Error creating the reservation: ", &problem);
    }
    printf("Reservation created: %s\n", created.name);
    return true;
}

static bool fetch(session_t *session, const assignment_t *assignments, reservation_t *record, problem_t *problem) {
    AUTO_RECORD(reservation_listing) listing = {0};
    if (!client_reservation_list(session->client, NULL, &listing, problem)) {
        return false;
    }
    EACH(assignment, assignments) {
        for (ptrdiff_t index = 0; keyword_matches(name_key, assignment->key) && index < arrlen(listing.rows); index++) {
            if (text_equal(listing.rows[index].reservation.name, assignment->value)) {
                *record = TAKE(listing.rows[index].reservation);
                return true;
            }
        }
    }
    return refuse(problem, PROBLEM_INVALID_RESERVATION);
}

bool update_reservation(session_t *session, const assignment_t *assignments) {
    AUTO(draft_clear) draft_t draft = {0};
    AUTO_RECORD(problem) problem = {0};
    AUTO_FREE char *error = NULL;
    if (fetch(session, assignments, &draft.record, &problem) && !read_draft(assignments, &draft, &error)) {
        return reject(ERROR_LEAD "%s.  No reservation update.", error);
    }
    if (problem_is_set(&problem) || !client_reservation_update(session->client, &draft.record, NULL, &problem)) {
        reject("Error updating the reservation: %s", problem.message);
        return reject_problem(session, "slurm_update error: ", &problem);
    }
    puts("Reservation updated.");
    return true;
}

bool delete_reservation(session_t *session, const assignment_t *assignments) {
    AUTO_RECORD(problem) problem = {0};
    AUTO_FREE char *lead = text_format("delete_reservation %s: ", assignments->word);
    return client_reservation_delete(session->client, &(reservation_t){.name = (char *)assignments->value}, NULL,
                                     &problem) ||
           reject_problem(session, lead, &problem);
}
