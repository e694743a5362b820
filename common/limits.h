// Every limit that is not a setting. Past one, a request is refused with a message that names it.
#pragma once

enum {
    KIB = 1024,
    MIB = 1024 * KIB,

    // Messages
    MAX_SCRIPT_BYTES = 4 * MIB,
    MAX_REQUEST_BYTES = 16 * MIB, // a larger body is answered with an error
    MAX_FRAME_BYTES = 64 * MIB,   // the sender of a larger frame is disconnected
    MAX_ENVELOPE_BYTES = 16 * KIB,
    MAX_MESSAGE_DEPTH = 16,
    MAX_MESSAGE_ITEMS = 4 * MIB,
    MAX_REQUEST_ITEMS = 256 * KIB, // in what a client sends, where each item may cost a record's memory
    MAX_REQUEST_KEY_BYTES = 64,
    MAX_REQUEST_LIFE_MS = 3600 * 1000,
    ROWS_PER_PAGE = 1000,
    PAGE_BYTES = 4 * MIB, // a page ends early once its rows or events are this large
    MAX_PARKED_PAGE_BYTES = 1024 * MIB,
    MAX_REPLAYED_EVENTS = 2000,          // in one reply
    MAX_LISTED_REFUSALS = 10000,         // likewise
    MAX_PUBLISHED_BODY_BYTES = 16 * KIB, // a larger record is announced, and subscribers fetch it
    MAX_EVENTS_DROPPED_AT_ONCE = 20000,
    MAX_COUNTED_USERS = 1000, // in the statistics of requests

    // What one user may ask for, unless an administrator
    MAX_USER_REQUESTS_PER_S = 5000,         // requests a second; commands slow down by themselves
    MAX_USER_BYTES_PER_S = 64 * MIB,        // the size of a second's requests
    MAX_USER_ANSWER_BYTES = 256 * MIB,      // answers and pages that the controller keeps for resending
    MAX_USER_CONNECTIONS = 16384,           // to one broker, or half of its descriptors if that is fewer
    FULL_QUEUE_USER_PERCENT = 1,            // of MaxJobCount, which each user may have though the queue is full

    // What a broker holds for one connection that does not read
    MAX_CLIENT_BACKLOG_BYTES = 8 * MIB,
    MAX_REQUEST_BACKLOG_BYTES = 128 * MIB, // less than the next, so that users cannot crowd out agents
    MAX_DAEMON_BACKLOG_BYTES = 512 * MIB,
    MAX_SUBSCRIBER_BACKLOG_EVENTS = 5000,

    // Keys
    MAX_KEYS = 100000,
    MAX_KEY_NAME_BYTES = 63,

    // Jobs
    MAX_NAME_BYTES = 1024, // job names, comments, reasons and the like
    MAX_PATH_BYTES = 4095,
    MAX_LIST_BYTES = MIB, // host lists, dependencies, and all of a script's arguments
    MAX_TASKS = 16 * MIB,
    MAX_DEPENDENCIES = 20000,
    MAX_LISTED_AMOUNTS = 1000, // in a list of licenses or generic resources
    MAX_CONSTRAINT_TERMS = 32, // counts and alternatives in brackets
    MAX_GPU_TYPES_PER_JOB = 3, // in --gpus
    MAX_TIME_LIMIT_MINUTES = 100 * 366 * 24 * 60,

    // Nodes
    MAX_HOSTLIST_NAMES = 1000000,
    MAX_HOST_NAME_BYTES = 255,
    MAX_NODES = 65536,
    MAX_NODE_CPUS = 65533,
    MAX_GRES_KINDS = 8,       // on one node; each type counts
    MAX_NODE_DEVICES = 1024,  // of one name
    MAX_COUNTED_SOCKETS = 16, // on a node with more, the free CPUs are taken to be in as few sockets as can hold them
    MAX_HOOK_OUTPUT_BYTES = 16 * MIB, // of a TaskProlog, or of a login shell that is asked for its environment

    // slurm.conf
    MAX_CONF_BYTES = 64 * MIB, // with all that it includes
    MAX_CONF_FILES = 4096,
    MAX_INCLUDE_DEPTH = 16,
    MAX_CONF_MISTAKES = 20, // reported from one reading

    // jitney web
    MAX_WEB_CONNECTIONS = 256,
    MAX_WEB_EVENT_STREAMS = 64,
    MAX_WEB_FINISHED_JOBS = 10000, // that it remembers
    MAX_WEB_SEARCH_WORDS = 16,

    // Commands
    MAX_COLUMN_WIDTH = MIB, // a wider column is given this width
};

#define MAX_MEMORY_MB (1LL << 40)
#define MAX_AMOUNT (1LL << 52)        // of a generic resource
#define MAX_TIME_MS 253402300799000LL // the end of the year 9999
