// What the site's programs (Prolog, Epilog, TaskProlog, TaskEpilog, HealthCheckProgram) have in common.
#pragma once

// A path from slurm.conf, with the node's name for %n and the host's for %h.
char *site_path(const char *pattern, const char *node);

// The variables that a program run as the agent's user starts with, as a list of texts.
char **site_environment(const char *dir, const char *node);

// `search_path`, after the folder of Jitney's commands unless it has that already.
char *site_search_path(const char *search_path);

#define STANDARD_SEARCH_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
