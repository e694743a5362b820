// Finding out that the database is damaged, before anything is built on it. For the files of store/ only.
#pragma once

#include "controller/store/database.h"

// Adds to an error about damage what the administrator can do about it. Returns false.
bool damage_advise(char **error);

// Reads every page, unless the file is larger than MAX_CHECKED_DATABASE_BYTES. It also refuses an empty database in a
// folder that `damage_note_use` has marked, since SQLite takes a file that was emptied or removed for a new one.
bool damage_check(database_t *database, char **error);
void damage_note_use(const database_t *database);
