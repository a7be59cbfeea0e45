#include "backends/opencl/build_log.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(backends)

BOOST_AUTO_TEST_CASE(a_log_that_disregards_line_directives_cites_the_users_lines) {
    const char* const text = "prelude\n#line 7 \"my \\\"é\\\".cl\"\na\nb\n#line 1 \"h.h\"\nc\n";
    BOOST_TEST(
        rondo::backend::opencl::cite_user_lines("<kernel>:4:2: error\n<kernel>:6:1: note\n<kernel>:1:1: ours", text) ==
        "my \"é\".cl:8:2: error\nh.h:1:1: note\n<kernel>:1:1: ours");
}

BOOST_AUTO_TEST_SUITE_END()
