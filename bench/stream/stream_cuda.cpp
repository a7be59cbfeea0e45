#include <array>
#include <cstdint>
#include <vector>

#include "stream/cases.hpp"
#include "support/raw_cuda.hpp"

namespace rondo::bench::stream {
namespace {

struct CudaSlot {
    explicit CudaSlot(std::size_t bytes)
        : host(raw_cuda::pinned_memory(bytes)), buffer(raw_cuda::device_memory(bytes)) {}

    raw_cuda::Memory host;
    raw_cuda::Memory buffer;
};

Work raw_cuda_stream(std::size_t bytes) {
    const auto up = raw_cuda::make_stream();
    const auto down = raw_cuda::make_stream();
    std::vector<CudaSlot> slots;
    while (slots.size() < 2 * raw_slots) slots.emplace_back(bytes);

    const auto run = [=] {
        const raw_cuda::Current current;
        for (std::size_t i = 0; i < frames; ++i) {
            const CudaSlot& in = slots[i % raw_slots];
            const CudaSlot& out = slots[raw_slots + i % raw_slots];
            RONDO_BENCH_CU(cuMemcpyHtoDAsync, raw_cuda::address(in.buffer), in.host.get(), bytes, up.get());
            RONDO_BENCH_CU(cuMemcpyDtoHAsync, out.host.get(), raw_cuda::address(out.buffer), bytes, down.get());
        }
        RONDO_BENCH_CU(cuStreamSynchronize, up.get());
        RONDO_BENCH_CU(cuStreamSynchronize, down.get());
    };
    return {.run = run, .amount = frames, .unit = "frames"};
}

Work naive_cuda_stream(std::size_t bytes) {
    const auto module = raw_cuda::build(source("stream/kernels/mean.cu"));

    auto run = [=, frame = std::vector<std::uint8_t>(bytes, 0x5A), mean = std::vector<std::uint8_t>(bytes)]() mutable {
        const raw_cuda::Current current;
        CUfunction kernel = raw_cuda::function(module, "mean_of_3");
        constexpr unsigned block = 256;
        auto items = static_cast<unsigned>(bytes / bytes_per_item);
        std::vector<raw_cuda::Memory> history;
        for (std::size_t i = 0; i < naive_frames; ++i) {
            const auto in = raw_cuda::device_memory(bytes);
            const auto out = raw_cuda::device_memory(bytes);
            history.insert(history.begin(), in);
            history.resize(depth, in);
            RONDO_BENCH_CU(cuMemcpyHtoD, raw_cuda::address(in), frame.data(), bytes);
            std::array<void*, 4> buffers{history[0].get(), history[1].get(), history[2].get(), out.get()};
            std::array<void*, 5> arguments{&buffers.at(0), &buffers.at(1), &buffers.at(2), &buffers.at(3), &items};
            RONDO_BENCH_CU(cuLaunchKernel, kernel, (items + block - 1) / block, 1, 1, block, 1, 1, 0, nullptr,
                           arguments.data(), nullptr);
            RONDO_BENCH_CU(cuMemcpyDtoH, mean.data(), raw_cuda::address(out), bytes);
        }
    };
    return {.run = run, .amount = naive_frames, .unit = "frames"};
}

const Registration cuda_registration([] {
    for (const StreamCase& video : stream_cases) {
        add(video.name, "raw-cuda", [=] { return raw_cuda_stream(video.frame_bytes); });
        add(video.name, "naive-cuda", [=] { return naive_cuda_stream(video.frame_bytes); });
    }
});

}  // namespace
}  // namespace rondo::bench::stream
