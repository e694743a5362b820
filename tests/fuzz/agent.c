// A script of orders for an agent's roster, with what the agent works out from a launch before it starts a holder.
// WHO is `order`; `tick`; or `end`, which ends the step that the order names.
#include "nodeagent/contain/enclosure.h"
#include "nodeagent/roster.h"
#include "tests/fuzz/script.h"
#include "tests/fuzz/targets.h"

static void send_registration(void *context, registration_t registration) {
    AUTO(bytes_free) bytes_t packed = record_pack(registration_type(), &registration);
}

static void send_report(void *context, report_t report) {
    AUTO(bytes_free) bytes_t packed = record_pack(report_type(), &report);
}

static void configure(void *context, const node_settings_t *settings) {
}

static void refused(void *context, const char *reason) {
}

static void launch(void *context, const step_id_t *step, const launch_t *what, const node_settings_t *settings) {
    AUTO_RECORD(enclosure) enclosure = enclosure_of(&what->bounds, context, &settings->containment);
}

static void instruct(void *context, const step_id_t *step, const instruction_t *instruction) {
}

static void forget(void *context, const step_id_t *step) {
}

void fuzz_agent(bytes_t input) {
    AUTO_RECORD(message_script) script = script_compile(input.data);
    AUTO_RECORD(inventory) inventory = {.means = {.affinity = true, .devices = true}};
    inventory.gpu_files = text_split("/dev/a /dev/b", " ");
    for (int64_t id = 0; id < 8; id++) {
        arrput(inventory.processors, ((processor_t){id, id / 2, id / 4, id / 4}));
    }
    roster_effects_t effects = {send_registration, send_report, configure, refused, launch,
                                instruct,          forget,      &inventory};
    AUTO(roster_destroy) roster_t *roster = roster_new("s", effects);
    int64_t now_ms = 1800000000000;
    roster_register(roster, now_ms);
    EACH(line, script.lines) {
        AUTO_RECORD(order) order = {0};
        AUTO_FREE char *error = NULL;
        now_ms += REPORT_INTERVAL_MS;
        if (text_equal(line->who, "tick")) {
            roster_tick(roster, now_ms);
        } else if (!record_unpack(order_type(), line->body, &order, &error)) {
            assert(error);
        } else if (text_equal(line->who, "end")) {
            roster_step_ended(roster, &(outcome_t){.result.step = order.step}, now_ms);
        } else {
            roster_obey(roster, &order, now_ms);
        }
        assert(roster_running_count(roster) <= roster_step_count(roster));
    }
}
