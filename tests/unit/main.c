#include <errno.h>
#include <stdio.h>

#include "tests/unit/test.h"

enum { HUNG_AFTER_S = 120 };

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses these names
extern const test_entry_t *const __start_tests[], *const __stop_tests[];

int main(void) {
    SRunner *runner = srunner_create(NULL);
    for (const test_entry_t *const *entry = __start_tests; entry < __stop_tests; entry++) {
        TCase *test_case = tcase_create((*entry)->test.name);
        tcase_set_timeout(test_case, HUNG_AFTER_S);
        tcase_add_loop_test(test_case, &(*entry)->test, 0, (*entry)->repeats);
        Suite *suite = suite_create((*entry)->test.file);
        suite_add_tcase(suite, test_case);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_SILENT);
    AUTO_FREE TestResult **failures = srunner_failures(runner);
    int failed = srunner_ntests_failed(runner);
    for (int index = 0; index < failed; index++) {
        TestResult *failure = failures[index];
        printf("%s:%d: %s: %s\n", tr_lfile(failure), tr_lno(failure), tr_tcname(failure), tr_msg(failure));
    }
    int run = srunner_ntests_run(runner);
    printf("%s: %d passed, %d failed\n", program_invocation_name, run - failed, failed);
    srunner_free(runner);
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
