// The rewritten source is run on a driver directly, with the hidden argument passed by hand.

#define CL_TARGET_OPENCL_VERSION 120
#include "backends/opencl/rewrite.hpp"

#include <CL/cl.h>

#include <boost/test/unit_test.hpp>
#include <memory>

#include "backends/launch_abi.hpp"
#include "backends/opencl/build_log.hpp"
#include "embedded_files.hpp"
#include "language/preprocess.hpp"

using boost::test_tools::per_element;
using rondo::backend::RangePiece;

namespace {

std::string rewritten(std::string_view text, const std::string& name = "k.cl") {
    const auto source = rondo::language::preprocess(text, {.name = name}, {});
    return rondo::backend::opencl::rewrite(source, rondo::language::read_outline(source));
}

cl_device_id first_driver_device() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS) {
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    }
    return device;
}

boost::test_tools::assertion_result has_driver_device(boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result found(first_driver_device() != nullptr);
    found.message() << "no OpenCL device";
    return found;
}

struct LocalBytes {
    std::size_t count;
};

using Triple = std::array<std::size_t, 3>;

class Driver {
public:
    /// The log of a failed build; empty for a good one.
    std::string build(const std::string& text, const char* flags = "-Werror") {
        const char* start = text.c_str();
        program_ = owned(clCreateProgramWithSource(context_, 1, &start, nullptr, nullptr), clReleaseProgram);
        if (clBuildProgram(program_, 1, &device_, flags, nullptr, nullptr) == CL_SUCCESS) return {};
        std::string log(1 << 16, '\0');
        clGetProgramBuildInfo(program_, device_, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
        return "failed: " + log.substr(0, log.find('\0'));
    }

    void build_test_kernels() {
        BOOST_TEST_REQUIRE(build(rewritten(rondo::test::embedded_files().at("backends/rewrite.cl"))) == "");
    }

    template <class T>
    cl_mem buffer(std::vector<T> values) {
        return owned(clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data(), nullptr),
                     clReleaseMemObject);
    }

    template <class T>
    std::vector<T> read(cl_mem buffer, std::size_t count) {
        std::vector<T> values(count);
        BOOST_TEST_REQUIRE(clEnqueueReadBuffer(queue_, buffer, CL_TRUE, 0, count * sizeof(T), values.data(), 0, nullptr,
                                               nullptr) == CL_SUCCESS);
        return values;
    }

    template <class... Arguments>
    void launch(const char* name, Triple size, Triple group, const Arguments&... arguments) {
        cl_kernel kernel = owned(clCreateKernel(program_, name, nullptr), clReleaseKernel);
        cl_uint index = 0;
        for (const cl_int status : {set(kernel, index++, arguments)...}) BOOST_TEST_REQUIRE(status == CL_SUCCESS);
        BOOST_TEST_REQUIRE(clEnqueueNDRangeKernel(queue_, kernel, 3, rondo::backend::opencl::padded_offset.data(),
                                                  size.data(), group.data(), 0, nullptr, nullptr) == CL_SUCCESS);
        BOOST_TEST_REQUIRE(clFinish(queue_) == CL_SUCCESS);
    }

private:
    template <class T>
    static cl_int set(cl_kernel kernel, cl_uint index, const T& value) {
        return clSetKernelArg(kernel, index, sizeof(T), &value);  // NOLINT(bugprone-sizeof-expression): a cl_mem
    }

    static cl_int set(cl_kernel kernel, cl_uint index, LocalBytes bytes) {
        return clSetKernelArg(kernel, index, bytes.count, nullptr);
    }

    template <class T>
    T* owned(T* handle, cl_int (*release)(T*)) {
        BOOST_TEST_REQUIRE(handle != nullptr);
        handles_.emplace_back(handle, release);
        return handle;
    }

    std::vector<std::shared_ptr<void>> handles_;
    cl_device_id device_ = first_driver_device();
    cl_context context_ = owned(clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr), clReleaseContext);
    cl_command_queue queue_ = owned(clCreateCommandQueue(context_, device_, 0, nullptr), clReleaseCommandQueue);
    cl_program program_ = nullptr;
};

RangePiece whole_row(std::uint32_t items) {
    return {.is_padded = 1, .items = {items, 1, 1}, .size = {items, 1, 1}, .groups = {1, 1, 1}, .dimensions = 1};
}

