#include "nodeagent/channel.h"

#include "common/host/log.h"

struct channel {
    uv_pipe_t pipe;
    channel_handlers_t handlers;
    wire_reader_t reader;
};

typedef struct {
    uv_write_t request;
    bytes_t frame;
} write_t;

static bool is_open(const channel_t *channel) {
    return !uv_is_closing((const uv_handle_t *)&channel->pipe);
}

static void lend_room(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buffer) {
    *buffer = uv_buf_init(memory_resize(NULL, suggested_size), suggested_size);
}

static bool deliver_one(channel_t *channel, char **error) {
    const record_type_t *type = channel->handlers.incoming;
    AUTO_FREE void *record = memory_allocate(type->size);
    bool taken = wire_reader_take(&channel->reader, type, record, error);
    if (taken) {
        channel->handlers.received(channel->handlers.context, record);
    }
    record_clear(type, record);
    return taken;
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    channel_t *channel = stream->data;
    AUTO_FREE char *error = NULL;
    wire_reader_add(&channel->reader, buffer->base, MAX(size, 0));
    free(buffer->base);
    while (is_open(channel) && deliver_one(channel, &error)) {
    }
    if (error) {
        log_error("cannot understand a holder: %s", error);
        wire_reader_clear(&channel->reader);
    }
    if (size < 0 && is_open(channel)) {
        channel->handlers.closed(channel->handlers.context);
    }
}

channel_t *channel_new(uv_loop_t *loop, int socket, channel_handlers_t handlers) {
    channel_t *channel = NEW(channel_t);
    channel->handlers = handlers;
    uv_pipe_init(loop, &channel->pipe, 0);
    channel->pipe.data = channel;
    uv_pipe_open(&channel->pipe, socket);
    uv_read_start((uv_stream_t *)&channel->pipe, lend_room, on_read);
    return channel;
}

static void on_closed(uv_handle_t *handle) {
    channel_t *channel = handle->data;
    wire_reader_clear(&channel->reader);
    free(channel);
}

void channel_destroy(channel_t **channel) {
    channel_t *closing = TAKE(*channel);
    if (closing) {
        uv_close((uv_handle_t *)&closing->pipe, on_closed);
    }
}

static void on_written(uv_write_t *request, int status) {
    write_t *write = request->data;
    bytes_free(&write->frame);
    free(write);
}

void channel_send(channel_t *channel, const record_type_t *type, const void *record) {
    write_t *write = NEW(write_t);
    write->request.data = write;
    write->frame = wire_frame(type, record);
    uv_buf_t buffer = uv_buf_init(write->frame.data, write->frame.size);
    int status = uv_write(&write->request, (uv_stream_t *)&channel->pipe, &buffer, 1, on_written);
    if (status < 0) {
        on_written(&write->request, status);
    }
}

size_t channel_backlog_bytes(const channel_t *channel) {
    return uv_stream_get_write_queue_size((const uv_stream_t *)&channel->pipe);
}
