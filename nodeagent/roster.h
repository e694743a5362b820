// The agent's bookkeeping: its session with the controller, and the steps that it has not been told to forget.
// It is pure. Times are on this host's wall clock.
#pragma once

#include "nodeagent/wire.h"

enum { SHUTDOWN_GRACE_MS = 2000 }; // KillWait is too long for `jitney down`

typedef struct roster roster_t;

// Arguments are lent. Only `launch` may call back into the roster.
typedef struct {
    // These two fill in what they know of the machine, and send.
    void (*send_registration)(void *context, registration_t registration);
    void (*send_report)(void *context, report_t report);
    void (*configure)(void *context, const node_settings_t *settings);
    void (*refused)(void *context, const char *reason);
    void (*launch)(void *context, const step_id_t *step, const launch_t *launch, const node_settings_t *settings);
    void (*instruct)(void *context, const step_id_t *step, const instruction_t *instruction);
    void (*forget)(void *context, const step_id_t *step);
    void *context;
} roster_effects_t;

// Sessions are named after `random_name`.
roster_t *roster_new(const char *random_name, roster_effects_t effects);
void roster_destroy(roster_t **roster);

// Takes on a step that an earlier agent launched. All must be adopted before the first registration.
void roster_adopt(roster_t *roster, const step_id_t *step);

// Starts a new session.
void roster_register(roster_t *roster, int64_t now_ms);
void roster_obey(roster_t *roster, const order_t *order, int64_t now_ms);
void roster_step_ended(roster_t *roster, const outcome_t *outcome, int64_t now_ms);

// Call it every REPORT_INTERVAL_MS.
void roster_tick(roster_t *roster, int64_t now_ms);

// Tells the controller to send no more work, and launches none from now on.
void roster_leave(roster_t *roster, int64_t now_ms);
// Stops every running step, for a shutdown.
void roster_stop_all(roster_t *roster);

size_t roster_step_count(const roster_t *roster);
size_t roster_running_count(const roster_t *roster);
