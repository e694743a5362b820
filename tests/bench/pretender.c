#include "tests/bench/pretender.h"

#include <unistd.h>
#include <zmq.h>

#include "common/host/random.h"
#include "common/protocol/link.h"

enum { REGISTER_AGAIN_S = 4 };

static void notify(pretender_t *agent, const char *verb, const record_type_t *type, const void *record) {
    envelope_t envelope = {.kind = MESSAGE_NOTICE, .verb = (char *)verb};
    if (agent->remote) {
        envelope.sender = (sender_t){.role = ROLE_NODE, .node = agent->node};
    }
    AUTO(bytes_free) bytes_t body = record_pack(type, record);
    message_send(agent->socket, &envelope, body);
    agent->awaits_head = true;
}

static void start_session(pretender_t *agent) {
    free(agent->session);
    agent->session = random_name();
    agent->last_order = agent->unanswered_s = agent->report_pause_s = 0;
    registration_t registration = {
        .session = agent->session,
        .incarnation = "only",
        .agent = {.version = "pretend", .pid = getpid(), .pretend = true},
        .running = agent->running,
        .ended = agent->ended,
    };
    notify(agent, VERB_NODE_REGISTER, registration_type(), &registration);
}

void pretender_greet(pretender_t *agent) {
    if (!agent->remote) {
        notify(agent, VERB_HELLO, hello_type(), &(hello_t){.role = ROLE_NODE, .node = agent->node});
    }
    start_session(agent);
}

bool pretender_tick(pretender_t *agent) {
    agent->report_pause_s--;
    if (agent->remote && (--agent->beat_pause_s <= 0 || agent->awaits_head)) {
        notify(agent, VERB_LINK_BEAT, link_need_type(), &(link_need_t){.no_events = true});
    }
    if (!agent->last_order && ++agent->unanswered_s >= REGISTER_AGAIN_S) {
        pretender_greet(agent);
    } else if (agent->last_order && ++agent->seconds % REPORT_INTERVAL_S == 0 &&
               (agent->report_pause_s <= 0 || arrlen(agent->ended))) {
        report_t report = {.session = agent->session, .ended = agent->ended, .periodic = true};
        notify(agent, VERB_NODE_REPORT, report_type(), &report);
    }
    return agent->awaits_head;
}

static bool is_same_step(step_id_t a, step_id_t b) {
    return record_equal(step_id_type(), &a, &b);
}

static ptrdiff_t find_running(const pretender_t *agent, step_id_t step) {
    ptrdiff_t index = arrlen(agent->running) - 1;
    while (index >= 0 && !is_same_step(agent->running[index], step)) {
        index--;
    }
    return index;
}

static ptrdiff_t find_ended(const pretender_t *agent, step_id_t step) {
    ptrdiff_t index = arrlen(agent->ended) - 1;
    while (index >= 0 && !is_same_step(agent->ended[index].step, step)) {
        index--;
    }
    return index;
}

static void end_step(pretender_t *agent, ptrdiff_t index, stop_cause_t cause) {
    AUTO_ARRAY step_result_t *news = NULL;
    arrput(news, ((step_result_t){.step = agent->running[index], .stopped_by = cause}));
    arrput(agent->ended, news[0]);
    arrdel(agent->running, index);
    notify(agent, VERB_NODE_REPORT, report_type(), &(report_t){.session = agent->session, .ended = news});
}

int64_t pretender_end_steps(pretender_t *agent, int64_t most) {
    int64_t count = MIN(most, arrlen(agent->running));
    for (int64_t left = count; left; left--) {
        end_step(agent, 0, STOP_NONE);
    }
    return count;
}

static void obey(pretender_t *agent, const order_t *order, bool holds) {
    ptrdiff_t running = find_running(agent, order->step);
    if (order->kind == ORDER_LAUNCH && running < 0 && find_ended(agent, order->step) < 0) {
        arrput(agent->running, order->step);
        if (!holds || order->step.number == STEP_PROLOG) {
            end_step(agent, arrlen(agent->running) - 1, STOP_NONE);
        }
    } else if (order->kind == ORDER_STOP && running >= 0) {
        end_step(agent, running, order->cause);
    }
    agent->report_pause_s = order->pause_s ? order->pause_s : agent->report_pause_s;
    EACH(step, order->forget) {
        ptrdiff_t ended = find_ended(agent, *step);
        if (ended >= 0) {
            arrdel(agent->ended, ended);
        }
    }
}

static void take_order(pretender_t *agent, bytes_t body, bool holds) {
    AUTO_RECORD(order) order = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack(order_type(), body, &order, &error) || !text_equal(order.session, agent->session) ||
        order.kind == ORDER_REFUSE) {
        return;
    }
    if (order.kind == ORDER_REGISTER || order.number > agent->last_order + 1) {
        start_session(agent);
    } else if (order.number == agent->last_order + 1) {
        agent->last_order++;
        obey(agent, &order, holds);
    }
}

static void take_beat(pretender_t *agent, bytes_t body) {
    link_beat_t beat = {0};
    AUTO_FREE char *error = NULL;
    record_unpack(link_beat_type(), body, &beat, &error);
    agent->beat_pause_s = beat.pause_s;
}

void pretender_listen(pretender_t *agent, bool holds) {
    for (message_t message = {0}; message_receive(agent->socket, &message); message_clear(&message)) {
        agent->awaits_head = false;
        if (text_equal(message.envelope.verb, VERB_LINK_BEAT)) {
            take_beat(agent, message.body);
        } else if (text_equal(message.envelope.verb, VERB_CONTROLLER_ATTACHED)) {
            start_session(agent);
        } else if (text_equal(message.envelope.verb, VERB_NODE_ORDER)) {
            take_order(agent, message.body, holds);
        }
    }
}

void pretender_clear(pretender_t *agent) {
    zmq_close(agent->socket);
    free(agent->node);
    free(agent->session);
    arrfree(agent->running);
    arrfree(agent->ended);
}
