#include "nodeagent/spawn.h"

#include <unistd.h>

#include "common/base/text.h"

static uv_stdio_container_t inherited(int descriptor) {
    return (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = descriptor};
}

uv_process_t *spawn(uv_loop_t *loop, const char *program, char **environment, const int *descriptors, uv_exit_cb exited,
                    char **error) {
    AUTO_ARRAY uv_stdio_container_t *streams = NULL;
    arrput(streams, (uv_stdio_container_t){.flags = UV_IGNORE});
    arrput(streams, inherited(STDERR_FILENO));
    arrput(streams, inherited(STDERR_FILENO));
    EACH(descriptor, descriptors) {
        arrput(streams, inherited(*descriptor));
    }
    uv_process_options_t options = {
        .file = program,
        .args = (char *[]){(char *)program, NULL},
        .env = environment,
        .flags = UV_PROCESS_DETACHED,
        .stdio = streams,
        .stdio_count = arrlen(streams),
        .exit_cb = exited,
    };
    uv_process_t *process = NEW(uv_process_t);
    int status = uv_spawn(loop, process, &options);
    if (status < 0) {
        text_replace_formatted(error, "cannot run %s: %s", program, uv_strerror(status));
        spawn_release(&process);
    }
    return process;
}

static void on_closed(uv_handle_t *handle) {
    free(handle);
}

void spawn_release(uv_process_t **process) {
    uv_process_t *closing = TAKE(*process);
    if (closing) {
        uv_close((uv_handle_t *)closing, on_closed);
    }
}
