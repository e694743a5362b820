// One HTTP request, as a route's handler sees it. A handler runs on the connection's own thread, and may block.
#pragma once

#include <microhttpd.h>
#include <stdatomic.h>

#include "cli/web/model/search.h"
#include "cli/web/monitor.h"
#include "common/record/json.h"

typedef struct MHD_Response response_t;

typedef struct {
    struct MHD_Connection *connection;
    monitor_t *monitor;
    atomic_int *open_streams;
    const char *operand; // what follows the path of a route that ends in /
    unsigned status;
    char *error; // for a refusal
} http_request_t;

// Returns NULL after request_refuse.
typedef response_t *route_handler_t(http_request_t *request);

// Yields false: `return request_refuse(request, MHD_HTTP_NOT_FOUND, "there is no job %s", id);`.
#define request_refuse(request, code, ...) ((request)->status = (code), fail(&(request)->error, __VA_ARGS__))

// The same for a handler, as it yields NULL.
#define respond_refusal(...) ((void)request_refuse(__VA_ARGS__), NULL)

// NULL if it is absent.
const char *request_header(const http_request_t *request, const char *name);
const char *request_text(const http_request_t *request, const char *parameter);

// These leave `*value` alone if the parameter is absent, and refuse the request if it is wrong.
bool request_integer(http_request_t *request, const char *parameter, int64_t least, int64_t most, int64_t *value);
bool request_choice(http_request_t *request, const char *parameter, const enumeration_t *choices, void *value);
// From the parameter q.
bool request_search(http_request_t *request, search_t *search);

// The part of a listing that `offset` and `limit` ask for.
typedef struct {
    int64_t offset;
    int64_t limit;
} page_t;

bool request_page(http_request_t *request, page_t *page);

// Points `item` at each element of the growing array that is on the page.
#define EACH_ON_PAGE(item, array, page)                                                               \
    for (__typeof__(&*(array)) item = (page).offset < arrlen(array) ? (array) + (page).offset : NULL; \
         item && item - (array) < MIN(arrlen(array), (page).offset + (page).limit); item++)

// These take `text`, `json` and `items`.
response_t *respond_text(const char *content_type, char *text);
response_t *respond_json(json_t *json);
response_t *respond_page(const char *key, json_t *items, page_t page, int64_t total, int64_t sequence);
