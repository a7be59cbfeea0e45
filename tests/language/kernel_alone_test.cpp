#include "language/kernel_alone.hpp"

#include <boost/test/unit_test.hpp>

#include "language/preprocess.hpp"

namespace {

std::string text_for_kernel(std::string_view text, std::string_view kernel) {
    const auto source = rondo::language::preprocess(text, {}, {{"cl_khr_fp64", "1"}});
    const auto alone = rondo::language::kernel_alone(source, rondo::language::read_outline(source), kernel);
    std::string joined;
    for (const rondo::language::Token& token : alone.tokens) joined += token.text + " ";
    return joined;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(language)

BOOST_AUTO_TEST_CASE(a_kernel_alone_keeps_the_bodies_that_it_reaches) {
    const char* const source = R"(
        int late(void);
        int early(void) { return late(); }
        kernel void a() { early(); }
        kernel void b() { a(); }
        kernel void c() {}
        int late(void) { return 1; })";
    BOOST_TEST(text_for_kernel(source, "b") ==
               "int late ( void ) ; int early ( void ) { return late ( ) ; } kernel void a ( ) { early ( ) ; } "
               "kernel void b ( ) { a ( ) ; } kernel void c ( ) ; int late ( void ) { return 1 ; } ");
    BOOST_TEST(text_for_kernel(source, "c") ==
               "int late ( void ) ; int early ( void ) ; kernel void a ( ) ; kernel void b ( ) ; kernel void c ( ) { } "
               "int late ( void ) ; ");
}

BOOST_AUTO_TEST_CASE(a_kernel_alone_keeps_an_extension_that_another_body_enables) {
    const char* const source = R"(
        kernel void a() {
            #pragma OPENCL FP_CONTRACT OFF
            #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        }
        kernel void b() {})";
    const std::string text = text_for_kernel(source, "b");
    BOOST_TEST(text.starts_with("kernel void a ( ) ; OPENCL EXTENSION cl_khr_fp64"), text);
}

BOOST_AUTO_TEST_SUITE_END()
