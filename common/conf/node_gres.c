#include "common/conf/node_gres.h"

#include <inttypes.h>
#include <string.h>

#include "common/limits.h"
#include "common/notation/amount.h"

#define UNCONSUMED ":no_consume"
#define NO_SHARED_GPUS "mps and shard are only counted, and bring a job no GPU"

static void kinds_free(node_gres_t **kinds) {
    EACH(kind, *kinds) {
        node_gres_clear(kind);
    }
    arrfree(*kinds);
}

static int64_t count_of_name(const node_gres_t *kinds, const char *name) {
    int64_t count = 0;
    EACH(kind, kinds) {
        count += text_equal(kind->name, name) ? kind->count : 0;
    }
    return count;
}

// Slurm shows "(S:0-1)" after a resource, and sites paste that into their files.
static bool add_item(const char *item, node_gres_t **kinds, char **error) {
    AUTO_FREE char *plain = text_copy_part(item, strcspn(item, "("));
    char *flag = strcasestr(plain, UNCONSUMED);
    if (flag) {
        memmove(flag, flag + strlen(UNCONSUMED), strlen(flag + strlen(UNCONSUMED)) + 1);
    }
    AUTO_AMOUNTS *amounts = NULL;
    if (!gres_parse(plain, &amounts, error)) {
        return false;
    }
    if (!amounts || !amounts->count) {
        return true;
    }
    EACH(kind, *kinds) {
        if (text_equal(kind->name, amounts->name) && text_equal(kind->type, amounts->type)) {
            kind->count += amounts->count;
            return kind->count <= MAX_AMOUNT || fail(error, "there is too much %s", kind->name);
        }
    }
    node_gres_t kind = {
        .name = TAKE(amounts->name), .type = TAKE(amounts->type), .count = amounts->count, .unconsumed = flag};
    arrput(*kinds, kind);
    return arrlen(*kinds) <= MAX_GRES_KINDS || fail(error, "a node has at most %d kinds", MAX_GRES_KINDS);
}

static void number_gpus(node_gres_t *kinds) {
    int64_t next = 0;
    EACH(kind, kinds) {
        while (text_equal(kind->name, GPU) && arrlen(kind->indices) < kind->count) {
            arrput(kind->indices, next++);
        }
    }
}

static bool parse(const char *text, node_gres_t **kinds, char **error) {
    AUTO_TEXTS char **items = text_split(text, ",");
    EACH(item, items) {
        if (!add_item(*item, kinds, error)) {
            return false;
        }
    }
    if (count_of_name(*kinds, GPU) > MAX_NODE_DEVICES) {
        return fail(error, "a node has at most %d GPUs", MAX_NODE_DEVICES);
    }
    number_gpus(*kinds);
    return true;
}

static bool read_node_gres(const conf_key_t *key, conf_value_t *value, char **error) {
    AUTO(kinds_free) node_gres_t *kinds = NULL;
    if (!parse(value->text, &kinds, error)) {
        return false;
    }
    value->caveat = count_of_name(kinds, "mps") || count_of_name(kinds, "shard") ? NO_SHARED_GPUS : NULL;
    return true;
}

const value_type_t as_node_gres = {.read = read_node_gres};

// (S:0-1), from the lowest socket to the highest.
static void append_sockets(char **text, const int64_t *sockets) {
    int64_t least = INT64_MAX;
    int64_t most = -1;
    EACH(socket, sockets) {
        least = *socket < 0 ? least : MIN(least, *socket);
        most = MAX(most, *socket);
    }
    if (most == least) {
        text_append(text, "(S:%" PRId64 ")", least);
    } else if (most >= 0) {
        text_append(text, "(S:%" PRId64 "-%" PRId64 ")", least, most);
    }
}

static void describe(node_spec_t *spec) {
    text_set(&spec->gres, NULL);
    EACH(kind, spec->resources) {
        AUTO_FREE char *count = amount_format_count(kind->count);
        text_append(&spec->gres, "%s%s%s%s%s:%s", spec->gres ? "," : "", kind->name, kind->type ? ":" : "",
                    text_or(kind->type, ""), kind->unconsumed ? UNCONSUMED : "", count);
        append_sockets(&spec->gres, kind->sockets);
    }
}

void store_node_gres(void *member, const conf_value_t *value) {
    node_spec_t *spec = member;
    AUTO_FREE char *error = NULL;
    kinds_free(&spec->resources);
    parse(value->text, &spec->resources, &error);
    describe(spec);
}

void node_gres_give_gpus(node_spec_t *spec, int64_t count) {
    AUTO_FREE char *text = text_format(GPU ":%" PRId64, count);
    store_node_gres(spec, &(conf_value_t){.text = text});
}

static int compare_files(const void *a, const void *b) {
    return strverscmp(((const device_t *)a)->file, ((const device_t *)b)->file);
}

// The kind that has the device's type comes first. As in Slurm, one without a type takes any.
static node_gres_t *find_taker(node_gres_t *kinds, const device_t *device) {
    node_gres_t *taker = NULL;
    EACH(kind, kinds) {
        bool has_room = text_equal(kind->name, device->name) && arrlen(kind->files) < kind->count;
        bool is_exact = strcasecmp(text_or(kind->type, ""), text_or(device->type, "")) == 0;
        if (has_room && (is_exact || (!taker && (!kind->type || !device->type)))) {
            taker = kind;
        }
    }
    return taker;
}

static int64_t files_of_name(const node_gres_t *kinds, const char *name) {
    int64_t count = 0;
    EACH(kind, kinds) {
        count += text_equal(kind->name, name) ? arrlen(kind->files) : 0;
    }
    return count;
}

static void deal_out(node_gres_t *kinds, const device_t *devices) {
    EACH(device, devices) {
        node_gres_t *taker = find_taker(kinds, device);
        if (taker) {
            arrput(taker->indices, files_of_name(kinds, device->name));
            arrput(taker->files, text_copy(device->file));
            arrput(taker->sockets, device->socket);
        }
    }
}

static bool is_near_any_socket(const node_gres_t *kind) {
    EACH(socket, kind->sockets) {
        if (*socket >= 0) {
            return true;
        }
    }
    return false;
}

bool node_gres_bind(node_spec_t *spec, device_t *devices, char **error) {
    array_sort(devices, compare_files);
    AUTO(kinds_free) node_gres_t *bound = NULL;
    EACH(kind, spec->resources) {
        arrput(bound, node_gres_copy(kind));
        arrfree(arrlast(bound).indices);
    }
    deal_out(bound, devices);
    bool is_whole = true;
    EACH(kind, bound) {
        int64_t files = files_of_name(bound, kind->name);
        int64_t count = count_of_name(bound, kind->name);
        if (files == count) {
            if (!is_near_any_socket(kind)) {
                arrfree(kind->sockets);
            }
            record_assign(node_gres_type(), &spec->resources[kind - bound], kind);
        } else if (files) {
            is_whole = fail(error, "it names %" PRId64 " %s files that fit, where Gres= has %" PRId64, files,
                            kind->name, count);
        }
    }
    describe(spec);
    return is_whole;
}

int64_t node_gres_gpu_count(const node_spec_t *spec) {
    return count_of_name(spec->resources, GPU);
}

bool node_gres_names_gpus(const node_spec_t *spec) {
    return files_of_name(spec->resources, GPU) > 0;
}
