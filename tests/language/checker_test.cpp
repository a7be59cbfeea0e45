// What the front end refuses and accepts, and the constants that it computes.

#include <fmt/format.h>

#include <boost/test/unit_test.hpp>

#include <cfenv>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "backends/cuda/translate/translate.hpp"
#include "embedded_files.hpp"
#include "language/checker_support.hpp"
#include "language/default_float_mode.hpp"
#include "language/outline.hpp"

using namespace rondo;
using namespace rondo::test;

BOOST_AUTO_TEST_SUITE(language)

BOOST_AUTO_TEST_CASE(checker_refuses_what_opencl_c_forbids) {
    const std::vector<std::pair<std::string_view, std::string_view>> cases = {
        {"g = l;", "cannot change its address space"},
        {"int* p = (int*)g;", "cannot change its address space"},
        {"*r = 1;", "read-only"},
        {"c[0]++;", "read-only"},
        {"int4 i = v;", "use a convert_"},
        {"(int4)v;", "use a convert_"},
        {"v + v.xyz;", "cannot combine 'float4' with 'float3'"},
        {"(uchar4)(1) + *g;", "cannot combine 'uchar4' with 'int'"},
        {"v = (float4)(1, 2, 3);", "needs 4 elements, not 3"},
        {"v.xx = 1;", "names an element twice"},
        {"v.xy.z;", "no member 'z'"},
        {"v.xs1;", "no member 'xs1'"},
        {"&v.x;", "address of a vector's element"},
        {"if (v > 0) {}", "use any() or all()"},
        {"v = v ? v : v;", "needs integer elements"},
        {"v % 2;", "'%' cannot be applied"},
        {"as_int(v);", "(16 bytes) as 'int' (4 bytes)"},
        {"missing(1);", "'missing' is not declared"},
        {"*g = typo;", "'typo' is not declared"},
        {"flaot x;", "unknown type 'flaot'"},
        {"absent();", "declared but never defined"},
        {"helper(1, 2);", "takes 1 argument(s), not 2"},
        {"helper(v);", "as argument 1 of 'helper'"},
        {"f(g, r, c, l, image, v);", "recursive"},
        {"min(*g, 1U);", "ambiguous"},
        {"min(*g, g);", "no form of 'min'"},
        {"convert_float4(*g);", "ambiguous"},
        {"atomic_inc(c);", "no form of 'atomic_inc' takes (constant int*)"},
        {"write_imagef(image, (int2)(0), v);", "no form of 'write_imagef'"},
        {"convert_float4_sat(v);", "not declared"},
        {"int a[*g];", "must be an integer constant"},
        {"int a[2] = {[2] = 1};", "no such element"},
        {"struct P { int x, y; } p; struct P a[1] = {p, [0].y = 1};", "already has a value"},
        {"kernel void f(int x) __attribute__((overloadable));", "cannot be overloaded"},
        {"int x; float x;", "already declared"},
        {"{ local int x; }", "outermost block"},
        {"local int x = 1;", "cannot have an initialiser"},
        {"global int x;", "global address space"},
        {"static int x;", "constant address space"},
        {"constant int x = *g;", "not a constant"},
        {"struct { int a : 1; } s;", "no bit-fields"},
        {"int (*p)(int) = helper;", "no pointers to functions"},
        {"break;", "not inside a loop"},
        {"goto nowhere;", "'nowhere' is not defined"},
        {"switch (*g) { case 1: case 2 - 1:; }", "already has this 'case'"},
        {"return 1;", "must return no value"},
        {"for (;;) ({ break; });", "cannot enter or leave"},
        {"*g = 1", "expected ';'"},
        {"*g = 0x1.8;", "not a valid number"},
        {"*g = 18446744073709551616;", "not a valid number"},
        {"printf(\"%v2f\", v);", "cannot print 'float4' with '%v2f'"},
        {"printf(\"%d %d\", 1);", "needs more arguments"},
    };
    for (const auto& [statements, reason] : cases) {
        const std::string error = statement_error(statements);
        BOOST_TEST((error.starts_with("<source>:3: error: ") && error.find(reason) != std::string::npos),
                   statements << " gave: " << error);
    }
}

BOOST_AUTO_TEST_CASE(checker_accepts_what_compilers_only_warn_of) {
    for (const std::string_view statements :
         {"g = r;", "global float* p = g;", "g = 16; *g = g;", "g == (global float*)g;", "int a[1] = {1, 2};",
          "const n = 2; int a[n];", "char s[1] = \"long\";", "*g / 0;", "g = NULL; l = 0; c = *g ? c : NULL;",
          "v = fmax(v.x, 0.0) * v * 2.0;", "typedef unsigned int uint; typedef uint uint;", "(void)(helper)(1);"}) {
        BOOST_TEST(statement_error(statements).empty(), statements << " gave: " << statement_error(statements));
    }
}

