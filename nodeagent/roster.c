#include "nodeagent/roster.h"

#include <inttypes.h>

typedef struct {
    step_id_t key;
    bool ended;
    outcome_t outcome;
} entry_t;

struct roster {
    roster_effects_t effects;
    entry_t *steps; // a hash map
    node_settings_t settings;
    char *random_name;
    int64_t session_count;
    char *session;
    int64_t orders_obeyed; // in this session; the first is the welcome
    int64_t order_series;
    int64_t pause_left_s; // before the next sign of life
    bool leaving;
};

#define EACH_STEP(entry, roster) \
    for (entry_t *entry = (roster)->steps; entry && entry < (roster)->steps + hmlen((roster)->steps); entry++)

roster_t *roster_new(const char *random_name, roster_effects_t effects) {
    roster_t *roster = NEW(roster_t);
    *roster = (roster_t){.effects = effects, .random_name = text_copy(random_name)};
    return roster;
}

void roster_destroy(roster_t **roster) {
    roster_t *closing = TAKE(*roster);
    if (!closing) {
        return;
    }
    EACH_STEP(entry, closing) {
        outcome_clear(&entry->outcome);
    }
    hmfree(closing->steps);
    node_settings_clear(&closing->settings);
    free(closing->random_name);
    free(closing->session);
    free(closing);
}

static entry_t *find(roster_t *roster, const step_id_t *step) {
    return hmgetp_null(roster->steps, *step);
}

static bool is_welcome(const roster_t *roster) {
    return roster->orders_obeyed > 0;
}

void roster_adopt(roster_t *roster, const step_id_t *step) {
    entry_t entry = {.key = *step};
    hmputs(roster->steps, entry);
}

// The result borrows from the entry.
static step_result_t result_of(const entry_t *entry, int64_t now_ms) {
    step_result_t result = entry->outcome.result;
    result.age_ms = MAX(now_ms - entry->outcome.end_time_ms, 0);
    return result;
}

void roster_register(roster_t *roster, int64_t now_ms) {
    text_replace_formatted(&roster->session, "%s-%" PRId64, roster->random_name, ++roster->session_count);
    roster->orders_obeyed = roster->pause_left_s = 0;
    AUTO_ARRAY step_id_t *running = NULL;
    AUTO_ARRAY step_result_t *ended = NULL;
    EACH_STEP(entry, roster) {
        if (entry->ended) {
            arrput(ended, result_of(entry, now_ms));
        } else {
            arrput(running, entry->key);
        }
    }
    roster->effects.send_registration(
        roster->effects.context,
        (registration_t){.session = roster->session, .running = running, .ended = ended, .leaving = roster->leaving});
}

static void send_report(roster_t *roster, step_result_t *ended, bool periodic) {
    roster->effects.send_report(
        roster->effects.context,
        (report_t){.session = roster->session, .ended = ended, .periodic = periodic, .leaving = roster->leaving});
}

static void report_everything(roster_t *roster, int64_t now_ms) {
    AUTO_ARRAY step_result_t *ended = NULL;
    EACH_STEP(entry, roster) {
        if (entry->ended) {
            arrput(ended, result_of(entry, now_ms));
        }
    }
    roster->pause_left_s = 0; // until it is answered
    send_report(roster, ended, true);
}

void roster_step_ended(roster_t *roster, const outcome_t *outcome, int64_t now_ms) {
    entry_t *entry = find(roster, &outcome->result.step);
    if (!entry || entry->ended) {
        return;
    }
    entry->outcome = outcome_copy(outcome);
    entry->ended = true;
    if (is_welcome(roster)) {
        AUTO_ARRAY step_result_t *ended = NULL;
        arrput(ended, result_of(entry, now_ms));
        send_report(roster, ended, false);
    }
}

void roster_tick(roster_t *roster, int64_t now_ms) {
    roster->pause_left_s = MAX(roster->pause_left_s - REPORT_INTERVAL_S, 0);
    if (!is_welcome(roster)) {
        roster_register(roster, now_ms);
    } else if (!roster->pause_left_s || roster_running_count(roster) < roster_step_count(roster)) {
        report_everything(roster, now_ms);
    }
}

