// A run is a storm of requests and faults, and then a calm in which everything must come to its end.
#include "tests/simulation/simulation.h"

#include <stdio.h>
#include <unistd.h>

#include "tests/simulation/head.h"
#include "tests/simulation/host.h"
#include "tests/simulation/judge.h"
#include "tests/simulation/monitor.h"
#include "tests/simulation/surroundings.h"
#include "tests/simulation/workload.h"

enum {
    USUAL_STORM_MS = 10 * MS_PER_S,
    LONG_STORM_MS = 60 * MS_PER_S,
    LONG_STORM_ODDS = 10,
    LONGEST_CALM_MS = 20 * MS_PER_MINUTE,
    LONGEST_MOVE_GAP_MS = 1200,
    LONGEST_CUT_MS = 30 * MS_PER_S,
    LONGEST_JUMP_MS = 180 * MS_PER_MINUTE,
    SETTLING_MS = 11 * MS_PER_S, // by when the storm's last requests have expired
    TIDY_INTERVAL_MS = 3100,
};

static const int64_t FIRST_MOMENT_MS = 1800000000000;

bool chance(simulation_t *simulation, int64_t odds) {
    return odds && one_in(&simulation->dice, odds);
}

int64_t between(simulation_t *simulation, int64_t least, int64_t most) {
    return roll(&simulation->dice, least, most);
}

int64_t head_wall_ms(const simulation_t *simulation) {
    return simulation->steady_ms + simulation->wall_offset_ms;
}

void trace(const simulation_t *simulation, const char *format, ...) {
    if (simulation->traced) {
        va_list arguments;
        va_start(arguments, format);
        AUTO_FREE char *line = text_format_list(format, arguments);
        va_end(arguments);
        printf("%8.3f %s\n", (double)simulation->steady_ms / MS_PER_S, line);
    }
}

