#include <array>
#include <bit>

#include "language/patterns.hpp"
#include "rondo/cuda.hpp"
#include "support/raw_cuda.hpp"

namespace rondo::bench::language {
namespace {

/// A linear, edge-clamped texture object, held as a pointer.
raw_cuda::Memory texture_over(const Image& image) {
    const raw_cuda::Current current;
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = cuda::array(image);
    CUDA_TEXTURE_DESC sampling{};
    sampling.addressMode[0] = CU_TR_ADDRESS_MODE_CLAMP;
    sampling.addressMode[1] = CU_TR_ADDRESS_MODE_CLAMP;
    sampling.filterMode = CU_TR_FILTER_MODE_LINEAR;
    CUtexObject texture = 0;
    RONDO_BENCH_CU(cuTexObjectCreate, &texture, &resource, &sampling, nullptr);

    const auto destroy = [texture, image](void*) {
        const raw_cuda::Current destroying;
        RONDO_BENCH_DRIVER(cuTexObjectDestroy)(texture);
    };
    return {std::bit_cast<void*>(texture), destroy};
}

Work twin_pattern(const Pattern& pattern) {
    const Operands operands(device_for(Backend::cuda), pattern);
    const auto stream = raw_cuda::make_stream();
    const auto module = raw_cuda::build(source("language/kernels/patterns.cu"));
    const auto texture = operands.image ? texture_over(*operands.image) : nullptr;

    const auto launch = [=] {
        const raw_cuda::Current current;
        void* in = operands.image ? texture.get() : cuda::pointer(operands.buffer);
        void* out = cuda::pointer(operands.output);
        int columns = width;
        int rows = height;
        std::array<void*, 4> arguments{&in, &out, &columns, &rows};
        const auto block = [&](int axis) { return static_cast<unsigned>(pattern.group[axis]); };
        const auto grid = [&](int axis) { return static_cast<unsigned>(pattern.range[axis]) / block(axis); };
        RONDO_BENCH_CU(cuLaunchKernel, raw_cuda::function(module, pattern.kernel), grid(0), grid(1), 1, block(0),
                       block(1), 1, 0, stream.get(), arguments.data(), nullptr);
    };
    const auto finish = [=] {
        const raw_cuda::Current current;
        RONDO_BENCH_CU(cuStreamSynchronize, stream.get());
    };
    return checked_work(pattern, operands, launch, finish);
}

Work twin_first_build() {
    const auto run = [] {
        raw_cuda::function(raw_cuda::build(source("language/kernels/grade.cu"), {"-DSALT=" + new_salt()}), "grade");
    };
    return {.run = run};
}

const Registration cuda_registration([] {
    for (const Pattern& pattern : patterns()) add(pattern.name(), "twin-cuda", [=] { return twin_pattern(pattern); });
    add("language/first-build", "nvrtc-cuda", twin_first_build);
});

}  // namespace
}  // namespace rondo::bench::language
