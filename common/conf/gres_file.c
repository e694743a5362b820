#include "common/conf/gres_file.h"

#include <inttypes.h>

#include "common/conf/apply.h"
#include "common/conf/node_gres.h"
#include "common/conf/notes.h"
#include "common/limits.h"
#include "common/notation/amount.h"
#include "common/notation/hostlist.h"

#define GRES_LINE_FIELDS(F)                      \
    F(TEXT, nodes, "A host list; empty for all") \
    F(TEXT, name, "gpu")                         \
    F(TEXT, type, "a100")                        \
    F(TEXTS, files, "One for each device")       \
    F(INTS, cores, "The first and last that it is near")
RECORD_TYPE(gres_line, GRES_LINE_FIELDS);

static bool read_files(const conf_key_t *key, conf_value_t *value, char **error) {
    AUTO_TEXTS char **files = NULL;
    if (!hostlist_expand(value->text, &files, error)) {
        return false;
    }
    EACH(file, files) {
        if (**file != '/') {
            return fail(error, "expected absolute paths, such as /dev/nvidia[0-3]");
        }
    }
    return arrlen(files) <= MAX_NODE_DEVICES || fail(error, "a node has at most %d devices", MAX_NODE_DEVICES);
}

static void store_files(void *member, const conf_value_t *value) {
    AUTO_FREE char *error = NULL;
    texts_free(member);
    hostlist_expand(value->text, member, &error);
}

// The lowest and the highest of 0-3,8; NULL if that is not the form.
static int64_t *core_span(const char *text) {
    AUTO_TEXTS char **numbers = text_split(text, "[],-");
    int64_t least = INT64_MAX;
    int64_t most = -1;
    EACH(number, numbers) {
        int64_t core = 0;
        if (!text_to_integer(*number, 0, MAX_NODE_CPUS, &core)) {
            return NULL;
        }
        least = MIN(least, core);
        most = MAX(most, core);
    }
    int64_t *span = NULL;
    if (numbers) {
        arrput(span, least);
        arrput(span, most);
    }
    return span;
}

static bool read_cores(const conf_key_t *key, conf_value_t *value, char **error) {
    AUTO_ARRAY int64_t *span = core_span(value->text);
    return span || fail(error, "expected the numbers of cores, such as 0-7,16");
}

static void store_cores(void *member, const conf_value_t *value) {
    int64_t **span = member;
    arrfree(*span);
    *span = core_span(value->text);
}

static bool read_count(const conf_key_t *key, conf_value_t *value, char **error) {
    return amount_parse_count(value->text, &value->number) ||
           fail(error, "expected a whole number, perhaps with K, M, G, T or P");
}

static const value_type_t as_files = {.read = read_files}, as_cores = {.read = read_cores},
                          as_gres_count = {.read = read_count};

#define ALWAYS_FOUND HONOURED, .note = "the agent finds /dev/nvidiaN, where no File is named"
#define ONLY_NVIDIA UNSUPPORTED("only NVIDIA's GPUs are found; name others with File")

static const conf_key_t detectors[] = {
    {"off", HONOURED},    {"nvml", ALWAYS_FOUND},  {"nvidia", ALWAYS_FOUND},
    {"nrt", ONLY_NVIDIA}, {"oneapi", ONLY_NVIDIA}, {"rsmi", ONLY_NVIDIA},
};
static const key_table_t detector_words = KEY_TABLE(NULL, detectors);

#define VARIABLES NOT_NEEDED("a job gets the variables of every maker's GPUs")

static const conf_key_t flags[] = {
    {"CountOnly", NOT_NEEDED("a resource needs no plugin")},
    {"amd_gpu_env", VARIABLES},
    {"nvidia_gpu_env", VARIABLES},
    {"opencl_env", VARIABLES},
    {"*", UNSUPPORTED("every resource is handed out in the same way")},
};
static const key_table_t flag_words = KEY_TABLE(NULL, flags);

#define LINE(how, member) HONOURED, .store = store_##how, .offset = offsetof(gres_line_t, member)
#define NO_LINKS UNSUPPORTED("GPUs are chosen without regard to the links between them")