void roster_leave(roster_t *roster, int64_t now_ms) {
    roster->leaving = true;
    if (roster->session) {
        report_everything(roster, now_ms);
    }
}

static void instruct(roster_t *roster, const step_id_t *step, const instruction_t *instruction) {
    const entry_t *entry = find(roster, step);
    if (entry && !entry->ended) {
        roster->effects.instruct(roster->effects.context, step, instruction);
    }
}

void roster_stop_all(roster_t *roster) {
    instruction_t stop = {.kind = ORDER_STOP, .cause = STOP_SHUTDOWN, .grace_ms = SHUTDOWN_GRACE_MS};
    EACH_STEP(entry, roster) {
        instruct(roster, &entry->key, &stop);
    }
}

static void pass_on(roster_t *roster, const order_t *order) {
    instruction_t instruction = {
        .kind = order->kind,
        .cause = order->cause,
        .grace_ms = order->at_once ? 0 : roster->settings.kill_wait_s * 1000,
        .signal = order->signal,
        .target = order->target,
        .text = order->text,
        .abandoned = order->abandoned,
        .has_sruns = order->has_sruns,
    };
    instruct(roster, &order->step, &instruction);
}

static void configure(roster_t *roster, const order_t *order) {
    record_assign(node_settings_type(), &roster->settings, &order->settings);
    EACH_FIELD(field, node_settings_type()) {
        if (field->kind == FIELD_INT) { // all are seconds, and must still fit as milliseconds
            int64_t *seconds = field_value(field, &roster->settings, 0);
            *seconds = MAX(0, MIN(*seconds, INT32_MAX));
        }
    }
    roster->effects.configure(roster->effects.context, &roster->settings);
}

// A step that a leaving agent turns down is missing from the next registration, and so is launched again.
static void launch(roster_t *roster, const order_t *order) {
    if (!roster->leaving && !find(roster, &order->step)) {
        roster_adopt(roster, &order->step);
        roster->effects.launch(roster->effects.context, &order->step, &order->launch, &roster->settings);
    }
}

static void forget(roster_t *roster, const order_t *order) {
    roster->pause_left_s = order->pause_s > 0 ? order->pause_s : roster->pause_left_s;
    EACH(step, order->forget) {
        entry_t *entry = find(roster, step);
        if (entry && entry->ended) {
            outcome_clear(&entry->outcome);
            (void)hmdel(roster->steps, *step);
            roster->effects.forget(roster->effects.context, step);
        }
    }
}

static void carry_out(roster_t *roster, const order_t *order) {
    static void (*const handlers[])(roster_t *, const order_t *) = {
        [ORDER_WELCOME] = configure, [ORDER_CONFIGURE] = configure, [ORDER_LAUNCH] = launch,
        [ORDER_STOP] = pass_on,      [ORDER_SIGNAL] = pass_on,      [ORDER_NOTIFY] = pass_on,
    };
    forget(roster, order);
    if (order->kind < COUNT_OF(handlers) && handlers[order->kind]) {
        handlers[order->kind](roster, order);
    }
}

void roster_obey(roster_t *roster, const order_t *order, int64_t now_ms) {
    if (!roster->session || !text_equal(order->session, roster->session)) {
        return;
    }
    roster->order_series = is_welcome(roster) ? roster->order_series : order->series;
    if (order->kind == ORDER_REFUSE) {
        roster->orders_obeyed = 0;
        roster->effects.refused(roster->effects.context, order->text);
    } else if (order->kind == ORDER_REGISTER || order->series != roster->order_series ||
               order->number > roster->orders_obeyed + 1) {
        roster_register(roster, now_ms);
    } else if (order->number == roster->orders_obeyed + 1) {
        roster->orders_obeyed++;
        carry_out(roster, order);
        if (order->kind == ORDER_WELCOME) {
            report_everything(roster, now_ms); // steps may have ended since the registration
        }
    }
}

size_t roster_step_count(const roster_t *roster) {
    return hmlenu(roster->steps);
}

size_t roster_running_count(const roster_t *roster) {
    size_t count = 0;
    EACH_STEP(entry, roster) {
        count += !entry->ended;
    }
    return count;
}
