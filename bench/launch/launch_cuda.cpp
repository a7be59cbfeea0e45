#include <array>

#include "launch/cases.hpp"
#include "support/raw_cuda.hpp"

namespace rondo::bench::empty_launch {
namespace {

Work raw_cuda_launches() {
    const auto stream = raw_cuda::make_stream();
    const auto module = raw_cuda::build(source("launch/kernels/empty.cu"));
    const auto in = raw_cuda::device_memory(items * sizeof(float));
    const auto out = raw_cuda::device_memory(items * sizeof(float));

    const auto run = [=] {
        const raw_cuda::Current current;
        CUfunction kernel = raw_cuda::function(module, "empty");
        for (std::size_t i = 0; i < launches; ++i) {
            void* in_address = in.get();
            void* out_address = out.get();
            int count = static_cast<int>(i);
            float factor = 0.5f;
            std::array<void*, 4> arguments{&in_address, &out_address, &count, &factor};
            RONDO_BENCH_CU(cuLaunchKernel, kernel, 1, 1, 1, items, 1, 1, 0, stream.get(), arguments.data(), nullptr);
        }
        RONDO_BENCH_CU(cuStreamSynchronize, stream.get());
    };
    return {.run = run, .amount = launches};
}

const Registration cuda_registration([] { add(name, "raw-cuda", raw_cuda_launches); });

}  // namespace
}  // namespace rondo::bench::empty_launch
