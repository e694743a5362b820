#include "cli/cluster/shape.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cluster/process.h"
#include "common/host/file.h"
#include "common/host/program.h"
#include "common/limits.h"

#define SHAPE_FILE "shape"
#define GENERATED_CONF "generated.conf"

enum { DEFAULT_CPUS = 4, DEFAULT_MEMORY_MB = 8000 };

// A link in the last place stays one, as sites repoint such links to roll a new file out.
static bool make_absolute(char **path, char **error) {
    struct stat status;
    if (stat(*path, &status) < 0) {
        return fail(error, "%s: %s", *path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return fail(error, "%s is not a plain file, which the controller could read again", *path);
    }
    AUTO_FREE char *copy = text_copy(*path);
    AUTO_FREE char *folder = realpath(dirname(copy), NULL);
    if (!folder) {
        return fail(error, "%s: %s", *path, strerror(errno));
    }
    const char *slash = strrchr(*path, '/');
    text_replace_formatted(path, "%s/%s", text_equal(folder, "/") ? "" : folder, slash ? slash + 1 : *path);
    return true;
}

bool shape_complete(shape_t *shape, char **error) {
    bool sized = shape->nodes || shape->cpus || shape->memory_mb || shape->gpus;
    if (shape->conf_path) {
        return sized ? fail(error, "--conf names the nodes, so it does not go with --nodes, --cpus, --mem or --gpus")
                     : make_absolute(&shape->conf_path, error);
    }
    if (sized) {
        shape->nodes = shape->nodes ?: 1;
        shape->cpus = shape->cpus ?: DEFAULT_CPUS;
        shape->memory_mb = shape->memory_mb ?: DEFAULT_MEMORY_MB;
    }
    return (shape->nodes <= MAX_NODES || fail(error, "--nodes is at most %d", MAX_NODES)) &&
           (shape->cpus <= MAX_NODE_CPUS || fail(error, "--cpus is at most %d", MAX_NODE_CPUS));
}

bool shape_is_pretend(const shape_t *shape) {
    return shape->conf_path || shape->nodes;
}

char *shape_describe(const shape_t *shape) {
    if (shape->conf_path) {
        return text_format("--conf %s", shape->conf_path);
    }
    if (!shape->nodes) {
        return text_copy("--this-machine");
    }
    char *options = text_format("--nodes %" PRId64 " --cpus %" PRId64 " --mem %" PRId64 "M", shape->nodes, shape->cpus,
                                shape->memory_mb);
    if (shape->gpus) {
        text_append(&options, " --gpus %" PRId64, shape->gpus);
    }
    return options;
}

bool shape_matches(const shape_t *a, const shape_t *b) {
    AUTO_FREE char *first = shape_describe(a);
    AUTO_FREE char *second = shape_describe(b);
    return text_equal(first, second);
}

bool shape_recall(const char *dir, shape_t *shape, char **error) {
    if (!host_conf_read(dir, &shape->host, error)) {
        return false;
    }
    AUTO_FREE char *path = text_format("%s/" SHAPE_FILE, dir);
    AUTO(bytes_free) bytes_t packed = {0};
    return shape->host.part != HOST_ALONE || access(path, F_OK) < 0 ||
           (file_read(path, MIB, &packed, error) &&
            (record_unpack(shape_type(), packed, shape, error) ||
             fail(error, "%s is damaged (%s): remove it, and give `jitney up` its options again", path, *error)));
}

static char *conf_path(const char *dir, const shape_t *shape) {
    return shape->conf_path ? text_copy(shape->conf_path) : text_format("%s/" GENERATED_CONF, dir);
}

bool shape_read_conf(const char *dir, const shape_t *shape, conf_t *conf, char **error) {
    if (shape->host.part == HOST_MEMBER) {
        conf->settings.message_timeout_s = MEMBER_MESSAGE_TIMEOUT_S;
        return true;
    }
    AUTO_FREE char *path = shape->host.conf ? text_copy(shape->host.conf) : conf_path(dir, shape);
    return conf_read(path, conf, error);
}

static bool describe_machine(shape_t *shape, char **error) {
    AUTO_TEXTS char **command = text_split("jitney-nodeagent --describe", " ");
    AUTO_FREE char *hardware = process_read_line(command, error);
    AUTO_FREE char *host = program_host_name();
    text_replace_formatted(&shape->machine, "NodeName=%s %s", host, text_or(hardware, ""));
    return hardware;
}

static bool generate_conf(const char *path, const shape_t *shape, char **error) {
    AUTO_FREE char *options = shape_describe(shape);
    AUTO_FREE char *text = text_format("# Written by `jitney up %s`, in the format of slurm.conf.\n"
                                       "# Edit it and run `scontrol reconfigure`. It is replaced when `jitney up` is "
                                       "given other options%s.\n\n",
                                       options, shape->machine ? ",\n# or finds other hardware" : "");
    if (shape->machine) {
        text_append(&text, "%s\n", shape->machine);
    } else {
        AUTO_FREE char *names = shape->nodes == 1 ? text_copy("n1") : text_format("n[1-%" PRId64 "]", shape->nodes);
        text_append(&text, "NodeName=%s CPUs=%" PRId64 " RealMemory=%" PRId64, names, shape->cpus, shape->memory_mb);
        if (shape->gpus) {
            text_append(&text, " Gres=gpu:%" PRId64, shape->gpus);
        }
        text_append(&text, "\n");
    }
    text_append(&text, "PartitionName=main Nodes=ALL Default=YES\n");
    return file_replace(path, text, strlen(text), 0644, error);
}

bool shape_adopt(const char *dir, shape_t *shape, conf_t *conf, char **error) {
    AUTO_RECORD(shape) last = {0};
    if (!shape_recall(dir, &last, error) || (!shape_is_pretend(shape) && !describe_machine(shape, error))) {
        return false;
    }
    bool changed = !record_equal(shape_type(), shape, &last);
    AUTO_FREE char *path = conf_path(dir, shape);
    if (!shape->conf_path && (changed || access(path, F_OK) < 0) && !generate_conf(path, shape, error)) {
        return false;
    }
    AUTO_FREE char *shape_path = text_format("%s/" SHAPE_FILE, dir);
    AUTO(bytes_free) bytes_t packed = record_pack(shape_type(), shape);
    return conf_read(path, conf, error) &&
           (!changed || file_replace(shape_path, packed.data, packed.size, 0644, error));
}
