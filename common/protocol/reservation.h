// Reservations of whole nodes, and the bodies of reservation.* requests.
#pragma once

#include "common/record/record.h"

#define RESERVATION_FLAGS(E)                                                                           \
    E(RESERVED_FOR_MAINTENANCE, "MAINT") /* may overlap others, and closes their nodes too */          \
    E(RESERVED_FLEXIBLY, "FLEX")         /* its jobs may also use other nodes and times */             \
    E(RESERVED_OVERLAPPING, "OVERLAP")   /* may overlap others */                                      \
    E(RESERVED_OVER_JOBS, "IGNORE_JOBS") /* may overlap running jobs */                                \
    E(RESERVED_HOURLY, "HOURLY")                                                                       \
    E(RESERVED_DAILY, "DAILY")                                                                         \
    E(RESERVED_ON_WEEKDAYS, "WEEKDAY")                                                                 \
    E(RESERVED_AT_WEEKENDS, "WEEKEND")                                                                 \
    E(RESERVED_WEEKLY, "WEEKLY")                                                                       \
    E(RESERVED_STATICALLY, "STATIC")                   /* as all are: no node is ever replaced */      \
    E(RESERVED_PARTITION, "PART_NODES")                /* as Nodes=ALL is: it follows its partition */ \
    E(RESERVED_WITHOUT_HOLD, "NO_HOLD_JOBS_AFTER_END") /* its waiting jobs then run elsewhere */       \
    E(RESERVED_MAGNETICALLY, "MAGNETIC")               /* jobs that may use it need not name it */
ENUMERATION(reservation_flag, RESERVATION_FLAGS);

#define ALL_NODES "ALL"

// The public record, and the body of reservation.* events. In a list of names, -NAME stands for all but that one.
#define RESERVATION_FIELDS(F)                                                       \
    F(TEXT, name, "Made up from its first user, group or account if not given")     \
    F(INT, start_time_ms, "Of its present or next occurrence")                      \
    F(INT, end_time_ms, "Likewise")                                                 \
    F(TEXT, nodes, "A host list, or ALL: those of `partition`, else the cluster's") \
    F(INT, node_count, "If set, the controller chose this many for `nodes`")        \
    F(TEXT, partition, "From which its nodes come")                                 \
    F(TEXT, features, "A constraint that the nodes chosen meet")                    \
    F(TEXTS, flags, "MAINT, IGNORE_JOBS, DAILY, ...")                               \
    F(TEXTS, users, "Who may use it, by name")                                      \
    F(TEXTS, groups, "In place of users")                                           \
    F(TEXTS, accounts, "A job must also have one of these, if there are any")
RECORD_TYPE(reservation, RESERVATION_FIELDS);

bool reservation_has(const reservation_t *reservation, reservation_flag_t flag);
int64_t reservation_length_s(const reservation_t *reservation);

// When the occurrence after the one at `start_ms` begins, at the same local time of day; 0 if it does not repeat.
int64_t reservation_next_start_ms(const reservation_t *reservation, int64_t start_ms);

#define RESERVATION_ROW_FIELDS(F)                    \
    F(RECORD(reservation), reservation, "As stored") \
    F(BOOL, active, "It has begun and not ended")    \
    F(TEXT, node_list, "Its nodes, as a host list")  \
    F(INT, node_count, "In all")                     \
    F(INT, core_count, "In all")                     \
    F(INT, cpu_count, "In all")
RECORD_TYPE(reservation_row, RESERVATION_ROW_FIELDS);

#define RESERVATION_LISTING_FIELDS(F) F(RECORDS(reservation_row), rows, "In the order of their creation")
RECORD_TYPE(reservation_listing, RESERVATION_LISTING_FIELDS);
