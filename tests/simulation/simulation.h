// A whole cluster in one thread, under faults that a seed decides. The controller is the real one from its clerk down
// to SQLite, each agent has the real roster, and each monitor the real cursor. The bus, the processes, the clocks and
// the users are played.
#pragma once

#include "common/bus/message.h"
#include "common/protocol/job_facts.h"
#include "tests/unit/controller/dice.h"

enum { HOST_COUNT = 4, MONITOR_COUNT = 3, FIRST_UID = 1000, USER_COUNT = 3 };

// Those that a message can be for: a host by its index, or one of these.
enum { PARTY_HEAD = HOST_COUNT, PARTY_CLIENTS, PARTY_FIRST_MONITOR, PARTY_COUNT = PARTY_FIRST_MONITOR + MONITOR_COUNT };

typedef struct simulation simulation_t;
typedef struct happening happening_t;

typedef void action_t(simulation_t *simulation, const happening_t *happening);

// What will be done at a later time. The agenda owns its message.
struct happening {
    action_t *act;
    int party;
    int64_t life; // of that party, for what must not outlast a crash
    message_t message;
    int64_t due_ms;
};

// Each is one chance in so many, and 0 is never. A seed picks its own, so that some runs dwell on one kind of fault.
typedef struct {
    int64_t drop;
    int64_t repeat;
    int64_t hold_up;     // by up to seconds, and so past later messages
    int64_t head_crash;  // at each of its effects
    int64_t agent_crash; // likewise
    int64_t failed_commit;
    int64_t lost_holder;
    int64_t cut; // these three are tried each second
    int64_t reboot;
    int64_t clock_jump;
} odds_t;

struct simulation {
    int seed;
    bool traced;
    const char *dir;
    dice_t dice;
    odds_t odds;
    int64_t storm_ms;
    int64_t steady_ms;
    int64_t wall_offset_ms; // of the head
    int64_t latest_wall_ms; // that its clock has ever shown
    happening_t *agenda;    // a growing array, the next one last
    int64_t cut_until_ms[PARTY_COUNT];
    uint64_t digest; // of every message delivered

    struct head *head;
    struct host *hosts[HOST_COUNT];
    struct clients *clients;
    struct monitor *monitors[MONITOR_COUNT];
    struct evidence *evidence;
};

// Returns only if every promise was kept, with a digest that is the same whenever the seed is.
uint64_t simulation_run(int seed, const char *dir, bool traced);

// Takes the happening's message.
void after(simulation_t *simulation, int64_t delay_ms, happening_t happening);

bool chance(simulation_t *simulation, int64_t odds);
int64_t between(simulation_t *simulation, int64_t least, int64_t most);
#define ANY_OF(simulation, fixed_array) (fixed_array)[between(simulation, 0, COUNT_OF(fixed_array) - 1)]

int64_t head_wall_ms(const simulation_t *simulation);

void trace(const simulation_t *simulation, const char *format, ...) PRINTF_LIKE(2);
// Says which promise is broken, and ends the process.
void broken(const simulation_t *simulation, const char *format, ...) PRINTF_LIKE(2) __attribute__((noreturn));
