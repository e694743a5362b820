// jitney web: the dashboard, /metrics, /events and JSON, from a subscriber like any other.
#include <signal.h>
#include <unistd.h>

#include "cli/web/follower.h"
#include "cli/web/http/server.h"
#include "common/command/complain.h"
#include "common/host/program.h"

#define PROGRAM "jitney web"
#define DEFAULT_ADDRESS "127.0.0.1"

enum { DEFAULT_PORT = 7462 };

#define WEB_OPTIONS_FIELDS(F)                \
    F(RECORD(reach), reach, "Which cluster") \
    F(TEXT, address, "--address")            \
    F(INT, port, "--port")                   \
    F(TEXTS, host_names, "--host-name")      \
    F(BOOL, full_view, "--full")
RECORD_TYPE(web_options, WEB_OPTIONS_FIELDS);

static bool set_port(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(value, 0, UINT16_MAX, &((web_options_t *)target)->port) ||
           fail(error, "--port needs a number from 0 to %d, and not '%s'", UINT16_MAX, value);
}

#define AT(member) .offset = offsetof(web_options_t, member)

static const option_t option_rows[] = {
    {0, "address", "ADDRESS", "listen there, not on " DEFAULT_ADDRESS "; 0.0.0.0 lets the whole network read",
     option_set_text, AT(address)},
    {0, "port", "PORT", "listen on this port, not 7462; 0 takes any that is free", .apply = set_port},
    {0, "host-name", "NAMES", "answer to these names, as behind a proxy, and to no others but localhost",
     option_add_texts, AT(host_names)},
    {0, "full", NULL, "show all that you may see, and not only what PrivateData lets everyone see", option_set_flag,
     AT(full_view)},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .summary = "Serve a live dashboard, metrics for Prometheus, the events and JSON listings. It changes nothing, and "
               "asks for no password.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
    .shared = &reach_options,
};

// There is nothing to save. Without a handler, the first process of a container would ignore the signal.
static void leave(int signal_number) {
    _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv) {
    AUTO_RECORD(web_options) options = {.port = DEFAULT_PORT};
    options_parse_or_exit(&command_line, argc, argv, &options);
    program_raise_descriptor_limit();
    signal(SIGTERM, leave);
    signal(SIGINT, leave);

    AUTO_FREE char *error = NULL;
    const char *address = text_or(options.address, DEFAULT_ADDRESS);
    monitor_t *monitor = monitor_new(&options.reach, options.full_view, &error);
    client_t *client = monitor ? monitor_connect(monitor, &error) : NULL;
    server_t *server = client ? server_start(address, options.port, options.host_names, monitor, &error) : NULL;
    if (!server) {
        complain(PROGRAM, "%s", error);
        return EXIT_FAILURE;
    }
    printf("The dashboard is at %s\n", server_url(server));
    fflush(stdout);
    follow_for_ever(monitor, client);
}
