#include "language/outline.hpp"

#include <boost/test/unit_test.hpp>

#include <string>
#include <string_view>

#include "language/preprocess_support.hpp"

using namespace rondo;
using namespace rondo::test;

namespace {

std::vector<Signature> kernels_in(std::string_view text) {
    return rondo::language::read_outline(rondo::language::preprocess(text, {}, {})).kernels;
}

std::string outline_error(std::string_view text) {
    try {
        kernels_in(text);
    } catch (const CompileError& error) {
        return error.what();
    }
    return {};
}

/// The type of a parameter `global T* p`, after `declarations` have defined T.
DataType pointed_type(const std::string& declarations) {
    return kernels_in(declarations + " kernel void f(global T* p) {}").at(0).parameters.at(0).type;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(language)

BOOST_AUTO_TEST_CASE(no_number_is_wider_than_64_bits) {
    BOOST_TEST(preprocessed("long long a; long unsigned long b; long int long c; f(long, long); (long)(long)d") ==
               "long a ; long unsigned b ; long int c ; f ( long , long ) ; ( long ) ( long ) d");
    BOOST_TEST(preprocessed("#define L long\nL __attribute__((a(long))) const L") ==
               "long __attribute__ ( ( a ( long ) ) ) const");
    BOOST_TEST(preprocessed("1LL 0xEull 1llu 1L 1.0L 0x1p1l 9223372036854775807 9223372036854775808LL") ==
               "1L 0xEul 1lu 1L 1.0 0x1p1 9223372036854775807 9223372036854775808LU");
    // What is wrong stays wrong.
    BOOST_TEST(preprocessed("long long long 1LLL 1lL 1LuL 1.0LL 1.0fL") == "long long long 1LLL 1lL 1LuL 1.0LL 1.0fL");
    BOOST_TEST(to_string(pointed_type("typedef unsigned long long T;")) == "ulong");
}

BOOST_AUTO_TEST_CASE(a_pack_pragma_counts_within_a_declaration) {
    BOOST_TEST(pointed_type("typedef\n#pragma pack(1)\nstruct { char c; int i; } T;").size == 5U);
    BOOST_TEST(pointed_type("typedef struct { char c;\n#pragma pack(push, 1)\nstruct { char c; int i; } inner;\n"
                            "#pragma pack(pop)\nint i; } T;")
                   .size == 12U);
}

BOOST_AUTO_TEST_CASE(aligned_without_a_number_is_16_bytes) {
    BOOST_TEST(preprocessed("__attribute__((__aligned__, aligned(aligned))) f((aligned))") ==
               "__attribute__ ( ( __aligned__ ( 16 ) , aligned ( aligned ) ) ) f ( ( aligned ) )");
    const DataType type = pointed_type("typedef struct { int a; } __attribute__((aligned)) T;");
    BOOST_CHECK((type == DataType{ScalarType::structure, 1, 16, 16}));
}

BOOST_AUTO_TEST_CASE(a_forward_declaration_passes_on_its_attributes) {
    const std::string definition = "typedef struct S { char c; int i; } T;";
    BOOST_TEST(pointed_type("struct __attribute__((packed)) S;" + definition).size == 5U);
    BOOST_TEST(pointed_type("struct __attribute__((aligned(32))) S; struct S;" + definition).size == 32U);
    BOOST_TEST(pointed_type(definition + "struct __attribute__((packed)) S;").size == 8U);
    BOOST_TEST(pointed_type("enum __attribute__((packed)) E; typedef enum E { a } T;").size == 1U);
}

BOOST_AUTO_TEST_CASE(outline_describes_each_parameter) {
    const Signature kernel = kernels_in(R"(
        typedef const unsigned short Sample;
        enum { rows = 2 * 4 };
        kernel void declared_only(int);
        __kernel __attribute__((reqd_work_group_size(rows * 4, rows, 1)))
        void f(global Sample *restrict in, __local float3 (*tile)[rows], constant void* table, global long out[],
               uchar4 mask, write_only image3d_t volume, image2d_t plane, sampler_t sampler) {})")
                                 .at(0);
    const std::vector<Parameter>& all = kernel.parameters;
    BOOST_REQUIRE(all.size() == 8U);
    BOOST_CHECK((kernel.required_group_size == std::array<std::size_t, 3>{32, 8, 1}));
    BOOST_TEST(all[0].declaration == "global Sample* restrict in");
    BOOST_CHECK(all[0].kind == ParameterKind::global_pointer && !all[0].writable && to_string(all[0].type) == "ushort");
    BOOST_CHECK(all[1].kind == ParameterKind::local_pointer && all[1].writable && all[1].name == "tile");
    BOOST_CHECK((all[1].type == DataType{ScalarType::float32, 3, 16, 16}));
    BOOST_CHECK(all[2].kind == ParameterKind::constant_pointer && !all[2].writable && to_string(all[2].type) == "void");
    BOOST_CHECK(all[3].kind == ParameterKind::global_pointer && all[3].writable && to_string(all[3].type) == "long");
    BOOST_CHECK(all[4].kind == ParameterKind::value && to_string(all[4].type) == "uchar4");
    BOOST_CHECK(all[5].kind == ParameterKind::image && all[5].writable && all[5].image_shape == ImageShape::image3d);
    BOOST_CHECK(all[6].kind == ParameterKind::image && !all[6].writable && all[6].image_shape == ImageShape::image2d);
    BOOST_CHECK(all[7].kind == ParameterKind::sampler);
    BOOST_TEST(to_string(kernels_in("kernel void scale(global float *x, float by) {}").at(0)) ==
               "kernel void scale(global float* x, float by)");
}

BOOST_AUTO_TEST_CASE(outline_lays_out_structs) {
    const auto check = [](const std::string& declarations, std::size_t size, std::size_t alignment) {
        const DataType type = pointed_type(declarations);
        BOOST_TEST((type.size == size && type.alignment == alignment),
                   declarations << " has " << type.size << " bytes, aligned to " << type.alignment);
    };
    check("typedef struct { char a; float3 b; short c; } T;", 48, 16);
    check("typedef struct __attribute__((packed)) { char a; int b; } T;", 5, 1);
    check("typedef struct { char a; int b; } __attribute__((packed, aligned(2))) T;", 6, 2);
    check("typedef struct { char a; int b __attribute__((packed)); short c; } T;", 8, 2);
    check("typedef struct { char a; char b __attribute__((aligned(32))); } T;", 64, 32);
    check("typedef union { char a[9]; int b; } T;", 12, 4);
    check("typedef struct { struct { long a; }; union { char b; }; int rest[]; } T;", 16, 8);
    check("constant int t[] = {1, 2, 3}; typedef struct { char a[sizeof t / sizeof *t + t[1]]; } T;", 5, 1);
    check("_Pragma(\"pack(1)\") typedef struct { char a; double b; } T;", 9, 1);
    check("typedef struct S T; struct S { T* next; int value; };", 16, 8);
    check("typedef enum __attribute__((packed)) { small = 200 } T;", 1, 1);
    BOOST_TEST(to_string(pointed_type("typedef struct { int a[3]; } T;")) == "struct of 12 bytes");
}

BOOST_AUTO_TEST_CASE(outline_follows_the_use_of_groups_through_calls) {
    const auto uses_groups = [](const std::string& text) { return kernels_in(text).back().uses_groups; };
    BOOST_TEST(!uses_groups("void unused() { barrier(1); } kernel void f(global int* p) { p[get_global_id(0)] = 1; }"));
    BOOST_TEST(uses_groups("int g(); int h() { return g(); } kernel void f() { h(); } int g() { get_local_id(0); }"));
    BOOST_TEST(uses_groups("kernel void f(local int* p) {}"));
    BOOST_TEST(uses_groups("typedef local int* Shared; kernel void f(Shared p) {}"));
    for (const std::string use : {"__local int x", "asm(\"\")", "sub_group_all(1)", "get_num_groups(0)"}) {
        BOOST_TEST(uses_groups("kernel void f() { " + use + "; }"), use);
    }
}

BOOST_AUTO_TEST_CASE(outline_passes_over_what_only_a_driver_knows) {
    const auto kernels = kernels_in(R"(
        global atomic_int counter = ATOMIC_VAR_INIT(0), other;
        uint lane(void) __asm("llvm.nvvm.read.ptx.sreg.laneid");
        void helper(generic int* p, memory_order order, queue_t queue) __attribute__((unknown(1, "a")));
        __attribute__((intel_reqd_sub_group_size(16), vec_type_hint(float4)))
        kernel void f(global atomic_uint* p) { void (^block)(void) = ^{ }; })");
    BOOST_TEST(to_string(kernels.at(0).parameters.at(0).type) == "uint");
}

BOOST_AUTO_TEST_CASE(outline_refuses_what_a_kernel_cannot_take) {
    for (const std::string parameter : {"int* p", "bool p", "size_t p", "event_t p", "global int* global* p",
                                        "struct { global int* q; } p", "local int p"}) {
        const std::string error = outline_error("\nkernel void f(" + parameter + ") {}");
        BOOST_TEST(error.starts_with("<source>:2: error: the parameter 'p'"), parameter << " gave: " << error);
    }
    BOOST_TEST(outline_error("kernel void f(global flaot* p) {}") == "<source>:1: error: unknown type 'flaot'");
    BOOST_TEST(outline_error("kernel int f() {}") == "<source>:1: error: the kernel 'f' must return void");
    BOOST_TEST(outline_error("kernel void f() {\n if (1) {\n}") ==
               "<source>:3: error: expected '}', found the end of the source");
}

BOOST_AUTO_TEST_SUITE_END()
