#include "cli/web/http/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

#include "cli/web/http/routes.h"
#include "common/limits.h"

enum { IDLE_CONNECTION_S = 60 };

struct server {
    monitor_t *monitor;
    atomic_int open_streams;
    bool checks_host;
    char **host_names;
    char *url;
};

typedef struct {
    const char *path;
    route_handler_t *handler;
    const char *parameters;
} route_t;

#define ROUTE_ROW(path, handler, parameters) {path, handler, parameters},
static const route_t routes[] = {ROUTES(ROUTE_ROW)};

static const char *const common_headers[][2] = {
    {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-cache"},
};

static const route_t *find_route(const char *path) {
    for (const route_t *route = routes; route < routes + COUNT_OF(routes); route++) {
        bool takes_operand = route->path[strlen(route->path) - 1] == '/';
        if (takes_operand ? text_starts_with(path, route->path) : text_equal(path, route->path)) {
            return route;
        }
    }
    return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): libmicrohttpd's signature
static enum MHD_Result collect_name(void *names, enum MHD_ValueKind kind, const char *name, const char *value) {
    arrput(*(const char ***)names, name);
    return MHD_YES;
}

static bool check_parameters(http_request_t *request, const route_t *route) {
    AUTO_TEXTS char **known = text_split(route->parameters, " ");
    AUTO_ARRAY const char **given = NULL;
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, collect_name, &given);
    EACH(name, given) {
        if (route->parameters && !texts_contain(known, *name)) {
            return request_refuse(request, MHD_HTTP_BAD_REQUEST, "%s has no parameter '%s'; it takes: %s", route->path,
                                  *name, text_or(route->parameters, "none"));
        }
    }
    return true;
}

static bool check_host(const server_t *server, http_request_t *request) {
    const char *host = request_header(request, MHD_HTTP_HEADER_HOST);
    if (!server->checks_host || !host || *host == '[') {
        return true;
    }
    AUTO_FREE char *name = text_copy_part(host, strcspn(host, ":"));
    struct in_addr address;
    bool known = strcasecmp(name, "localhost") == 0 || inet_pton(AF_INET, name, &address) == 1;
    EACH(other, server->host_names) {
        known |= strcasecmp(name, *other) == 0;
    }
    return known || request_refuse(request, MHD_HTTP_MISDIRECTED_REQUEST,
                                   "this server is not known as '%s'; `jitney web --host-name` would allow that", name);
}

static bool check_method(http_request_t *request, const char *method) {
    return text_equal(method, MHD_HTTP_METHOD_GET) || text_equal(method, MHD_HTTP_METHOD_HEAD) ||
           request_refuse(request, MHD_HTTP_METHOD_NOT_ALLOWED, "this server only reads, so it takes GET and HEAD");
}

static response_t *dispatch(const server_t *server, http_request_t *request, const char *method, const char *path) {
    const route_t *route = find_route(path);
    if (!route) {
        return respond_refusal(request, MHD_HTTP_NOT_FOUND, "there is nothing at %s", path);
    }
    request->operand = path + strlen(route->path);
    bool fit = check_method(request, method) && check_host(server, request) && check_parameters(request, route);
    return fit ? route->handler(request) : NULL;
}

// An answer to the first call, which brings the headers, would close the connection. So only a request with a body,
// which nothing here wants, is answered then.
// NOLINTBEGIN(readability-non-const-parameter): libmicrohttpd's signature
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path, const char *method,
                              const char *version, const char *upload, size_t *upload_size, void **seen) {
    server_t *server = context;
    http_request_t request = {.connection = connection,
                              .monitor = server->monitor,
                              .open_streams = &server->open_streams,
                              .status = MHD_HTTP_OK};
    bool has_body = request_header(&request, MHD_HTTP_HEADER_CONTENT_LENGTH) ||
                    request_header(&request, MHD_HTTP_HEADER_TRANSFER_ENCODING);
    if (!*seen && !has_body) {
        *seen = context;
        return MHD_YES;
    }
    response_t *response = dispatch(server, &request, method, path);
    if (!response) {
        response = respond_json(json_pack("{so}", "error", text_to_json(request.error)));
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    }
    for (size_t index = 0; index < COUNT_OF(common_headers); index++) {
        MHD_add_response_header(response, common_headers[index][0], common_headers[index][1]);
    }
    enum MHD_Result queued = MHD_queue_response(connection, request.status, response);
    MHD_destroy_response(response);
    free(request.error);
    return queued;
}
// NOLINTEND(readability-non-const-parameter)

static int listen_at(const struct addrinfo *place) {
    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0) {
        return -1;
    }
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, place->ai_addr, place->ai_addrlen) < 0 || listen(listener, SOMAXCONN) < 0) {
        int cause = errno;
        close(listener);
        errno = cause;
        return -1;
    }
    return listener;
}

// The socket is opened here because libmicrohttpd neither looks names up nor returns the cause of a failure.
static int open_listener(const char *address, int64_t port, char **error) {
    AUTO_FREE char *service = text_format("%" PRId64, port);
    struct addrinfo *places = NULL;
    int failure = getaddrinfo(address, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (failure) {
        *error = text_format("cannot find the address %s: %s", address, gai_strerror(failure));
        return -1;
    }
    int listener = listen_at(places);
    if (listener < 0) {
        *error = text_format("cannot listen on port %s of %s: %s", service, address, strerror(errno));
    }
    freeaddrinfo(places);
    return listener;
}

static void describe_listener(server_t *server, int listener) {
    struct sockaddr_storage place;
    socklen_t size = sizeof place;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    getsockname(listener, (struct sockaddr *)&place, &size);
    getnameinfo((struct sockaddr *)&place, size, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    server->checks_host = server->host_names || text_starts_with(host, "127.") || text_equal(host, "::1");
    server->url = text_format(strchr(host, ':') ? "http://[%s]:%s/" : "http://%s:%s/", host, port);
}

server_t *server_start(const char *address, int64_t port, char *const *host_names, monitor_t *monitor, char **error) {
    int listener = open_listener(address, port, error);
    if (listener < 0) {
        return NULL;
    }
    server_t *server = NEW(server_t);
    *server = (server_t){.monitor = monitor, .host_names = texts_copy(host_names)};
    describe_listener(server, listener);
    memory_check(MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL,
                                  NULL, answer, server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
                                  (unsigned)MAX_WEB_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
                                  (unsigned)IDLE_CONNECTION_S, MHD_OPTION_END));
    return server;
}

const char *server_url(const server_t *server) {
    return server->url;
}
