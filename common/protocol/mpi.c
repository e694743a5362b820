#include "common/protocol/mpi.h"

#include <unistd.h>

#include "common/host/program.h"

static const mpi_type_t types[] = {{"none", NULL}, {"pmi2", "jitney-pmi"}, {"pmix", "jitney-pmix"}};

const mpi_type_t *mpi_type_find(const char *name) {
    name = text_starts_with(name, "mpi/") ? name + sizeof "mpi/" - 1 : name;
    name = text_starts_with(name, "pmix_v") ? "pmix" : text_or(name, "none");
    for (size_t row = 0; row < COUNT_OF(types); row++) {
        if (text_equal(types[row].name, name)) {
            return &types[row];
        }
    }
    return NULL;
}

static bool is_installed(const mpi_type_t *type) {
    AUTO_FREE char *path = type->program ? program_sibling(type->program) : NULL;
    return !path || access(path, X_OK) == 0;
}

bool mpi_type_check(const char *name, char **error) {
    const mpi_type_t *type = mpi_type_find(name);
    if (!type) {
        return fail(error, "invalid MPI type '%s', --mpi=list for acceptable types", name);
    }
    return is_installed(type) ||
           fail(error, "MPI type '%s' needs %s, which is not installed; docs/mpi.md tells how it is built", name,
                type->program);
}

char *mpi_type_list(void) {
    char *list = text_copy("MPI plugin types are...\n");
    for (size_t row = 0; row < COUNT_OF(types); row++) {
        if (is_installed(&types[row])) {
            text_append(&list, "\t%s\n", types[row].name);
        }
    }
    return list;
}
