// jitney-broker: learns who is speaking, stamps that on each message, and routes it.
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "broker/broker.h"
#include "broker/doorman.h"
#include "common/command/options.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/host/log.h"
#include "common/host/pid_file.h"
#include "common/host/program.h"
#include "common/version.h"

static const option_t options[] = {
    {.name = "dir", .argument = "DIR", .help = "the cluster's folder on this host", .apply = option_set_text},
};

static const command_line_t command_line = {
    .program = "jitney-broker",
    .summary = "Carries a Jitney cluster's messages on this host, and to and from other hosts. `jitney up` starts it.",
    .options = options,
    .option_count = COUNT_OF(options),
};

// ZeroMQ calls this, on its own threads: see doorman.h. It takes ECONNABORTED for a peer that has changed its mind.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
int accept4(int listener, __SOCKADDR_ARG address, socklen_t *address_size, int flags) {
    int connection = (int)syscall(SYS_accept4, listener, address, address_size, flags);
    if (connection < 0 && errno != EMFILE) {
        return -1;
    }
    if (connection < 0) { // the peer stays in the listener's queue, and ZeroMQ would ask again at once
        log_warning("cannot accept a connection: %s", strerror(errno));
        sleep(1);
    } else if (doorman_admits(connection)) {
        return connection;
    } else {
        close(connection);
    }
    errno = ECONNABORTED;
    return -1;
}

static const int stop_signals[] = {SIGTERM, SIGINT};

static void on_stop_signal(uv_signal_t *handle, int number) {
    log_info("stopping");
    uv_stop(handle->loop);
}

static bool serve(uv_loop_t *loop, const char *dir, char **error) {
    AUTO_FREE char *run_folder = text_format("%s/" RUN_FOLDER, dir);
    if (!file_make_folders(run_folder, 0755, error) || !pid_file_claim(dir, "broker", error)) {
        return false;
    }
    broker_t *broker = broker_new(loop, dir, error);
    if (!broker) {
        return false;
    }
    log_info("jitney-broker %s is serving %s", JITNEY_VERSION, dir);
    uv_run(loop, UV_RUN_DEFAULT);
    broker_destroy(&broker);
    return true;
}

int main(int argc, char **argv) {
    AUTO_FREE char *dir = cluster_dir_own();
    options_parse_or_exit(&command_line, argc, argv, &dir);
    program_raise_descriptor_limit();
    signal(SIGPIPE, SIG_IGN);
    umask(S_IWGRP | S_IWOTH); // every user must be able to reach the sockets

    uv_loop_t *loop = uv_default_loop();
    uv_signal_t handles[COUNT_OF(stop_signals)];
    for (size_t index = 0; index < COUNT_OF(handles); index++) {
        uv_signal_init(loop, &handles[index]);
        uv_signal_start(&handles[index], on_stop_signal, stop_signals[index]);
    }
    AUTO_FREE char *error = NULL;
    bool served = serve(loop, dir, &error);
    if (!served) {
        log_error("%s", error);
    }
    for (size_t index = 0; index < COUNT_OF(handles); index++) {
        uv_close((uv_handle_t *)&handles[index], NULL);
    }
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
