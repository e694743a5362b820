// scontrol show reservation
#include <inttypes.h>

#include "cli/scontrol/sheet.h"
#include "cli/scontrol/show.h"
#include "common/protocol/job_facts.h"

// Slurm adds two flags that say how the nodes were named, before those that it came to have later.
static char *flags_of(const reservation_t *reservation) {
    AUTO_ARRAY char **flags = NULL;
    ptrdiff_t early = 0;
    EACH(name, reservation->flags) {
        reservation_flag_t flag = 0;
        early += reservation_flag_parse(*name, &flag) && flag <= RESERVED_WEEKLY;
        arrput(flags, *name);
    }
    if (text_equal(reservation->nodes, ALL_NODES) && text_is_empty(reservation->partition)) {
        arrins(flags, early, "ALL_NODES");
    }
    if (!reservation->node_count) {
        arrins(flags, early, "SPEC_NODES");
    }
    return texts_join(flags, ",");
}

static void print_reservation(const session_t *session, const reservation_row_t *row) {
    const reservation_t *reservation = &row->reservation;
    AUTO_SHEET paper = {.one_line = session->one_line};
    sheet_t *sheet = &paper;
    sheet_line(sheet, "ReservationName=%s StartTime=%s EndTime=%s Duration=%s", reservation->name,
               sheet_time(sheet, reservation->start_time_ms, ""), sheet_time(sheet, reservation->end_time_ms, ""),
               sheet_keep(sheet, duration_format_full(reservation_length_s(reservation))));
    sheet_line(sheet, "Nodes=%s NodeCnt=%" PRId64 " CoreCnt=%" PRId64 " Features=%s PartitionName=%s Flags=%s",
               text_or(row->node_list, ABSENT), row->node_count, row->core_count,
               text_or(reservation->features, ABSENT), text_or(reservation->partition, ABSENT),
               text_or(sheet_keep(sheet, flags_of(reservation)), ""));
    sheet_line(sheet, "TRES=cpu=%" PRId64, row->cpu_count);
    sheet_line(sheet, "Users=%s Groups=%s Accounts=%s Licenses=" ABSENT " State=%s BurstBuffer=" ABSENT " Watts=n/a",
               sheet_list(sheet, reservation->users, ABSENT), sheet_list(sheet, reservation->groups, ABSENT),
               sheet_list(sheet, reservation->accounts, ABSENT), row->active ? "ACTIVE" : "INACTIVE");
    sheet_line(sheet, "MaxStartDelay=" ABSENT);
}

bool show_reservations(session_t *session, const char *name) {
    AUTO_RECORD(reservation_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_reservation_list(session->client, NULL, &listing, &problem)) {
        return reject_problem(session, "slurm_load_reservations error: ", &problem);
    }
    bool shown = false;
    EACH(row, listing.rows) {
        if (!name || text_equal(row->reservation.name, name)) {
            print_reservation(session, row);
            shown = true;
        }
    }
    return shown || (name ? report_missing(session, "Reservation", name) : report_none(session, "reservations"));
}
