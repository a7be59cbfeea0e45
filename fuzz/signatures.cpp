// What an OpenCL build does before the driver: the preprocessor, the outline with its signatures, and the rewrite.

#include "backends/opencl/rewrite.hpp"
#include "language/outline.hpp"
#include "rondo/error.hpp"
#include "support/kernel_input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const auto source = rondo::fuzz::preprocess_input(data, size, {{"RONDO_OPENCL", "1"}, {"cl_khr_fp64", "1"}});
        const auto outline = rondo::language::read_outline(source);
        for (const rondo::Signature& kernel : outline.kernels) to_string(kernel);
        rondo::backend::opencl::rewrite(source, outline);
    } catch (const rondo::Error&) {
        // A refusal is a right answer. Any other exception is a finding.
    }
    return 0;
}
