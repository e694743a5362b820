#include "cli/web/http/request.h"

#include <inttypes.h>
#include <string.h>

#include "common/limits.h"

enum { DEFAULT_PAGE_ROWS = 100 };

const char *request_header(const http_request_t *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_text(const http_request_t *request, const char *parameter) {
    const char *value = NULL;
    bool given = MHD_lookup_connection_value_n(request->connection, MHD_GET_ARGUMENT_KIND, parameter, strlen(parameter),
                                               &value, NULL) == MHD_YES;
    return given ? text_or(value, "") : NULL;
}

bool request_integer(http_request_t *request, const char *parameter, int64_t least, int64_t most, int64_t *value) {
    const char *text = request_text(request, parameter);
    return !text || text_to_integer(text, least, most, value) ||
           request_refuse(request, MHD_HTTP_BAD_REQUEST,
                          "%s must be a number from %" PRId64 " to %" PRId64 ", not '%s'", parameter, least, most,
                          text);
}

bool request_choice(http_request_t *request, const char *parameter, const enumeration_t *choices, void *value) {
    const char *text = request_text(request, parameter);
    int found = text ? enumeration_find(choices, text, strlen(text)) : *(int *)value;
    if (found >= 0) {
        *(int *)value = found;
        return true;
    }
    AUTO_FREE char *names = NULL;
    for (size_t index = 0; index < choices->count; index++) {
        text_append(&names, "%s%s", index ? ", " : "", choices->names[index]);
    }
    return request_refuse(request, MHD_HTTP_BAD_REQUEST, "%s must be one of %s, not '%s'", parameter, names, text);
}

bool request_search(http_request_t *request, search_t *search) {
    AUTO_FREE char *error = NULL;
    return search_parse(request_text(request, "q"), search, &error) ||
           request_refuse(request, MHD_HTTP_BAD_REQUEST, "%s", error);
}

bool request_page(http_request_t *request, page_t *page) {
    *page = (page_t){.limit = DEFAULT_PAGE_ROWS};
    return request_integer(request, "offset", 0, INT32_MAX, &page->offset) &&
           request_integer(request, "limit", 0, ROWS_PER_PAGE, &page->limit);
}

response_t *respond_text(const char *content_type, char *text) {
    response_t *response = memory_check(MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE));
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
    return response;
}

response_t *respond_json(json_t *json) {
    json_auto_t *owned = memory_check(json);
    return respond_text("application/json", memory_check(json_dumps(owned, JSON_COMPACT | JSON_REAL_PRECISION(6))));
}

response_t *respond_page(const char *key, json_t *items, page_t page, int64_t total, int64_t sequence) {
    return respond_json(json_pack("{sI sI sI so}", "seq", (json_int_t)sequence, "total", (json_int_t)total, "offset",
                                  (json_int_t)page.offset, key, items));
}
