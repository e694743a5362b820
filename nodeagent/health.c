#include "nodeagent/health.h"

#include "common/host/log.h"
#include "nodeagent/site.h"
#include "nodeagent/spawn.h"

enum { CHECK_TIMEOUT_S = 60 };

struct health {
    const char *dir;
    const char *node;
    char *program;
    int64_t interval_s;
    uv_timer_t next_check;
    uv_timer_t timeout;
    uv_process_t *check;
};

static void kill_check(health_t *health) {
    if (health->check) {
        uv_kill(-health->check->pid, SIGKILL);
    }
}

static void on_timeout(uv_timer_t *timer) {
    log_warning("HealthCheckProgram has run for %d seconds, and is killed", CHECK_TIMEOUT_S);
    kill_check(timer->data);
}

static void on_check_exit(uv_process_t *process, int64_t exit_code, int exit_signal) {
    health_t *health = process->data;
    if (exit_code || exit_signal) {
        log_warning("HealthCheckProgram has ended with exit code %d and signal %d", (int)exit_code, exit_signal);
    }
    uv_timer_stop(&health->timeout);
    spawn_release(&health->check);
}

static void on_check_due(uv_timer_t *timer) {
    health_t *health = timer->data;
    if (health->check) {
        return;
    }
    AUTO_TEXTS char **environment = site_environment(health->dir, health->node);
    arrput(environment, NULL);
    AUTO_FREE char *error = NULL;
    health->check = spawn(timer->loop, health->program, environment, NULL, on_check_exit, &error);
    if (!health->check) {
        log_error("HealthCheckProgram: %s", error);
        return;
    }
    health->check->data = health;
    uv_timer_start(&health->timeout, on_timeout, CHECK_TIMEOUT_S * 1000, 0);
}

health_t *health_new(uv_loop_t *loop, const char *dir, const char *node) {
    health_t *health = NEW(health_t);
    *health = (health_t){.dir = dir, .node = node};
    uv_timer_init(loop, &health->next_check);
    uv_timer_init(loop, &health->timeout);
    health->next_check.data = health->timeout.data = health;
    return health;
}

static void on_last_timer_closed(uv_handle_t *timer) {
    health_t *health = timer->data;
    free(health->program);
    free(health);
}

static void on_first_timer_closed(uv_handle_t *timer) {
    health_t *health = timer->data;
    uv_close((uv_handle_t *)&health->timeout, on_last_timer_closed);
}

void health_destroy(health_t **health) {
    health_t *closing = TAKE(*health);
    if (closing) {
        kill_check(closing);
        spawn_release(&closing->check);
        uv_close((uv_handle_t *)&closing->next_check, on_first_timer_closed);
    }
}

void health_configure(health_t *health, const node_settings_t *settings) {
    AUTO_FREE char *program = site_path(settings->health_check_program, health->node);
    if (text_equal(program, health->program) && settings->health_check_interval_s == health->interval_s) {
        return;
    }
    text_set(&health->program, program);
    health->interval_s = settings->health_check_interval_s;
    uv_timer_stop(&health->next_check);
    if (!text_is_empty(program) && health->interval_s > 0) {
        uv_timer_start(&health->next_check, on_check_due, 0, health->interval_s * 1000);
    }
}
