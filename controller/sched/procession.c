#include "controller/sched/procession.h"

static bool goes_before(const ticket_t *a, const ticket_t *b) {
    rank_t first = ticket_rank(a);
    rank_t second = ticket_rank(b);
    return rank_compare(&first, &second) < 0;
}

void procession_begin(procession_t *procession, queue_t *queue) {
    procession_clear(procession);
    procession->next_line = queue_line_from(queue, NULL);
}

void procession_clear(procession_t *procession) {
    arrfree(procession->followers);
    procession->next_line = NULL;
}

ticket_t *procession_first(const procession_t *procession) {
    ticket_t *head = procession->next_line ? line_head(procession->next_line) : NULL;
    ticket_t *follower = arrlen(procession->followers) ? arrlast(procession->followers) : NULL;
    return head && (!follower || goes_before(head, follower)) ? head : follower;
}

void procession_pass(procession_t *procession, bool whole_line) {
    ticket_t *first = procession_first(procession);
    if (first->line == procession->next_line) {
        procession->next_line = queue_line_after(first->line);
    } else {
        (void)arrpop(procession->followers);
    }
    ticket_t *next = whole_line ? NULL : ticket_after(first);
    if (next) {
        ptrdiff_t at = arrlen(procession->followers);
        while (at > 0 && goes_before(procession->followers[at - 1], next)) {
            at--;
        }
        arrins(procession->followers, at, next);
    }
}
