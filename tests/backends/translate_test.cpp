// What NVRTC makes of translated kernels. It needs no GPU.

#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <string>
#include <string_view>

#include "backends/cuda/nvrtc.hpp"
#include "backends/cuda/translate/translate.hpp"
#include "embedded_files.hpp"
#include "language/preprocess.hpp"
#include "rondo/check.hpp"
#include "rondo/error.hpp"

namespace {

constexpr int translated_architecture = 90;

std::string ptx_of([[maybe_unused]] std::string_view text, [[maybe_unused]] const rondo::BuildOptions& options = {}) {
#if RONDO_HAS_CUDA
    namespace cuda = rondo::backend::cuda;
    const auto source = rondo::language::preprocess(text, options, cuda::feature_macros(translated_architecture));
    return cuda::compile_opencl_c(source, {.architecture = translated_architecture, .is_ptx = true});
#else
    throw rondo::Unsupported("this build has no CUDA back end");
#endif
}

boost::test_tools::assertion_result can_compile_for_cuda(boost::unit_test::test_unit_id) {
    boost::test_tools::assertion_result result(true);
    try {
        rondo::check("", {}, translated_architecture);
    } catch (const rondo::Unsupported& error) {
        result = false;
        result.message() << error.what();
    }
    return result;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(backends)
BOOST_AUTO_TEST_SUITE(translate, *boost::unit_test::precondition(can_compile_for_cuda))

BOOST_AUTO_TEST_CASE(vectors_move_whole_and_stay_in_registers) {
    const std::string ptx = ptx_of(R"(
        float4 flipped(float4 v, uint4 order) { v.xy = v.yx; return v.x > 0 ? shuffle(v, order) : v; }
        kernel void f(global const float4* restrict in, global float4* restrict out, uint4 order, uint dimension) {
            size_t i = get_global_id(dimension);
            out[i] = flipped(in[i], order) * 2;
        })");
    BOOST_TEST(occurrences(ptx, "ld.global") == 1U);
    BOOST_TEST(occurrences(ptx, "ld.global.nc.v4") == 1U);
    BOOST_TEST(occurrences(ptx, "st.global") == 1U);
    BOOST_TEST(occurrences(ptx, "st.global.v4") == 1U);
    BOOST_TEST(occurrences(ptx, ".local") == 0U);
}

BOOST_AUTO_TEST_CASE(local_pointers_use_shared_memory_instructions) {
    const std::string ptx = ptx_of(R"(
        void count(volatile local uint* bins, uint value) { atomic_inc(bins + value); }
        kernel __attribute__((reqd_work_group_size(64, 2, 1))) void f(global uint* data, local uint* bins) {
            count(bins, *data);
            barrier(CLK_LOCAL_MEM_FENCE);
            *data = bins[get_local_size(0)];
        })");
    BOOST_TEST(occurrences(ptx, "atom.shared") == 1U);
    BOOST_TEST(occurrences(ptx, "ld.shared") == 1U);
    BOOST_TEST(occurrences(ptx, ".maxntid 128") == 1U);
    BOOST_TEST(occurrences(ptx, "%ntid") == 0U);
}

BOOST_AUTO_TEST_CASE(images_and_constant_tables_are_not_copied) {
    const std::string ptx = ptx_of(R"(
        kernel void f(read_only image2d_t in, write_only image2d_t out, sampler_t sampler, int at) {
            const float weights[] = {1, 2, 3, 4, 5};
            write_imagef(out, (int2)(at), weights[at] * read_imagef(in, sampler, (float2)(0.5f)));
        })");
    BOOST_TEST(occurrences(ptx, "tex.2d") == 1U);
    BOOST_TEST(occurrences(ptx, ".local") == 0U);
}

// Real kernels view one buffer as several types.
BOOST_AUTO_TEST_CASE(pointers_of_different_types_may_alias) {
    const std::string ptx = ptx_of(R"(
        kernel void f(global uint* word, global float* real, global ushort4* vector) {
            *word = 1; *real = 2; word[1] = *word; *vector = 3; word[2] = *word;
        })");
    BOOST_TEST(occurrences(ptx, "ld.global") == 2U);
}

BOOST_AUTO_TEST_CASE(restrict_does_not_carry_a_value_across_a_barrier) {
    const std::string ptx = ptx_of(R"(
        void meet(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
        int again(local int* restrict flag) { *flag = 1; meet(); return *flag; }
        kernel void f(global const int* restrict in, global int* restrict out, local int* flag) {
            *out = *in;
            int seen = again(flag);
            out[1] = *out + seen;
        })");
    BOOST_TEST(occurrences(ptx, "ld.shared") == 1U);
    BOOST_TEST(occurrences(ptx, "ld.global") == 2U);
    BOOST_TEST(occurrences(ptx, "ld.global.nc") == 1U);
}

BOOST_AUTO_TEST_CASE(assembly_and_flags_reach_the_compiler) {
    const std::string ptx = ptx_of(R"(
        kernel void f(global float* p, local uint* l) {
            uint2 v;
            asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(v.x) : "l"(p) : "memory");
            __asm__("ld.shared.u32 %0, [%1];" : "=r"(v.y) : "r"(l));
            *p = v.x / p[v.y];
        })",
                                   {.flags = "-cl-fast-relaxed-math"});
    BOOST_TEST(occurrences(ptx, "ld.relaxed.gpu.global.u32") == 1U);
    BOOST_TEST(occurrences(ptx, "div.approx") == 1U);
    BOOST_CHECK_THROW(ptx_of("#pragma OPENCL EXTENSION unheard_of : enable\n", {.flags = "-Werror"}),
                      rondo::CompileError);
}

BOOST_AUTO_TEST_CASE(an_error_of_the_compiler_cites_the_users_line) {
    BOOST_CHECK_EXCEPTION(ptx_of("kernel void f() {\nfloat x;\nasm(\"\" : \"=l\"(x));\n}", {.name = "my \"é\".cl"}),
                          rondo::CompileError, [](const rondo::CompileError& error) {
                              return std::string_view(error.what()).find(".cl(3)") != std::string_view::npos;
                          });
}

BOOST_AUTO_TEST_CASE(the_longest_chain_of_operators_compiles) {
    std::string sum = "*p";
    for (int term = 0; term < 2000; ++term) sum += " + *p";
    BOOST_TEST(rondo::check(fmt::format("kernel void f(global int* p) {{ *p = {}; }}", sum)).size() == 1U);
}

BOOST_AUTO_TEST_CASE(the_device_tests_of_the_language_compile) {
    const auto& files = rondo::test::embedded_files();
    const rondo::BuildOptions options{
        .headers = {{"language_checks.cl", std::string(files.at("kernels/language_checks.cl"))}}};
    for (const char* path : {"kernels/language_c.cl", "kernels/language_vectors.cl", "kernels/language_groups.cl",
                             "kernels/language_images.cl"}) {
        BOOST_TEST(rondo::check(files.at(path), options).size() >= 3U);
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
