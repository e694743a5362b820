// license.list
#include <string.h>

#include "controller/requests/call.h"
#include "controller/state/licenses.h"

static int compare_names(const void *a, const void *b) {
    return strcmp(((const license_row_t *)a)->name, ((const license_row_t *)b)->name);
}

bool handle_license_list(call_t *call, const nothing_t *request, license_listing_t *reply) {
    EACH(license, call->cluster->conf.settings.licenses) {
        license_row_t row = {text_copy(license->name), license->count, licenses_held(call->cluster, license->name)};
        arrput(reply->rows, row);
    }
    array_sort(reply->rows, compare_names);
    return true;
}
