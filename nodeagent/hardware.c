#include "nodeagent/hardware.h"

#include <errno.h>
#include <glob.h>
#include <hwloc.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <uv.h>

#include "common/host/file.h"
#include "common/limits.h"

#define GPU_FILE_PREFIX "/dev/nvidia"

// The positive number that is word `index` of a file of the container's cgroup; 0 for "max", -1 or no such file.
static int64_t cgroup_number(const char *name, int index) {
    AUTO_FREE char *path = text_format("/sys/fs/cgroup/%s", name);
    AUTO_FREE char *error = NULL;
    AUTO(bytes_free) bytes_t content = {0};
    AUTO_TEXTS char **words = file_read(path, KIB, &content, &error) ? text_split(content.data, " \n") : NULL;
    int64_t number = 0;
    return index < arrlen(words) && text_to_integer(words[index], 1, INT64_MAX, &number) ? number : 0;
}

static int64_t at_most(int64_t found, int64_t allowed) {
    return allowed ? MIN(found, allowed) : found;
}

static int64_t cpus_of_quota(int64_t quota_us, int64_t period_us) {
    return period_us ? howmany(quota_us, period_us) : 0;
}

// Each limit has one name in cgroup v2 and another in v1.
static void narrow_to_container(hardware_t *hardware) {
    hardware->memory_mb = at_most(hardware->memory_mb, cgroup_number("memory.max", 0) / MIB);
    hardware->memory_mb = at_most(hardware->memory_mb, cgroup_number("memory/memory.limit_in_bytes", 0) / MIB);
    hardware->cpus = at_most(hardware->cpus, cpus_of_quota(cgroup_number("cpu.max", 0), cgroup_number("cpu.max", 1)));
    hardware->cpus = at_most(hardware->cpus, cpus_of_quota(cgroup_number("cpu/cpu.cfs_quota_us", 0),
                                                           cgroup_number("cpu/cpu.cfs_period_us", 0)));
}

static int64_t count_usable(hwloc_topology_t topology, hwloc_obj_type_t type) {
    int64_t count = 0;
    for (hwloc_obj_t object = NULL; (object = hwloc_get_next_obj_by_type(topology, type, object));) {
        count += !hwloc_bitmap_iszero(object->cpuset);
    }
    return MAX(count, 1);
}

// A NodeName line can only describe an even machine. On any other, each CPU counts as a core of one socket.
static void set_shape(hardware_t *hardware, int64_t sockets, int64_t cores) {
    bool is_even = cores % sockets == 0 && hardware->cpus % cores == 0;
    hardware->sockets = is_even ? sockets : 1;
    hardware->cores_per_socket = is_even ? cores / sockets : hardware->cpus;
    hardware->threads_per_core = is_even ? hardware->cpus / cores : 1;
}

static int64_t ancestor_index(hwloc_topology_t topology, hwloc_obj_t thread, hwloc_obj_type_t type, int64_t otherwise) {
    hwloc_obj_t ancestor = hwloc_get_ancestor_obj_by_type(topology, type, thread);
    return ancestor ? ancestor->logical_index : otherwise;
}

// hwloc's logical order is the ledger's, however the firmware has numbered the threads.
static processor_t *list_processors(hwloc_topology_t topology) {
    processor_t *processors = NULL;
    for (hwloc_obj_t thread = NULL; (thread = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, thread));) {
        processor_t processor = {
            .id = thread->os_index,
            .core = ancestor_index(topology, thread, HWLOC_OBJ_CORE, thread->logical_index),
            .domain = MAX(hwloc_bitmap_first(thread->nodeset), 0),
            .socket = ancestor_index(topology, thread, HWLOC_OBJ_PACKAGE, 0),
        };
        arrput(processors, processor);
    }
    return processors;
}

static int compare_numbered(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

// Not nvidiactl, nvidia-uvm and the like, which every user of a GPU needs.
static char **find_gpu_files(void) {
    AUTO(globfree) glob_t found = {0};
    glob(GPU_FILE_PREFIX "[0-9]*", 0, NULL, &found);
    char **files = NULL;
    for (size_t index = 0; index < found.gl_pathc; index++) {
        const char *path = found.gl_pathv[index];
        struct stat file;
        int64_t number = 0;
        if (text_to_integer(path + strlen(GPU_FILE_PREFIX), 0, INT32_MAX, &number) && stat(path, &file) == 0 &&
            S_ISCHR(file.st_mode)) {
            arrput(files, text_copy(path));
        }
    }
    array_sort(files, compare_numbered);
    return files;
}

bool hardware_find(hardware_t *hardware, inventory_t *inventory, char **error) {
    hwloc_topology_t topology = NULL;
    if (hwloc_topology_init(&topology) < 0) {
        return fail(error, "cannot start hwloc: %s", strerror(errno));
    }
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM | HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING);
    bool loaded = hwloc_topology_load(topology) == 0 || fail(error, "cannot find the hardware: %s", strerror(errno));
    if (loaded) {
        struct statvfs disk = {0};
        statvfs("/tmp", &disk);
        inventory->gpu_files = find_gpu_files();
        *hardware = (hardware_t){
            .cpus = count_usable(topology, HWLOC_OBJ_PU),
            .boards = 1,
            .gpus = arrlen(inventory->gpu_files),
            .memory_mb = uv_get_total_memory() / MIB,
            .tmp_disk_mb = disk.f_blocks * disk.f_frsize / MIB,
        };
        narrow_to_container(hardware);
        set_shape(hardware, count_usable(topology, HWLOC_OBJ_PACKAGE), count_usable(topology, HWLOC_OBJ_CORE));
        // A quota is a share of every CPU's time. To bind would crowd all such containers onto the first few.
        inventory->means.affinity = hardware->cpus == count_usable(topology, HWLOC_OBJ_PU);
        inventory->processors = inventory->means.affinity ? list_processors(topology) : NULL;
    }
    hwloc_topology_destroy(topology);
    return loaded;
}

char *hardware_describe(const hardware_t *hardware) {
    char *line = text_format("CPUs=%" PRId64 " Boards=%" PRId64 " SocketsPerBoard=%" PRId64 " CoresPerSocket=%" PRId64
                             " ThreadsPerCore=%" PRId64 " RealMemory=%" PRId64,
                             hardware->cpus, hardware->boards, hardware->sockets / hardware->boards,
                             hardware->cores_per_socket, hardware->threads_per_core, hardware->memory_mb);
    if (hardware->gpus) {
        text_append(&line, " Gres=gpu:%" PRId64, hardware->gpus);
    }
    return line;
}