static const conf_key_t gres_rows[] = {
    {"AutoDetect", .words = &detector_words},
    {"Cores", LINE(cores, cores), .type = &as_cores},
    {"Count", NOT_NEEDED("the count is that of Gres= in slurm.conf"), .type = &as_gres_count},
    {"CPUs", LINE(cores, cores), .type = &as_cores, .yields_to = "Cores"},
    {"File", LINE(files, files), .type = &as_files},
    {"Files", LINE(files, files), .type = &as_files, .yields_to = "File"},
    {"Flags", .words = &flag_words},
    {"Link", NO_LINKS},
    {"Links", NO_LINKS},
    {"MultipleFiles", UNSUPPORTED("a device has one file, so a MIG slice cannot be one")},
    {"Name", LINE(text, name)},
    {"NodeName", LINE(text, nodes), .type = &as_host_list},
    {"Type", LINE(text, type)},
};
const key_table_t gres_keys = KEY_TABLE("gres.conf", gres_rows);

// What the lines come to for one node.
typedef struct {
    const node_spec_t *spec;
    device_t *devices;
    place_t place; // of the last line about it
} holdings_t;

typedef struct {
    char *key;
    holdings_t value;
} holdings_by_name_t;

static int64_t socket_near(const gres_line_t *line, const hardware_t *hardware) {
    if (!line->cores) {
        return -1;
    }
    int64_t socket = line->cores[0] / hardware->cores_per_socket;
    return socket < hardware->sockets && socket == line->cores[1] / hardware->cores_per_socket ? socket : -1;
}

static bool add_devices(holdings_t *holdings, const gres_line_t *line, char **error) {
    if (arrlen(holdings->devices) + arrlen(line->files) > MAX_NODE_DEVICES) {
        return fail(error, "node %s has more than %d devices", holdings->spec->name, MAX_NODE_DEVICES);
    }
    EACH(file, line->files) {
        EACH(other, holdings->devices) {
            if (text_equal(other->file, *file) && text_equal(other->name, line->name)) {
                return fail(error, "%s is named twice for node %s", *file, holdings->spec->name);
            }
        }
        device_t device = {line->name, line->type, *file, socket_near(line, &holdings->spec->hardware)};
        arrput(holdings->devices, device);
    }
    return true;
}

// As in Slurm, a line may be about nodes that slurm.conf does not give such a resource, or does not name.
static void take_line(holdings_by_name_t *nodes, const gres_line_t *line, place_t place, findings_t *findings) {
    AUTO_FREE char *error = NULL;
    AUTO_TEXTS char **names = NULL;
    hostlist_expand(text_or(line->nodes, ""), &names, &error);
    for (ptrdiff_t at = 0; at < (names ? arrlen(names) : shlen(nodes)); at++) {
        holdings_by_name_t *node = names ? shgetp_null(nodes, names[at]) : &nodes[at];
        if (!node) {
            continue;
        }
        node->value.place = place;
        if (!add_devices(&node->value, line, &error)) {
            findings_add_mistake(findings, place, "%s", error);
            return;
        }
    }
}

static bool shares_gpus(const gres_line_t *line) {
    return text_equal(line->name, "mps") || text_equal(line->name, "shard");
}

static gres_line_t read_line(const pair_t *pairs, findings_t *findings) {
    gres_line_t line = {0};
    int64_t mistakes_before = findings->mistake_count;
    apply_pairs(&gres_keys, pairs, &line, findings, NULL);
    if (!line.name && (line.files || line.type || pairs_find(pairs, "Count"))) {
        findings_add_mistake(findings, pairs->place, "the line lacks a Name, such as Name=gpu");
    }
    if (findings->mistake_count > mistakes_before || shares_gpus(&line)) {
        gres_line_clear(&line);
    }
    return line;
}

void gres_file_read(pair_t *const *lines, conf_t *conf, findings_t *findings) {
    holdings_by_name_t *nodes = NULL;
    sh_new_arena(nodes);
    EACH(spec, conf->nodes) {
        if (spec->resources) {
            shput(nodes, spec->name, ((holdings_t){.spec = spec}));
        }
    }
    AUTO_ARRAY gres_line_t *read = NULL;
    EACH(pairs, lines) {
        arrput(read, read_line(*pairs, findings));
        if (arrlast(read).files) {
            take_line(nodes, &arrlast(read), (*pairs)->place, findings);
        }
    }
    for (ptrdiff_t at = 0; at < shlen(nodes); at++) {
        holdings_t *holdings = &nodes[at].value;
        AUTO_FREE char *error = NULL;
        if (!node_gres_bind(&conf->nodes[holdings->spec - conf->nodes], holdings->devices, &error)) {
            findings_add_remark(findings, holdings->place, "this is ignored for some nodes: %s", error);
        }
        arrfree(holdings->devices);
    }
    shfree(nodes);
    EACH(line, read) {
        gres_line_clear(line);
    }
}
