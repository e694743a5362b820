#include "controller/sched/step_room.h"

#include <assert.h>

static void remove_numbers(int64_t **numbers, const int64_t *unwanted) {
    EACH(number, unwanted) {
        for (ptrdiff_t index = 0; index < arrlen(*numbers); index++) {
            if ((*numbers)[index] == *number) {
                arrdel(*numbers, index);
                break;
            }
        }
    }
}

static void subtract(share_t *room, const step_t *step, const share_t *taken) {
    remove_numbers(&room->cpus, taken->cpus);
    room->memory_mb -= step_names_memory(step) ? MIN(taken->memory_mb, room->memory_mb) : 0;
    const gres_share_t *claimed = step_names_gres(step) ? taken->gres : NULL;
    EACH(gres, claimed) {
        EACH(left, room->gres) {
            if (text_equal(left->name, gres->name) && text_equal(left->type, gres->type)) {
                left->count -= gres->count;
                remove_numbers(&left->indices, gres->indices);
            }
        }
    }
}

// Parts are in the order of the job's nodes, so one walk finds them all.
static void subtract_step(share_t *room, const step_t *step) {
    share_t *next = room;
    assert(room);
    EACH(part, step->parts) {
        while (!part->share.released && !text_equal(next->node, part->share.node)) {
            next++;
        }
        if (!part->share.released) {
            subtract(next, step, &part->share);
        }
    }
}

share_t *step_room(const job_entry_t *job, bool minds_others) {
    share_t *room = NULL;
    EACH(share, job_record(job)->shares) {
        arrput(room, share_copy(share));
    }
    EACH(step, job->steps) {
        if (minds_others && !(*step)->wishes.overlap) {
            subtract_step(room, *step);
        }
    }
    return room;
}

void step_room_free(share_t **room) {
    EACH(share, *room) {
        share_clear(share);
    }
    arrfree(*room);
}

static bool is_of_kind(const gres_share_t *gres, const amount_t *kind) {
    return text_equal(gres->name, kind->name) && (text_is_empty(kind->type) || text_equal(gres->type, kind->type));
}

int64_t share_count_gres(const share_t *share, const amount_t *kind) {
    int64_t count = 0;
    EACH(gres, share->gres) {
        count += is_of_kind(gres, kind) ? gres->count : 0;
    }
    return count;
}

static gres_share_t *place_for(share_t *share, const gres_share_t *like) {
    EACH(gres, share->gres) {
        if (text_equal(gres->name, like->name) && text_equal(gres->type, like->type)) {
            return gres;
        }
    }
    arrput(share->gres, ((gres_share_t){.name = text_copy(like->name), .type = text_copy(like->type)}));
    return &arrlast(share->gres);
}

int64_t share_move_gres(share_t *from, share_t *to, const amount_t *kind, int64_t count) {
    int64_t moved = 0;
    EACH(gres, from->gres) {
        int64_t part = is_of_kind(gres, kind) ? MIN(gres->count, count - moved) : 0;
        if (part <= 0) {
            continue;
        }
        gres_share_t *place = place_for(to, gres);
        for (int64_t device = 0; device < part && arrlen(gres->indices); device++) {
            arrput(place->indices, gres->indices[0]);
            arrdel(gres->indices, 0);
        }
        place->count += part;
        gres->count -= part;
        moved += part;
    }
    return moved;
}
