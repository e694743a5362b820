// sinfo --reservation
#pragma once

#include <stdio.h>

#include "common/protocol/reservation.h"

void reservations_print(const reservation_listing_t *listing, bool with_header, FILE *out);
