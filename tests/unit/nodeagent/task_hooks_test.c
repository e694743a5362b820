#include "nodeagent/holder/task_hooks.h"

#include "tests/unit/test.h"

static const struct {
    const char *output;
    const char *value; // of HOOKED, which starts as "old"
} outputs[] = {
    {"export HOOKED=a=b  c ", "a=b  c "},
    {"export   HOOKED =new", "new"},
    {"export HOOKED=", ""},
    {"export HOOKED=1\n\nexport HOOKED=2\n", "2"},
    {"unset  HOOKED \n", NULL},
    {"export HOOKED", "old"},
    {"export =new", "old"},
    {"exportHOOKED=new", "old"},
    {"echo export HOOKED=new", "old"},
    {"unset", "old"},
    {NULL, "old"},
};

TEST_EACH(task_prolog_output_changes_the_environment, COUNT_OF(outputs)) {
    setenv("HOOKED", "old", true);
    task_prolog_obey(outputs[_i].output, -1);
    ck_assert_pstr_eq(getenv("HOOKED"), outputs[_i].value);
}