void broken(const simulation_t *simulation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = text_format_list(format, arguments);
    va_end(arguments);
    printf("seed %d, at %.3f s: %s\n", simulation->seed, (double)simulation->steady_ms / MS_PER_S, line);
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

// Of two that are due at once, the one that was put first comes first.
void after(simulation_t *simulation, int64_t delay_ms, happening_t happening) {
    happening.due_ms = simulation->steady_ms + MAX(0, delay_ms);
    ptrdiff_t place = arrlen(simulation->agenda);
    while (place > 0 && simulation->agenda[place - 1].due_ms <= happening.due_ms) {
        place--;
    }
    arrins(simulation->agenda, place, happening);
}

static void run_until(simulation_t *simulation, int64_t end_ms) {
    while (arrlen(simulation->agenda) && arrlast(simulation->agenda).due_ms <= end_ms) {
        happening_t next = arrpop(simulation->agenda);
        simulation->steady_ms = next.due_ms;
        next.act(simulation, &next);
        message_clear(&next.message);
    }
    simulation->steady_ms = end_ms;
}

// A third of the runs do without each kind of fault.
static int64_t some_odds(simulation_t *simulation, int64_t shortest, int64_t longest) {
    return chance(simulation, 3) ? 0 : between(simulation, shortest, longest);
}

static void choose_odds(simulation_t *simulation) {
    odds_t *odds = &simulation->odds;
    odds->drop = some_odds(simulation, 5, 50);
    odds->repeat = some_odds(simulation, 5, 50);
    odds->hold_up = some_odds(simulation, 4, 50);
    odds->head_crash = some_odds(simulation, 30, 300);
    odds->agent_crash = some_odds(simulation, 15, 150);
    odds->failed_commit = some_odds(simulation, 10, 80);
    odds->lost_holder = some_odds(simulation, 15, 100);
    odds->cut = some_odds(simulation, 4, 20);
    odds->reboot = some_odds(simulation, 6, 30);
    odds->clock_jump = some_odds(simulation, 4, 20);
}

static void jump_a_clock(simulation_t *simulation) {
    int64_t longest_ms = chance(simulation, 2) ? LONGEST_JUMP_MS : LONGEST_CUT_MS;
    int64_t shift_ms = between(simulation, -longest_ms, longest_ms);
    if (chance(simulation, 3)) {
        host_shift_clock(simulation->hosts[between(simulation, 0, HOST_COUNT - 1)], shift_ms);
        return;
    }
    trace(simulation, "the head's clock jumps by %" PRId64 " ms", shift_ms);
    simulation->latest_wall_ms = MAX(simulation->latest_wall_ms, head_wall_ms(simulation));
    simulation->wall_offset_ms += shift_ms;
}

static void strike(simulation_t *simulation, const happening_t *happening) {
    const odds_t *odds = &simulation->odds;
    if (chance(simulation, odds->cut)) {
        int64_t party = between(simulation, 0, PARTY_COUNT - 1);
        int64_t length_ms = between(simulation, 1, LONGEST_CUT_MS);
        trace(simulation, "party %" PRId64 " is cut off for %" PRId64 " ms", party, length_ms);
        simulation->cut_until_ms[party] = simulation->steady_ms + length_ms;
    }
    if (chance(simulation, odds->reboot)) {
        host_reboot(simulation->hosts[between(simulation, 0, HOST_COUNT - 1)]);
    }
    if (chance(simulation, odds->clock_jump)) {
        jump_a_clock(simulation);
    }
    if (simulation->steady_ms < simulation->storm_ms) {
        after(simulation, between(simulation, 1, 2 * (int64_t)MS_PER_S), *happening);
    }
}

static void storm(simulation_t *simulation) {
    simulation->storm_ms = chance(simulation, LONG_STORM_ODDS) ? LONG_STORM_MS : USUAL_STORM_MS;
    choose_odds(simulation);
    after(simulation, 0, (happening_t){.act = strike});
    while (simulation->steady_ms < simulation->storm_ms) {
        run_until(simulation,
                  simulation->steady_ms + (chance(simulation, 3) ? 1 : between(simulation, 1, LONGEST_MOVE_GAP_MS)));
        workload_move(simulation);
    }
}

// The clock is put past every time that it has shown, or a --begin could lie hours ahead.
static void calm(simulation_t *simulation) {
    trace(simulation, "the storm is over");
    simulation->odds = (odds_t){0};
    simulation->wall_offset_ms += MAX(0, simulation->latest_wall_ms - head_wall_ms(simulation));
    head_write_conf(simulation, true);
    int64_t settled_ms = simulation->steady_ms + SETTLING_MS;
    for (int party = 0; party < PARTY_COUNT; party++) {
        settled_ms = MAX(settled_ms, simulation->cut_until_ms[party]);
    }
    run_until(simulation, settled_ms);
    clients_ask(simulation, (caller_t){0}, &verb_cluster_reconfigure, &(nothing_t){0});
    for (char *unfinished; (unfinished = judge_unfinished(simulation)); free(unfinished)) {
        if (simulation->steady_ms > simulation->storm_ms + LONGEST_CALM_MS && head_at_rest(simulation)) {
            broken(simulation, "%s", unfinished);
        }
        if (simulation->steady_ms > simulation->storm_ms + 2 * LONGEST_CALM_MS) {
            broken(simulation, "%s", unfinished);
        }
        workload_tidy(simulation);
        run_until(simulation, simulation->steady_ms + between(simulation, 1, TIDY_INTERVAL_MS));
    }
}

static void dismantle(simulation_t *simulation) {
    EACH(happening, simulation->agenda) {
        message_clear(&happening->message);
    }
    arrfree(simulation->agenda);
    for (int index = 0; index < HOST_COUNT; index++) {
        host_destroy(&simulation->hosts[index]);
    }
    for (int index = 0; index < MONITOR_COUNT; index++) {
        monitor_destroy(&simulation->monitors[index]);
    }
    clients_destroy(simulation);
    head_destroy(simulation);
    judge_destroy(simulation);
}

uint64_t simulation_run(int seed, const char *dir, bool traced) {
    AUTO(dismantle)
    simulation_t simulation = {.seed = seed,
                               .traced = traced,
                               .dir = dir,
                               .dice = dice_new(seed),
                               .steady_ms = 1,
                               .wall_offset_ms = FIRST_MOMENT_MS};
    surroundings_enter(&simulation);
    between(&simulation, 0, 1); // neighbouring seeds begin with much the same number
    judge_create(&simulation);
    clients_create(&simulation);
    head_create(&simulation);
    for (int index = 0; index < HOST_COUNT; index++) {
        simulation.hosts[index] = host_new(&simulation, index);
    }
    simulation.monitors[0] = monitor_new(&simulation, 0, "", 0);
    simulation.monitors[1] = monitor_new(&simulation, 1, topic_name(TOPIC_JOB_ENDED), 0);
    simulation.monitors[2] = monitor_new(&simulation, 2, "", FROM_SNAPSHOT);
    storm(&simulation);
    calm(&simulation);
    judge_outcome(&simulation);
    return simulation.digest;
}
