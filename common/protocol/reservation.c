#include "common/protocol/reservation.h"

#include <time.h>

#include "common/protocol/job_facts.h"

enum { SUNDAY = 0, SATURDAY = 6, DAYS_PER_WEEK = 7, MS_PER_HOUR = 60 * MS_PER_MINUTE };

bool reservation_has(const reservation_t *reservation, reservation_flag_t flag) {
    return texts_contain(reservation->flags, reservation_flag_name(flag));
}

int64_t reservation_length_s(const reservation_t *reservation) {
    return reservation->end_time_ms / MS_PER_S - reservation->start_time_ms / MS_PER_S;
}

static bool recurs_on(const reservation_t *reservation, int weekday, int days_later) {
    bool is_weekend = weekday == SATURDAY || weekday == SUNDAY;
    return reservation_has(reservation, RESERVED_DAILY) ||
           reservation_has(reservation, is_weekend ? RESERVED_AT_WEEKENDS : RESERVED_ON_WEEKDAYS) ||
           (days_later == DAYS_PER_WEEK && reservation_has(reservation, RESERVED_WEEKLY));
}

int64_t reservation_next_start_ms(const reservation_t *reservation, int64_t start_ms) {
    if (reservation_has(reservation, RESERVED_HOURLY)) {
        return start_ms + MS_PER_HOUR;
    }
    struct tm day;
    localtime_r(&(time_t){start_ms / MS_PER_S}, &day);
    for (int days = 1; days <= DAYS_PER_WEEK; days++) {
        if (recurs_on(reservation, (day.tm_wday + days) % DAYS_PER_WEEK, days)) {
            day.tm_mday += days;
            day.tm_isdst = -1;
            return (int64_t)mktime(&day) * MS_PER_S;
        }
    }
    return 0;
}
