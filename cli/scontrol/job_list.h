// Lists of jobs as scontrol's commands take them, and what comes of acting on one.
#pragma once

#include "cli/scontrol/session.h"

// Appends the members of 7,8_2,9_[1-4,6],10_* to a list of texts, as a job_filter has them. False if one is malformed,
// or there is none.
bool job_list_parse(const char *list, char ***ids);

// Returns false.
bool job_list_reject_malformed(const session_t *session, const char *list);

// Sends a request whose reply is a job_outcome, and prints each refusal: "Job is not running for job 7", or
// "8_1-4: Job is not running". One of the whole request is put down to `list`. True if there was none.
bool job_list_act(session_t *session, const verb_t *verb, const void *request, const char *list,
                  job_outcome_t *outcome);
