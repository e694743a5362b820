// The dashboard's files, which the assembler copies into the program.
#include "cli/web/http/routes.h"

#define SCRIPT "text/javascript; charset=utf-8"

// A symbol, the file's name in cli/web/page or Chart.js's folder, and its type.
#define FILES(F)                                       \
    F(index, "index.html", "text/html; charset=utf-8") \
    F(style, "style.css", "text/css; charset=utf-8")   \
    F(icon, "icon.svg", "image/svg+xml")               \
    F(chart_library, "chart.min.js", SCRIPT)           \
    F(main_script, "main.js", SCRIPT)                  \
    F(api_script, "api.js", SCRIPT)                    \
    F(charts_script, "charts.js", SCRIPT)              \
    F(details_script, "details.js", SCRIPT)            \
    F(dom_script, "dom.js", SCRIPT)                    \
    F(format_script, "format.js", SCRIPT)              \
    F(nodes_script, "nodes.js", SCRIPT)                \
    F(queue_script, "queue.js", SCRIPT)                \
    F(summary_script, "summary.js", SCRIPT)            \
    F(timeline_script, "timeline.js", SCRIPT)

#define EMBED(symbol, name, type)                                                                            \
    __asm__(".pushsection .rodata\n" #symbol "_start: .incbin \"" name "\"\n" #symbol "_end:\n.popsection"); \
    extern const char symbol##_start[] __attribute__((visibility("hidden")));                                \
    extern const char symbol##_end[] __attribute__((visibility("hidden")));
FILES(EMBED)

typedef struct {
    const char *name;
    const char *type;
    const char *start;
    const char *end;
} file_t;

#define FILE_ROW(symbol, name, type) {name, type, symbol##_start, symbol##_end},
static const file_t files[] = {FILES(FILE_ROW)};

response_t *serve_file(http_request_t *request) {
    for (const file_t *file = files; file < files + COUNT_OF(files); file++) {
        if (text_equal(file->name, text_or(request->operand, "index.html"))) {
            response_t *response = memory_check(
                MHD_create_response_from_buffer(file->end - file->start, (void *)file->start, MHD_RESPMEM_PERSISTENT));
            MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, file->type);
            return response;
        }
    }
    return respond_refusal(request, MHD_HTTP_NOT_FOUND, "there is nothing at /%s", request->operand);
}
