#include "cli/sinfo/reservations.h"

#include <string.h>

#include "cli/show/time.h"
#include "common/notation/duration.h"

#define LINE "%-*s  %8s  %19s  %19s  %11s  %s\n"
#define NAME_TITLE "RESV_NAME"

void reservations_print(const reservation_listing_t *listing, bool with_header, FILE *out) {
    int width = strlen(NAME_TITLE);
    EACH(row, listing->rows) {
        width = MAX(width, (int)strlen(row->reservation.name));
    }
    if (!listing->rows) {
        fputs("No reservations in the system\n", out);
    } else if (with_header) {
        fprintf(out, LINE, width, NAME_TITLE, "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST");
    }
    EACH(row, listing->rows) {
        const reservation_t *reservation = &row->reservation;
        AUTO_FREE char *start = show_time(reservation->start_time_ms, "");
        AUTO_FREE char *end = show_time(reservation->end_time_ms, "");
        AUTO_FREE char *duration = duration_format_full(reservation_length_s(reservation));
        fprintf(out, LINE, width, reservation->name, row->active ? "ACTIVE" : "INACTIVE", start, end, duration,
                text_or(row->node_list, ""));
    }
}
