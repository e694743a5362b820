// Every limit that is not a setting. Past one, a request is refused with a message that names it.
// `make docs` copies the headings and comments to docs/limits.md.
#pragma once

#define PAST_LIMIT "more than the limit of" // in a parser's error

enum {
    KIB = 1024,
    MIB = 1024 * KIB,

    // Messages
    MAX_SCRIPT_BYTES = 4 * MIB,          // a batch script
    MAX_REQUEST_BYTES = 16 * MIB,        // a request, with its script and environment
    MAX_FRAME_BYTES = 64 * MIB,          // any frame; its sender is disconnected
    MAX_ENVELOPE_BYTES = 16 * KIB,       // a message's envelope
    MAX_MESSAGE_DEPTH = 16,              // nesting of maps and lists
    MAX_MESSAGE_ITEMS = 4 * MIB,         // values in any message
    MAX_REQUEST_ITEMS = 256 * KIB,       // values in a request, such as variables
    MAX_REQUEST_KEY_BYTES = 64,          // a request's key
    MAX_REQUEST_LIFE_MS = 3600 * 1000,   // how long a request may be resent
    ROWS_PER_PAGE = 1000,                // a longer listing comes in pages
    PAGE_BYTES = 4 * MIB,                // a page ends early once its rows or events are this large
    PAGES_KEPT_MS = 30000,               // how long the next page waits to be asked for
    MAX_PARKED_PAGE_BYTES = 1024 * MIB,  // pages that wait to be read, for all users
    MAX_REPLAYED_EVENTS = 2000,          // events in one reply
    MAX_LISTED_REFUSALS = 10000,         // jobs whose refusal one reply lists
    MAX_PUBLISHED_BODY_BYTES = 16 * KIB, // a larger record is announced, and subscribers fetch it
    MAX_EVENTS_DROPPED_AT_ONCE = 20000,  // old events that one commit deletes
    MAX_COUNTED_USERS = 1000,            // users in the statistics of requests

    // What one user may ask for, unless an administrator
    MAX_USER_REQUESTS_PER_S = 5000,    // requests a second; commands slow down by themselves
    MAX_USER_BYTES_PER_S = 64 * MIB,   // the size of a second's requests
    MAX_USER_ANSWER_BYTES = 256 * MIB, // answers and pages that the controller keeps for resending
    MAX_USER_WAITING_BYTES = 64 * MIB, // requests of srun and salloc that wait for a change; administrators too
    MAX_USER_CONNECTIONS = 16384,      // to one broker, or half of its descriptors if that is fewer
    FULL_QUEUE_USER_PERCENT = 1,       // of MaxJobCount, which each user may have though the queue is full

    // What a broker holds for one connection that does not read
    MAX_CLIENT_BACKLOG_BYTES = 8 * MIB,    // for a command
    MAX_STREAM_BACKLOG_BYTES = 32 * MIB,   // of task input and output; the rest is sent again later
    MAX_HOLDER_BACKLOG_BYTES = 4 * MIB,    // the same in an agent, for one step
    MAX_REQUEST_BACKLOG_BYTES = 128 * MIB, // of requests, so that users cannot crowd out agents
    MAX_DAEMON_BACKLOG_BYTES = 512 * MIB,  // for a daemon or another host
    MAX_SUBSCRIBER_BACKLOG_EVENTS = 5000,  // for a subscriber, which fetches the rest later

    // History
    HISTORY_RECORDS_PER_PAGE = 250,   // jobs and steps in one page
    MAX_HISTORY_LISTINGS = 4096,      // listings asked for and not yet over
    MAX_OPEN_HISTORY_LISTINGS = 64,   // those between their first page and their last
    USERS_TO_FILL_HISTORY = 4,        // one user may have this fraction of each of those two: a quarter
    MAX_HISTORY_FILTER_WORDS = 4096,  // names, accounts, states and the like in one filter
    MAX_COMMAND_LINE_BYTES = 4 * KIB, // what is kept of the command that submitted a job
    JOBS_PURGED_AT_ONCE = 2000,       // old jobs that one commit deletes

    // The database
    MAX_CHECKED_DATABASE_BYTES = 256 * MIB, // in a larger one, damage is found when it is met, and not at the start

    // Accounts
    MAX_ASSOCIATIONS = 100000,  // accounts, and users' places in them
    MAX_ACCOUNT_DEPTH = 64,     // accounts beneath one another
    MAX_QOS = 1000,             // qualities of service
    MAX_USAGE_FACTOR = 1000000, // a QOS's UsageFactor or LimitFactor

