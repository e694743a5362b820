#include "common/notation/weights.h"

#include <ctype.h>
#include <string.h>

#include "common/conf/names.h"
#include "common/limits.h"

char *tres_name_of(const char *typed) {
    static const char *const plain[] = {"cpu", "mem", "energy", "node", "billing", "vmem", "pages"};
    static const char *const families[] = {"gres", "license", "fs", "bb", "ic"};
    size_t length = strcspn(typed, "/");
    AUTO_FREE char *error = NULL;
    if (typed[length] && (!name_check(typed + length + 1, &error) || strchr(typed, '\''))) {
        return NULL;
    }
    const char *const *known = typed[length] ? families : plain;
    for (size_t row = 0; row < (typed[length] ? COUNT_OF(families) : COUNT_OF(plain)); row++) {
        if (strlen(known[row]) == length && strncasecmp(typed, known[row], length) == 0) {
            return text_format("%s%s", known[row], typed + length);
        }
    }
    return NULL;
}

void weights_free(weight_t **weights) {
    EACH(weight, *weights) {
        free(weight->tres);
    }
    arrfree(*weights);
}

static bool parse_value(const char *text, bool in_megabytes, double *value) {
    static const char units[] = "KMGTP";
    char *rest = NULL;
    *value = strtod(text, &rest);
    const char *unit = *rest && !rest[1] ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        *value /= (double)((int64_t)KIB << (10 * (unit - units))) / (in_megabytes ? MIB : 1);
    }
    return rest != text && (unit || !*rest) && *value >= 0 && *value <= UINT32_MAX;
}

bool weights_parse(const char *text, weight_t **weights, char **error) {
    AUTO_TEXTS char **pieces = text_split(text, ", ");
    EACH(piece, pieces) {
        char *equals = strchr(*piece, '=');
        if (!equals) {
            return fail(error, "expected RESOURCE=WEIGHT, as in CPU=1,Mem=0.25G,GRES/gpu=8");
        }
        *equals = '\0';
        AUTO_FREE char *tres = tres_name_of(*piece);
        double value = 0;
        if (!tres) {
            return fail(error, "'%.40s' is not a resource, such as CPU, Mem, Node, GRES/gpu or License/matlab", *piece);
        }
        if (!parse_value(equals + 1, text_equal(tres, "mem"), &value)) {
            return fail(error, "'%.40s' is not a weight", equals + 1);
        }
        arrput(*weights, ((weight_t){TAKE(tres), value}));
    }
    return true;
}

weight_t *weights_of(const char *text) {
    weight_t *weights = NULL;
    AUTO_FREE char *error = NULL;
    (void)weights_parse(text, &weights, &error);
    return weights;
}
