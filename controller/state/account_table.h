// The book of accounts, as a tree with a meter for each association and QOS. accounts.h changes it.
#pragma once

#include "common/accounts/book.h"
#include "common/protocol/job.h"
#include "controller/state/meter.h"

// As fair_share_reckon last found it.
typedef struct {
    double usage;           // FLOW_BILLED
    double share;           // of its siblings' shares; without Fair Tree, of all
    double effective_usage; // likewise
    double level;           // share / effective_usage
    double factor;
} fairness_t;

typedef struct {
    char *key;
    meter_t *value;
} named_meter_t;

typedef struct {
    const qos_t *record;
    meter_t meter;
    named_meter_t *by_user;
    named_meter_t *by_account;
} qos_entry_t;

// The meters that count an association's jobs under some QOSes.
typedef struct {
    qos_entry_t **qos;
    meter_t **meters;
} circuit_t;

// A user whom the book lacks is a guest, with an association of one share in root that has no id.
typedef struct association_entry association_entry_t;
struct association_entry {
    association_t record; // with what it inherits
    association_entry_t *parent;
    association_entry_t **children; // users, then accounts, then guests
    meter_t meter;                  // an account's is the sum of those beneath it
    fairness_t fairness;
    circuit_t **circuits; // those that its jobs have needed
};

typedef struct {
    book_t book;
    int64_t edition; // 0 until sacctmgr is first used
    int64_t last_association_id;
    int64_t last_qos_id;
    fading_t fading; // as of `fading_ms`
    int64_t fading_ms;

    // These follow from the book. The first two are parallel to its lists.
    association_entry_t *associations;
    qos_entry_t *qos;
    association_entry_t *root;
    struct guest {
        char *key;
        association_entry_t *value;
    } * guests;
    int64_t highest_association_priority;
    int64_t highest_qos_priority;
    bool bounds_accruing; // some limit is on accruing jobs
    bool has_officers;    // somebody but root has an AdminLevel, or coordinates an account

    // For the scheduler.
    bool usage_moved;     // a job has started or stopped since fair shares were reckoned
    int64_t reckoned_ms;  // when they were; 0 if the tree has changed since
    uint64_t reckonings;  // how often
    int64_t period_ms;    // the start of the PriorityCalcPeriod that jobs' ages are measured from
    int64_t patrolled_ms; // when quota_patrol last looked at all jobs
} account_table_t;

// Builds the tree for `book`, with empty meters; and frees it, leaving the book.
void account_table_plant(account_table_t *table);
void account_table_fell(account_table_t *table);
void account_table_clear(account_table_t *table);

// These return NULL if there is none.
association_entry_t *account_table_entry(const account_table_t *table, const association_t *like);
qos_entry_t *account_table_qos(const account_table_t *table, const char *name);

// The user's association in the account, or in the default one if that is empty: for this partition, else for any.
association_entry_t *account_table_member(const account_table_t *table, const char *user, const char *account,
                                          const char *partition);

// The association that pays for the job in that partition: in the account that it names, else in its owner's default
// account, else as a guest. Only the second function makes a guest's; the first returns NULL.
association_entry_t *account_table_payer(const account_table_t *table, const job_t *job, const char *partition);
association_entry_t *account_table_guest(account_table_t *table, const char *user);

// The name under which the book knows the job's owner: the uid, if the head has no name for it.
char *job_owner_name(const job_t *job);

// These make it if there is none.
meter_t *named_meter(named_meter_t **meters, const char *name);
const circuit_t *association_circuit(association_entry_t *payer, qos_entry_t *const *qos);

// A growing array of all, guests too, each before those beneath it.
association_entry_t **association_branch(association_entry_t *top);
