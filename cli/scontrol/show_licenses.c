#include <inttypes.h>
#include <stdio.h>

#include "cli/scontrol/show.h"

// As in Slurm, a name that is no license's shows nothing, and is no error.
bool show_licenses(session_t *session, const char *name) {
    AUTO_RECORD(license_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_license_list(session->client, NULL, &listing, &problem)) {
        return reject_problem(session, "slurm_load_licenses error: ", &problem);
    }
    if (!listing.rows) {
        puts("No licenses configured in Slurm.");
    }
    EACH(row, listing.rows) {
        if (!name || text_equal(name, row->name)) {
            printf("LicenseName=%s%sTotal=%" PRId64 " Used=%" PRId64 " Free=%" PRId64 " Reserved=0 Remote=no\n",
                   row->name, session->one_line ? " " : "\n    ", row->total, row->used,
                   MAX(0, row->total - row->used));
        }
    }
    return true;
}
