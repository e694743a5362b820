// A job, as `scontrol show job` prints it.
#pragma once

#include "cli/scontrol/session.h"

void job_sheet_print(const session_t *session, const job_row_t *row);
