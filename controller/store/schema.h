// The tables, and the version of their format.
#pragma once

#include "controller/store/database.h"

// Creates or migrates the tables. Refuses, without touching it, a file that is not Jitney's or is of a newer format.
bool schema_prepare(database_t *database, char **error);