    // Keys
    MAX_KEYS = 100000,       // hosts, monitors and tokens together
    MAX_KEY_NAME_BYTES = 63, // the name of one

    // Jobs
    MAX_NAME_BYTES = 1024,                        // job names, comments, reasons and the like
    MAX_PATH_BYTES = 4095,                        // a folder's or file's path
    MAX_LIST_BYTES = MIB,                         // host lists, dependencies, and all of a script's arguments
    MAX_TASKS = 16 * MIB,                         // tasks of one job
    MAX_MPI_GATHER_BYTES = 48 * MIB,              // what all of a step's MPI ranks publish between two barriers
    MAX_PMI_COMMAND_BYTES = MIB,                  // one command of a rank to its PMI server
    MAX_REMEMBERED_STEP_ENDS = 4096,              // steps whose end an srun can still ask about
    MAX_UNFINISHED_LINE_BYTES = MIB,              // a longer line of a task's output may be broken by another task's
    MAX_INDEX = 4000000,                          // an array's index, whatever MaxArraySize says
    MAX_DEPENDENCIES = 20000,                     // dependencies of one job
    MAX_LISTED_AMOUNTS = 1000,                    // entries in a list of licenses or generic resources
    MAX_CONSTRAINT_TERMS = 32,                    // counts and alternatives in brackets
    MAX_GPU_TYPES_PER_JOB = 3,                    // types in --gpus
    MAX_TIME_LIMIT_MINUTES = 100 * 366 * 24 * 60, // a time limit: a hundred years

    // Nodes
    MAX_HOSTLIST_NAMES = 1000000, // names that a host list expands to
    MAX_HOST_NAME_BYTES = 255,    // one of those
    MAX_NODES = 65536,            // nodes in a cluster
    MAX_NODE_CPUS = 65533,        // CPUs of one node
    MAX_GRES_KINDS = 8,           // generic resources of one node; each type counts
    MAX_NODE_DEVICES = 1024,      // a node's devices of one name
    MAX_RESERVATIONS = 1000,      // reservations in a cluster
    MAX_OCCURRENCES = 64,         // of a repeating reservation, that are planned around; no job may run past them
    MAX_COUNTED_SOCKETS = 16, // on a node with more, the free CPUs are taken to be in as few sockets as can hold them
    MAX_FAILED_LAUNCHES = 3,  // in a row on one node, before its jobs are sent elsewhere
    MAX_LAUNCH_ATTEMPTS = 8,  // of a job that keeps meeting such nodes
    MAX_HOOK_OUTPUT_BYTES = 16 * MIB,  // of a TaskProlog, or of a login shell that is asked for its environment
    MAX_UNREAD_INPUT_BYTES = 16 * MIB, // that a node keeps for tasks which read slower than the step's fastest

    // slurm.conf
    MAX_CONF_BYTES = 64 * MIB, // with all that it includes
    MAX_CONF_FILES = 4096,     // files that it includes
    MAX_INCLUDE_DEPTH = 16,    // Include within Include
    MAX_CONF_MISTAKES = 20,    // mistakes reported from one reading

    // jitney logs and jitney doctor
    MAX_OUTPUT_PIECE_BYTES = MIB,  // of a job's output, in one reply
    MAX_EXAMINERS = 128,           // processes that serve them on one node; further requests wait
    MAX_EXAMINERS_FOR_A_USER = 32, // likewise

    // Mail
    MAX_MAIL_PROGRAM_MS = 30000, // then MailProg is killed

    // jitney web
    MAX_WEB_CONNECTIONS = 256,     // browsers' connections
    MAX_WEB_EVENT_STREAMS = 64,    // of those, the ones that follow events
    MAX_WEB_FINISHED_JOBS = 10000, // finished jobs that it remembers
    MAX_WEB_SEARCH_WORDS = 16,     // words in a search

    // Commands
    MAX_COLUMN_WIDTH = MIB,       // a wider column is given this width
    MAX_TRACE_BYTES = 1024 * MIB, // a trace for jitney simulate
};

// Numbers
#define MAX_MEMORY_MB (1LL << 40)     // any amount of memory or disk
#define MAX_AMOUNT (1LL << 52)        // any count of a generic resource
#define MAX_TIME_MS 253402300799000LL // any time: the end of the year 9999
