// The folder that holds one cluster's files on one host, and where each thing lies in it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CLUSTER_DIR_VARIABLE "JITNEY_DIR"
#define SYSTEM_CLUSTER_DIR "/var/lib/jitney"

#define RUN_FOLDER "run"     // sockets, NAME.pid for each daemon, the marker
#define LOG_FOLDER "log"     // NAME.log for each daemon
#define STATE_FOLDER "state" // the controller's database; 0700
#define SPOOL_FOLDER "spool" // a folder for each node, with its running steps
#define KEY_FOLDER "keys"    // in a cluster of several hosts; 0700

#define OWN_KEY_FILE KEY_FOLDER "/own.key"
#define KEYRING_FILE KEY_FOLDER "/keyring" // on the head

#define MAILER_PROGRAM "jitney-mailer"
#define MAILER_FILE STATE_FOLDER "/mailer" // its place in the event stream

#define REQUEST_SOCKET RUN_FOLDER "/bus"
#define EVENT_SOCKET RUN_FOLDER "/events"
#define MARKER_FILE RUN_FOLDER "/up"
#define KEPT_JOBS_FILE RUN_FOLDER "/kept-jobs"

// The folder in which this user starts a cluster: $JITNEY_DIR, else the system's for root and
// ${XDG_STATE_HOME:-~/.local/state}/jitney for others.
char *cluster_dir_own(void);

// The folder of the cluster that commands talk to: the same, unless no variable is set and only the system's is up.
char *cluster_dir_find(void);

// The ZeroMQ address of REQUEST_SOCKET or EVENT_SOCKET. NULL, with an error, if the path is too long for a socket.
char *cluster_dir_endpoint(const char *dir, const char *socket, char **error);

// The marker says that a cluster is meant to be running here, so that a command should wait for a daemon that is
// missing, and for how long.
bool cluster_dir_mark_up(const char *dir, int64_t message_timeout_s, char **error);
bool cluster_dir_is_up(const char *dir, int64_t *message_timeout_s);
void cluster_dir_mark_down(const char *dir);
// Whether it is down with its jobs running on, so that their sruns must wait for it. Marking it up ends that.
void cluster_dir_note_kept_jobs(const char *dir, bool kept);
bool cluster_dir_has_kept_jobs(const char *dir);
