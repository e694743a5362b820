#include "common/conf/findings.h"

#include <inttypes.h>

#include "common/limits.h"

struct finding_position {
    char *key;
    size_t value;
};

static void finding_clear(finding_t *finding) {
    free(finding->place);
    free(finding->name);
    free(finding->text);
}

void findings_clear(findings_t *findings) {
    EACH(finding, findings->all) {
        finding_clear(finding);
    }
    arrfree(findings->all);
    shfree(findings->positions);
    findings->mistake_count = 0;
}

static void add(findings_t *findings, finding_t *finding, place_t place) {
    finding->order = place.order;
    finding->serial = arrlen(findings->all);
    finding->place = text_printable(place.file);
    if (place.line) {
        text_append(&finding->place, ":%" PRId64, place.line);
    }
    arrput(findings->all, TAKE(*finding));
}

// What holds for a thousand lines is said once.
static void add_unless_known(findings_t *findings, finding_t *finding, place_t place) {
    if (!findings->positions) {
        sh_new_arena(findings->positions);
    }
    AUTO_FREE char *description = finding_describe(finding);
    const struct finding_position *known = shgetp_null(findings->positions, description);
    if (known) {
        findings->all[known->value].repeats++;
        finding_clear(finding);
        return;
    }
    shput(findings->positions, description, arrlenu(findings->all));
    add(findings, finding, place);
}

void findings_add_key(findings_t *findings, place_t place, const char *name, key_status_t status, const char *note) {
    finding_t finding = {.kind = FINDING_KEY, .status = status, .name = text_printable(name), .text = text_copy(note)};
    add_unless_known(findings, &finding, place);
}

void findings_add_remark(findings_t *findings, place_t place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = text_format_list(format, arguments);
    va_end(arguments);
    add_unless_known(findings, &(finding_t){.kind = FINDING_REMARK, .text = text_printable(message)}, place);
}

void findings_add_mistake(findings_t *findings, place_t place, const char *format, ...) {
    if (++findings->mistake_count > MAX_CONF_MISTAKES) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = text_format_list(format, arguments);
    va_end(arguments);
    add(findings, &(finding_t){.kind = FINDING_MISTAKE, .text = text_printable(message)}, place);
}

static int compare_findings(const void *left, const void *right) {
    const finding_t *a = left;
    const finding_t *b = right;
    return a->order != b->order ? COMPARE(a->order, b->order) : COMPARE(a->serial, b->serial);
}

void findings_sort(findings_t *findings) {
    shfree(findings->positions);
    array_sort(findings->all, compare_findings);
}

bool finding_is_warning(const finding_t *finding) {
    return finding->kind == FINDING_REMARK || (finding->kind == FINDING_KEY && finding->status == KEY_UNSUPPORTED);
}

char *finding_describe(const finding_t *finding) {
    char *description = finding->name ? text_format("%s is %s%s%s", finding->name, key_status_name(finding->status),
                                                    finding->text ? ": " : "", text_or(finding->text, ""))
                                      : text_copy(finding->text);
    if (finding->repeats) {
        text_append(&description, " (and %" PRId64 " more like it)", finding->repeats);
    }
    return description;
}