BOOST_AUTO_TEST_CASE(checker_needs_no_definition_for_a_call_that_is_only_measured) {
    for (const std::string_view statements :
         {"_Static_assert(sizeof(absent()) == 4 && vec_step(absent()) == 1, \"\");", "__typeof__(absent()) x = 1;",
          "*g = sizeof(({ absent(); }));", "*g = __builtin_constant_p(absent());", "__builtin_assume(absent());"}) {
        BOOST_TEST(statement_error(statements) == "");
    }
    BOOST_TEST(statement_error("*g = sizeof(absent()) + absent();").find("never defined") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(checker_lets_a_constant_point_only_to_what_has_a_name) {
    BOOST_TEST(checker_error("constant int* constant q = (constant int[]){1, 2};") ==
               "<source>:1: error: the initialiser of 'q' is not a constant");
    BOOST_TEST(checker_error("constant int a[] = {1, 2}; constant int* constant q = a;") == "");
}

BOOST_AUTO_TEST_CASE(checker_finds_members_within_anonymous_ones) {
    const std::string members = "int z; struct { int y; union { struct { int b, a; }; char c; }; };";
    BOOST_TEST(checker_error("struct S {" + members +
                             R"(}; _Static_assert(__builtin_offsetof(struct S, a) == 12, "");)") == "");
    BOOST_TEST(checker_error("struct S {" + members + "int a; };") ==
               "<source>:1: error: the member 'a' is declared twice");
}

BOOST_AUTO_TEST_CASE(checker_computes_constants_as_a_device_would) {
    for (const std::string_view truth : {"(char)200 == -56",
                                         "-1 > 0U",
                                         "-1L < 0U",
                                         "1 << 33 == 2",
                                         "LONG_MIN / -1 == LONG_MIN",
                                         "-7 % 2 == -1",
                                         "010 + 0x10 + 0b10 == 26",
                                         "'\\377' == -1",
                                         "0.1f != 0.1",
                                         "(float)16777217 == 16777216",
                                         "1e-60f == 0",
                                         "1e60f == INFINITY",
                                         "NAN != NAN",
                                         "(int)-2.9 == -2",
                                         "as_ushort(65519.0h) == 0x7BFF",
                                         "as_ushort(65520.0h) == 0x7C00",
                                         "as_ushort(0x1.8p-24h) == 2",
                                         "as_half((short)1) == 0x1p-24f",
                                         "as_int(-0.0f) == INT_MIN",
                                         "((uchar2)(200) + (uchar2)(100)).y == 44",
                                         "((int2)(1, 2) > 1).y == -1",
                                         "!(0 && 1 / 0)",
                                         "(enum E { a })0 - 1 > 0 && a - 1 < 0",
                                         "(enum E { a = -1 })0 - 1 < 0",
                                         "sizeof(\"ab\" \"\\u00e9\") == 5",
                                         "sizeof(int(*)[3]) + sizeof(int* [3]) == 32"}) {
        const std::string error = checker_error(fmt::format("_Static_assert({}, \"\");", truth));
        BOOST_TEST(error.empty(), truth << " gave: " << error);
    }
    BOOST_TEST(checker_error("_Static_assert(1 > 2, \"no\");") == "<source>:1: error: static assertion failed: no");
}

BOOST_AUTO_TEST_CASE(checker_ignores_the_callers_floating_point_mode) {
    const auto source = rondo::language::preprocess(R"(
        _Static_assert(as_uint(1.0f / 3) == 0x3EAAAAAB && (float)16777217 == 16777216, "rounding");
        _Static_assert(as_uint(0x1p-126f / 2) == 0x400000 && 0x1p-149f != 0, "denormals");
        kernel void f(global float* p) { p[0] = 0x1p-149f; p[1] = 0.1f; })",
                                                    {}, {});
    const std::string expected = backend::cuda::translate(source).text;
    const rondo::language::DefaultFloatMode restore;
#ifdef __SSE__
    constexpr unsigned flush_denormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_denormals);
#endif
    for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(rounding);
        BOOST_CHECK(backend::cuda::translate(source).text == expected);
        BOOST_CHECK_NO_THROW(read_outline(source));
        BOOST_TEST(std::fegetround() == rounding);
    }
}

BOOST_AUTO_TEST_CASE(checker_survives_damaged_sources) {
    const BuildOptions options{.headers = {{"language_checks.cl", std::string(rondo::test::embedded_files().at(
                                                                      "kernels/language_checks.cl"))}}};
    std::mt19937 random(1);
    for (const char* path : {"kernels/language_c.cl", "kernels/language_vectors.cl"}) {
        const auto whole = rondo::language::preprocess(rondo::test::embedded_files().at(path), options,
                                                       backend::cuda::feature_macros(90));
        BOOST_TEST(checker_error(whole).empty());
        for (int round = 0; round < 100; ++round) {
            rondo::language::Source source = whole;
            const std::size_t at = random() % source.tokens.size();
            source.tokens[at] = whole.tokens[random() % whole.tokens.size()];
            const std::string error = checker_error(source);
            BOOST_TEST((error.empty() || error.find(": error: ") != std::string::npos), error);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
