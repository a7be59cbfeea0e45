// What a CUDA build does before NVRTC: the preprocessor, the parser with its checks, and the writer.

#include "backends/cuda/translate/translate.hpp"
#include "rondo/error.hpp"
#include "support/kernel_input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace cuda = rondo::backend::cuda;
    try {
        cuda::translate(rondo::fuzz::preprocess_input(data, size, cuda::feature_macros(90)));
    } catch (const rondo::Error&) {
        // A refusal is a right answer. Any other exception is a finding.
    }
    return 0;
}
