// The processes that make up a cluster on this host.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "common/base/memory.h"

// In the order of starting. The supervisor is `jitney up --foreground`.
typedef enum { DAEMON_SUPERVISOR, DAEMON_BROKER, DAEMON_CONTROLLER, DAEMON_AGENT } daemon_kind_t;

#define SUPERVISOR_NAME "supervisor"

typedef struct {
    daemon_kind_t kind;
    char *name;       // of its pid file and its log
    char *node;       // an agent's
    char **command;   // as process.h takes it
    pid_t child;      // set from when this process starts it until it has been waited for
    off_t log_offset; // the size of its log before that
} daemon_t;

// Frees a growing array of them at the end of the scope.
#define AUTO_DAEMONS AUTO(daemons_free) daemon_t
void daemons_free(daemon_t **daemons);

// Appends a daemon, whose command can then be given more arguments. `node` is for an agent.
daemon_t *daemons_add(daemon_t **daemons, const char *dir, daemon_kind_t kind, const char *node);
void daemon_add_argument(daemon_t *daemon, const char *argument);

// Those that run in `dir` now, whoever started them, in the order of starting.
daemon_t *daemons_find_running(const char *dir);

bool daemon_is_running(const char *dir, const daemon_t *daemon);
bool daemon_start(const char *dir, daemon_t *daemon, char **error);

// If it is a child that has ended: true, once, with what waitpid gave.
bool daemon_reap(daemon_t *daemon, int *status);

char *daemon_log_path(const char *dir, const daemon_t *daemon);

// The last few lines that it has logged since daemon_start, each after a line break.
char *daemon_last_words(const char *dir, const daemon_t *daemon);

// The whole lines that it has logged past `*offset`, which moves on. A list of texts.
char **daemon_read_log(const char *dir, const daemon_t *daemon, off_t *offset);
off_t daemon_log_size(const char *dir, const daemon_t *daemon);
