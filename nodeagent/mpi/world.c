#include "nodeagent/mpi/world.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>

enum { PIECE_BYTES = 16 * 1024 };

bool mpi_world_read(mpi_world_t *world, wire_reader_t *link) {
    struct stat input;
    AUTO_FREE char *error = NULL;
    bool is_open = fstat(MPI_LINK, &input) == 0 && S_ISSOCK(input.st_mode);
    while (is_open && !error && wire_reader_fill(link, MPI_LINK)) {
        if (wire_reader_take(link, mpi_world_type(), world, &error)) {
            return true;
        }
    }
    fprintf(stderr, "%s serves the ranks of an MPI step. Only srun --mpi starts it.\n", program_invocation_short_name);
    return false;
}

static bool heed_notes(wire_reader_t *link, const mpi_handlers_t *handlers) {
    AUTO_FREE char *error = NULL;
    AUTO_RECORD(note) note = {0};
    for (; wire_reader_take(link, note_type(), &note, &error); note_clear(&note)) {
        handlers->heed(handlers->context, &note);
    }
    return !error;
}

static void hear_task(struct pollfd *watched, int64_t local_rank, const mpi_handlers_t *handlers) {
    char piece[PIECE_BYTES];
    ssize_t size = recv(watched[local_rank].fd, piece, sizeof piece, MSG_DONTWAIT);
    if (size <= 0) {
        watched[local_rank].fd = -1;
    }
    handlers->hear_task(handlers->context, local_rank, (bytes_t){piece, MAX(size, 0)});
}

void mpi_serve(const mpi_world_t *world, wire_reader_t *link, mpi_handlers_t handlers) {
    ptrdiff_t task_count = arrlen(world->sockets);
    AUTO_FREE struct pollfd *watched = memory_allocate((task_count + 1) * sizeof *watched);
    for (ptrdiff_t index = 0; index <= task_count; index++) {
        watched[index] = (struct pollfd){index < task_count ? (int)world->sockets[index] : MPI_LINK, POLLIN, 0};
    }
    while (heed_notes(link, &handlers)) {
        if (poll(watched, task_count + 1, -1) < 0) {
            continue;
        }
        for (ptrdiff_t local_rank = 0; local_rank < task_count; local_rank++) {
            if (watched[local_rank].revents) {
                hear_task(watched, local_rank, &handlers);
            }
        }
        if (watched[task_count].revents && !wire_reader_fill(link, MPI_LINK)) {
            break;
        }
    }
    for (ptrdiff_t local_rank = 0; local_rank < task_count; local_rank++) {
        while (watched[local_rank].fd >= 0) {
            hear_task(watched, local_rank, &handlers);
        }
    }
}
