#include <jansson.h>

#include "cli/watch/line.h"
#include "common/protocol/job.h"
#include "tests/unit/test.h"

static event_t job_event(const char *topic, const char *name) {
    job_t job = {.id = 7, .user = "ada", .state = JOB_FAILED, .exit_code = 3, .request.name = (char *)name};
    return (event_t){{.topic = text_copy(topic), .sequence = 12}, record_pack(job_type(), &job)};
}

static char *line_of(const event_t *event, char *(*write)(const event_t *event, const event_body_t *body)) {
    AUTO_FREE char *error = NULL;
    AUTO(event_body_clear) event_body_t body = {0};
    ck_assert(event_body_read(event, &body, &error));
    return write(event, &body);
}

static json_t *parsed_line(const event_t *event) {
    AUTO_FREE char *line = line_of(event, event_line_json);
    return json_loads(line, 0, NULL);
}

TEST(job_name_cannot_forge_a_line) {
    AUTO_RECORD(event) event = job_event("job.ended", "a\nb\x1b[2J");
    assert_owned_text(line_of(&event, event_line_readable),
                      "Unknown     12 job.ended         7 FAILED name=a\\x0ab\\x1b[2J user=ada exit=3:0");
}

TEST(json_has_every_field_even_if_empty) {
    AUTO_RECORD(event) event = job_event("job.ended", "x");
    json_auto_t *object = parsed_line(&event);
    const json_t *job = json_object_get(object, "job");
    ck_assert_int_eq(json_integer_value(json_object_get(object, "seq")), 12);
    ck_assert_uint_eq(json_object_size(job), job_type()->field_count);
    ck_assert(json_is_array(json_object_get(job, "shares")));
    ck_assert_str_eq(json_string_value(json_object_get(job, "failure")), "");
    ck_assert_str_eq(json_string_value(json_object_get(job, "state")), "FAILED");
}

TEST(json_replaces_only_what_is_not_utf8) {
    AUTO_RECORD(event) event = job_event("job.ended", "caf\xe9 é\xff");
    json_auto_t *object = parsed_line(&event);
    const char *name = NULL;
    ck_assert_int_eq(json_unpack(object, "{s{s{ss}}}", "job", "request", "name", &name), 0);
    ck_assert_str_eq(name, "caf\uFFFD é\uFFFD");
}

TEST(event_of_an_unknown_kind_keeps_its_header) {
    AUTO_RECORD(event) event = job_event("comet.seen", "x");
    json_auto_t *object = parsed_line(&event);
    ck_assert_str_eq(json_string_value(json_object_get(object, "topic")), "comet.seen");
    ck_assert_ptr_null(json_object_get(object, "job"));
}
