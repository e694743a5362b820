// One run of sacctmgr: its options, and how its commands report failure.
#pragma once

#include "cli/table/ruled.h"
#include "common/bus/client.h"

#define SACCTMGR "sacctmgr"

typedef struct {
    ruled_style_t style;
    bool immediate;
    bool quiet;
    bool read_only;
    bool with_associations;
    bool finished; // no more commands are to be read
    client_t *client;
} manager_t;

extern const command_line_t sacctmgr_command_line;

// Prints a line on standard error, with control characters escaped, and returns false.
bool manager_reject(const char *format, ...) PRINTF_LIKE(1);

// Reads the book, or says why it cannot.
bool manager_fetch(manager_t *manager, account_listing_t *listing);
