#include "tests/unit/test.h"

static const struct {
    const char *text;
    const char *printable;
} texts[] = {
    {NULL, ""},
    {"naïve 名前 \\x", "naïve 名前 \\x"},
    {"a\tb\n\x1b\x7f", "a\\x09b\\x0a\\x1b\\x7f"},
    {"\xc2\x85\xc2\x9b", "\\x85\\x9b"},
    {"\xe2\x80\xa8", "\\u2028"},
    {"caf\xe9 \x9b \xe2", "caf\xe9 \\x9b \xe2"},
};

TEST_EACH(only_control_characters_are_escaped, COUNT_OF(texts)) {
    assert_owned_text(text_printable(texts[_i].text), texts[_i].printable);
}
