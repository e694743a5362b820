#include "tests/unit/test.h"

TEST(printable_text_has_no_control_character_of_either_range) {
    assert_owned_text(text_printable("a\n\x1b\x7f\xc2\x9bK \xc2\xa3 \xc3\x9b \xc2"),
                      "a\\x0a\\x1b\\x7f\\x9bK \xc2\xa3 \xc3\x9b \xc2");
}
