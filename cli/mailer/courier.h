// Hands mail to MailProg, as `MailProg -s SUBJECT ADDRESSES` with an empty body. No shell takes part.
#pragma once

#include <sys/types.h>

#include "cli/mailer/letter.h"

#define COURIER_FIELDS(F)         \
    F(TEXT, program, "MailProg")  \
    F(TEXT, domain, "MailDomain") \
    F(TEXT, cluster, "ClusterName")
RECORD_TYPE(courier, COURIER_FIELDS);

bool courier_start(const courier_t *courier, const mail_t *mail, pid_t *child, char **error);

// Fails if the program does, or if it takes longer than MAX_MAIL_PROGRAM_MS; then it is killed.
bool courier_await(const courier_t *courier, pid_t child, char **error);
