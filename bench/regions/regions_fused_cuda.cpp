// The hand-fused kernel, launched by the driver. Each call uploads its boxes from pinned memory.

#include <algorithm>

#include "regions/region_cases.hpp"
#include "rondo/cuda.hpp"
#include "support/raw_cuda.hpp"

namespace rondo::bench {
namespace {

Work fused_crops(const CropCase& of) {
    const raw_cuda::Current current;
    const Queue queue(device_for(Backend::cuda));
    const raw_cuda::Module module = raw_cuda::build(source("regions/kernels/crops.cu"));
    const auto lists = of.box_lists();
    const std::size_t bytes = of.boxes * sizeof(video::Region);
    const raw_cuda::Memory pinned = raw_cuda::pinned_memory(lists.size() * bytes);
    const raw_cuda::Memory boxes = raw_cuda::device_memory(bytes);
    const Buffer<float> tensor(queue.device(), of.elements());
    std::array<float, 3> factor{};
    std::array<float, 3> offset{};
    for (std::size_t i = 0; i < factor.size(); ++i) {
        factor[i] = 1 / crop_deviation[i];
        offset[i] = -crop_mean[i] * factor[i];
    }

    const auto call = [=, frames = wavy_frames(queue, CropCase::format, of.frames), stream = cuda::stream(queue),
                       kernel = raw_cuda::function(module, "crops"), out = cuda::pointer(tensor)](std::size_t number) {
        auto* const staged = static_cast<video::Region*>(pinned.get()) + number % lists.size() * of.boxes;
        std::ranges::copy(lists[number % lists.size()], staged);
        RONDO_BENCH_CU(cuMemcpyHtoDAsync, raw_cuda::address(boxes), staged, bytes, stream);
        const auto launch = [&](auto... values) {
            std::array<void*, sizeof...(values)> arguments{&values...};
            RONDO_BENCH_CU(cuLaunchKernel, kernel, static_cast<unsigned>((of.width + 31) / 32),
                           static_cast<unsigned>((of.height + 7) / 8), static_cast<unsigned>(of.boxes), 32, 8, 1, 0,
                           stream, arguments.data(), nullptr);
        };
        launch(cuda::pointer(frames[number * of.frames % frames.size()].plane(0).bytes),
               static_cast<int>(CropCase::format.width), static_cast<int>(CropCase::format.height), boxes.get(), out,
               static_cast<int>(of.width), static_cast<int>(of.height),
               Vec<float, 2>{1 / static_cast<float>(of.width), 1 / static_cast<float>(of.height)}, factor, offset);
    };
    call(0);
    check_close(of.expected(queue), as_floats(queue, tensor), 1e-4);

    Work work = numbered_calls(queue, call);
    work.run = [module, tensor, run = work.run] {
        const raw_cuda::Current while_running;
        run();
    };
    return work;
}

const Registration fused_regions([] {
    for (const CropCase& each : {few_crops, many_crops}) add(each.name, "fused", [=] { return fused_crops(each); });
});

}  // namespace
}  // namespace rondo::bench
