// The jobs that lack only resources, in order. Jobs that are alike stand in one line, of which only the head is
// ever tried, so that a pass costs the number of different requests and not the number of jobs. Their order within a
// line never changes, so moving priorities cost the number of lines too.
#pragma once

#include "controller/sched/placement.h"
#include "controller/sched/priority.h"
#include "controller/sched/quota.h"

typedef struct line line_t;

// What the lines with one demand share, whoever's they are. So the nodes are searched once for all of them.
typedef struct {
    char *key;
    int64_t serial;
    int64_t line_count;
    demand_t demand;
    candidates_t candidates;

    uint64_t judged_at; // the count of availability changes at which `viable` was found
    bool viable;
    bool suits_all;             // it is known that each candidate could take a part of it
    uint64_t promised_in_round; // in which all that it could use was promised
    uint64_t unfit_in_pass;     // of backfill, in which there was no room for it now
    uint64_t blocked_in_pass;   // likewise, in which the plan kept that room for others
} form_t;

// A job's place in a line. It has one for each partition in which it may start.
typedef struct ticket {
    job_entry_t *job;
    line_t *line;
    rank_t seniority; // orders its line; ticket_rank compares it with other lines
    RB_ENTRY(ticket) link;
} ticket_t;

struct line {
    char *key;
    int64_t serial;
    form_t *form;
    partition_entry_t *partition;
    const reservation_entry_t *reservation; // or NULL
    RB_HEAD(tickets, ticket) tickets;
    ticket_t *head;              // the first of those
    rank_t rank;                 // its head's
    const cluster_t *moves_with; // NULL if its jobs' priorities are fixed
    double ageless_points;
    RB_ENTRY(line) link;

    uint64_t tried_in_pass;
    bool first_in_turn;     // in that pass, no earlier job had been promised any of its nodes
    uint64_t failed_at;     // the count of upheavals at which it last found no room, being first in turn
    bar_t bar;              // the limit that what it could have had in that pass would have passed, if any
    uint64_t backfill_pass; // in which it was last tried
    int64_t kept_out_at_ms; // when `kept_out_by` was found
    const reservation_entry_t *kept_out_by;
};

typedef struct {
    RB_HEAD(lines, line) lines;
    struct {
        char *key;
        line_t *value;
    } * by_likeness;
    struct {
        char *key;
        form_t *value;
    } * forms;
    int64_t next_serial;
    uint64_t reckonings; // of fair shares, when the lines were last ranked
    bool heads_changed;  // since the last pass
    bool has_bars;       // some line may have one
    uint64_t pass;       // the number of that pass
} queue_t;

// Gives the job the places that it should now have, which may be none.
void queue_seat(queue_t *queue, cluster_t *cluster, job_entry_t *job);
void queue_unseat(queue_t *queue, job_entry_t *job);

// Empties it. This reads no node or partition, so it can follow their deletion.
void queue_clear(queue_t *queue);

// The first line whose head does not go before `rank`, or of all if that is NULL; and the line after another.
line_t *queue_line_from(queue_t *queue, const rank_t *rank);
line_t *queue_line_after(line_t *line);
ticket_t *line_head(line_t *line);

// The next in its line, whose rank is always later; NULL after the last.
ticket_t *ticket_after(ticket_t *ticket);
// It holds until queue_catch_up next returns true.
rank_t ticket_rank(const ticket_t *ticket);

// Ranks the lines again if priorities or limits have moved, and says whether they have. No line or ticket is freed.
bool queue_catch_up(queue_t *queue, cluster_t *cluster);
// When time alone will next give it something to do; 0 for never.
int64_t queue_next_alarm_ms(const queue_t *queue, const cluster_t *cluster);

// Whether the line's demand would fit if the nodes that take work had no jobs.
bool line_is_viable(line_t *line, const cluster_t *cluster);

// Why the partition will not start the request, as Slurm words it; NULL if it will.
const char *partition_objection(const cluster_t *cluster, const job_request_t *request, const partition_t *partition);
// Whether it will, in a reservation or in none.
bool partition_takes(const cluster_t *cluster, const job_request_t *request, const partition_t *partition,
                     const reservation_entry_t *reservation);
