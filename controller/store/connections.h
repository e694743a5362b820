// The inside of a store, for the files of store/ only.
#pragma once

#include "controller/store/database.h"
#include "controller/store/store.h"

#define DATABASE_FILE "jitney.db" // in STATE_FOLDER

struct store {
    database_t writer;         // the committing thread's
    database_t reader;         // the loop's
    database_t *spare_readers; // for searches: a growing array
};

struct change {
    const char *sql;
    parameters_t parameters; // owns its blobs
};
