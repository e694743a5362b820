// What several keys' rows say. When one of these features is built, the rows that name it are those to change.
#pragma once

#include "common/conf/keys.h"

// Not needed here.
#define ADDRESS NOT_NEEDED("hosts find the head by the address given to `jitney join`, and only the head listens")
#define ALWAYS_MEASURED NOT_NEEDED("every step's use is measured, as often as it costs little")
#define AUTHENTICATION NOT_NEEDED("identity comes from the kernel and from the hosts' keys")
#define DAEMON_USER NOT_NEEDED("the daemons run as whoever starts them")
#define DATABASE NOT_NEEDED("the controller has its own database")
#define FOLDER NOT_NEEDED("state, logs and process ids are kept in the cluster's folder")
#define LOGGING NOT_NEEDED("the daemons log at one level, to the cluster's folder")
#define PLUGIN NOT_NEEDED("there are no plugins to load")
#define RETIRED NOT_NEEDED("Slurm has retired it")
#define TUNING NOT_NEEDED("it tunes a part of Slurm that Jitney does without")

// Not supported.
#define NO_BINDING UNSUPPORTED("only srun --cpu-bind chooses how tasks are bound within their cores")
#define NO_BURST_BUFFER UNSUPPORTED("there are no burst buffers")
#define NO_CONTAINERS UNSUPPORTED("jobs get no private /tmp or other namespaces")
#define NO_FAILOVER UNSUPPORTED("there is no standby controller")
#define NO_FEDERATION UNSUPPORTED("clusters do not federate")
#define NO_FILTERS UNSUPPORTED("no filter sees or changes a submission")
#define NO_FREQUENCY UNSUPPORTED("clock frequencies are left as they are")
#define NO_GRES UNSUPPORTED("GPUs and other generic resources are not handed out")
#define NO_JOB_LOG UNSUPPORTED("no log of finished jobs is written; sacct and `jitney watch --json` report each")
#define NO_LABELS UNSUPPORTED("nodes are not kept apart by security label")
#define NO_POWER_SAVING UNSUPPORTED("nodes are never powered down, powered up or rebooted")
#define NO_SENSORS UNSUPPORTED("energy, network and file system use are neither measured nor capped")
#define NO_SITE_FACTOR UNSUPPORTED("priorities have no site factor")
#define NO_SPECIAL_CORES UNSUPPORTED("no cores are kept back for the system")
#define NO_SBCAST UNSUPPORTED("there is no sbcast")
#define NO_STEPS UNSUPPORTED("there is no srun, salloc or sbcast")
#define NO_TOPOLOGY UNSUPPORTED("placement does not know the network's layout")
#define NOT_RUN UNSUPPORTED("the program is not run")