template <class... Offsets>
auto hidden_argument(const RangePiece& piece, Offsets... offsets) {
    struct Hidden {
        RangePiece piece;
        std::array<cl_ulong, sizeof...(Offsets)> offsets;
    };
    return Hidden{piece, {static_cast<cl_ulong>(offsets)...}};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(backends)

BOOST_AUTO_TEST_CASE(rewrite_gives_the_piece_only_to_helpers_that_need_it) {
    const std::string text = rewritten(
        "int a(int x) { return x + get_local_id(0); }\nint b(void) { return get_work_dim(); }\n"
        "int c() { return a(b()); }\nint get_global_linear_id(void) { return 7; }");
    BOOST_TEST(text.find("int a ( int x ) {") != std::string::npos);
    BOOST_TEST(text.find("int b ( const __rondo_range_piece* __rondo_piece )") != std::string::npos);
    BOOST_TEST(text.find("int c ( const __rondo_range_piece* __rondo_piece ) { return a ( b ( __rondo_piece ) )") !=
               std::string::npos);
    BOOST_TEST(text.find("int get_global_linear_id ( void )") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(rewrite_keeps_restrict_and_pragmas) {
    const std::string text = rewritten("kernel void k(global int* restrict p) {\n_Pragma(\"unroll 2\") for (;;) {} }");
    BOOST_TEST(text.find("( global int * restrict p , __rondo_hidden1 __rondo_hidden )") != std::string::npos);
    BOOST_TEST(text.find("\n#pragma unroll 2\n\n#line 2 \"k.cl\"\nfor") != std::string::npos);
}

BOOST_FIXTURE_TEST_SUITE(rewrite_on_driver, Driver, *boost::unit_test::precondition(has_driver_device))

BOOST_AUTO_TEST_CASE(every_form_of_pointer_takes_its_offset) {
    build_test_kernels();
    cl_mem in = buffer<int>({0, 1, 10, 100, 1000, 10'000, 100'000, 1'000'000});
    cl_mem out = buffer<int>({-1, -1, -1});
    launch("pointers", {1, 1, 1}, {1, 1, 1}, out, 20'000'000, in, in, in, in, in, in, in, LocalBytes{4},
           hidden_argument(whole_row(1), 4, 4, 8, 12, 16, 20, 24, 28));
    BOOST_TEST(read<int>(out, 3) == (std::vector{-1, 21'111'111, -1}), per_element());
}

BOOST_AUTO_TEST_CASE(two_pieces_look_like_one_range) {
    build_test_kernels();
    constexpr std::array<std::uint64_t, 4> size = {6, 4, 1, 1};
    constexpr std::array<std::uint64_t, 4> group = {3, 2, 1, 1};
    constexpr std::array<std::uint64_t, 4> offset = {(1ULL << 33) + 5, 7, 0, 0};
    std::vector<std::uint64_t> expected;
    for (std::uint64_t item = 0; item < size[0] * size[1]; ++item) {
        const std::array<std::uint64_t, 4> id = {item % size[0], item / size[0], 0, 0};
        for (std::size_t d = 0; d < 4; ++d) {
            expected.insert(expected.end(), {offset[d] + id[d], size[d], offset[d], id[d] / group[d],
                                             size[d] / group[d], id[d] % group[d], group[d], 2});
        }
    }
    cl_mem out = buffer(std::vector<std::uint64_t>(expected.size()));
    for (const std::uint64_t row : {0U, 1U}) {
        const RangePiece piece = {.first_item = {offset[0], offset[1] + 2 * row, 0},
                                  .items = {6, 2, 1},
                                  .first_group = {0, row, 0},
                                  .size = {6, 4, 1},
                                  .groups = {2, 2, 1},
                                  .offset = {offset[0], offset[1], 0},
                                  .dimensions = 2};
        launch("ids", {6, 2, 1}, {3, 2, 1}, out, 0U, hidden_argument(piece, 0));
    }
    BOOST_TEST(read<std::uint64_t>(out, expected.size()) == expected, per_element());
}

BOOST_AUTO_TEST_CASE(kernels_call_kernels_and_padding_does_nothing) {
    build_test_kernels();
    cl_mem out = buffer(std::vector<int>(6));
    launch("outer", {4, 2, 2}, {4, 2, 2}, out, hidden_argument(whole_row(3), 4));
    launch("nothing", {1, 1, 1}, {1, 1, 1}, whole_row(1));
    BOOST_TEST(read<int>(out, 6) == (std::vector{0, 3, 3, 3, 0, 0}), per_element());
}

BOOST_AUTO_TEST_CASE(prototypes_in_a_body_are_told_from_calls) {
    build_test_kernels();
    cl_mem out = buffer<int>({-1, -1, -1, -1});
    RangePiece piece = whole_row(2);
    piece.first_item[0] = 1;
    launch("prototypes", {2, 1, 1}, {2, 1, 1}, out, out, hidden_argument(piece, 4, 0));
    BOOST_TEST(read<int>(out, 4) == (std::vector{-1, -1, 11'111, 22'222}), per_element());
}

BOOST_AUTO_TEST_CASE(the_driver_expands_only_its_own_macros) {
    build_test_kernels();
    cl_mem out = buffer<int>({0});
    launch("names", {1, 1, 1}, {1, 1, 1}, out, hidden_argument(whole_row(1), 0));
    BOOST_TEST(read<int>(out, 1).front() == 13);
}

BOOST_AUTO_TEST_CASE(the_prelude_is_also_opencl_c_1_1) {
    const std::string text = rewritten("kernel void k(global int* p) { p[get_global_id(0)] = 1; }");
    BOOST_TEST(build(text, "-cl-std=CL1.1 -cl-opt-disable -Werror") == "");
}

BOOST_AUTO_TEST_CASE(errors_cite_the_users_file_and_line) {
    const std::string text =
        rewritten("#define M \\\n typo\nkernel void k(global int* p) {\n\n*p = M;\n}", "my \"clips\" (é)/k.cl");
    const std::string log = rondo::backend::opencl::cite_user_lines(build(text), text);
    BOOST_TEST(log.find("my \"clips\" (é)/k.cl:5:") != std::string::npos, log);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
