// What PrivateData can hide.
#pragma once

#include "common/record/record.h"

typedef enum {
    PRIVATE_ACCOUNTS = 1 << 0,
    PRIVATE_JOBS = 1 << 1, // with their steps and their history
    PRIVATE_NODES = 1 << 2,
    PRIVATE_PARTITIONS = 1 << 3,
    PRIVATE_RESERVATIONS = 1 << 4,
    PRIVATE_USAGE = 1 << 5,
    PRIVATE_USERS = 1 << 6,
} private_kind_t;
