// libFuzzer's entry points. One program holds every target, and FUZZ_TARGET chooses.
#include <stdio.h>
#include <string.h>

#include "tests/fuzz/script.h"
#include "tests/fuzz/targets.h"

typedef struct {
    const char *name;
    void (*take)(bytes_t input);
    bool is_scripted;
} target_t;

#define TARGET_ROW(name, is_scripted) {#name, fuzz_##name, is_scripted},
static const target_t targets[] = {FUZZ_TARGETS(TARGET_ROW)};

int LLVMFuzzerTestOneInput(const char *data, size_t size);
size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most_size, unsigned seed);
size_t LLVMFuzzerMutate(char *data, size_t size, size_t most_size);

static const target_t *chosen_target(void) {
    static const target_t *chosen; // NOLINT: libFuzzer's entry points take no context
    for (size_t row = 0; !chosen && row < COUNT_OF(targets); row++) {
        chosen = text_equal(targets[row].name, getenv("FUZZ_TARGET")) ? &targets[row] : NULL;
    }
    if (!chosen) {
        fprintf(stderr, "FUZZ_TARGET must name a file of tests/fuzz/seeds\n");
        _Exit(EXIT_FAILURE);
    }
    return chosen;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    AUTO(bytes_free) bytes_t input = bytes_copy(data, size);
    chosen_target()->take(input);
    return 0;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most_size, unsigned seed) {
    dice_t dice = dice_new((int)(seed >> 1));
    if (!chosen_target()->is_scripted || one_in(&dice, 3)) {
        return LLVMFuzzerMutate(data, size, most_size);
    }
    AUTO(bytes_free) bytes_t script = bytes_copy(data, size);
    AUTO_FREE char *changed = script_mutate(script.data, &dice);
    size = MIN(strlen(changed), most_size);
    memcpy(data, changed, size); // NOLINT: bytes, not text
    return size;
}
