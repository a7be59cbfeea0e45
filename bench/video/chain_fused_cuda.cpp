// Hand-fused CUDA kernels for the same jobs, launched by the driver on the stream and the frames of a Rondo queue.

#include <array>

#include "rondo/cuda.hpp"
#include "support/raw_cuda.hpp"
#include "video/chain_cases.hpp"

namespace rondo::bench {
namespace {

/// As in fused.cu.
struct Nv12 {
    explicit Nv12(const video::DeviceFrame& frame)
        : luma(cuda::pointer(frame.plane(0).bytes)),
          chroma(cuda::pointer(frame.plane(1).bytes)),
          pitch(static_cast<int>(frame.plane(0).pitch)),
          width(static_cast<int>(frame.width())),
          height(static_cast<int>(frame.height())) {}

    const std::uint8_t* luma;
    const std::uint8_t* chroma;
    int pitch;
    int width;
    int height;
};

/// A thread for each of `across` by `down`.
template <class... Values>
void launch_fused(CUfunction kernel, CUstream stream, std::size_t across, std::size_t down, Values... values) {
    std::array<void*, sizeof...(Values)> arguments{&values...};
    RONDO_BENCH_CU(cuLaunchKernel, kernel, static_cast<unsigned>((across + 31) / 32),
                   static_cast<unsigned>((down + 7) / 8), 1, 32, 8, 1, 0, stream, arguments.data(), nullptr);
}

ChainFrames::Call fused_tensor(const raw_cuda::Module& module, CUstream stream) {
    std::array<float, 3> factor{};
    std::array<float, 3> offset{};
    for (std::size_t i = 0; i < factor.size(); ++i) {
        factor[i] = 1 / tensor_deviation[i];
        offset[i] = -tensor_mean[i] * factor[i];
    }
    return [=, kernel = raw_cuda::function(module, "tensor")](const video::DeviceFrame& in,
                                                              const video::DeviceFrame& out) {
        const Vec<float, 2> scale{static_cast<float>(in.width()) / static_cast<float>(out.width()),
                                  static_cast<float>(in.height()) / static_cast<float>(out.height())};
        launch_fused(kernel, stream, out.width(), out.height(), Nv12(in), cuda::pointer(out.plane(0).bytes),
                     static_cast<int>(out.width()), static_cast<int>(out.height()), scale, factor, offset);
    };
}

ChainFrames::Call fused_rgb(const raw_cuda::Module& module, CUstream stream) {
    return
        [=, kernel = raw_cuda::function(module, "rgb")](const video::DeviceFrame& in, const video::DeviceFrame& out) {
            launch_fused(kernel, stream, in.width() / 4, in.height() / 2, Nv12(in), cuda::pointer(out.plane(0).bytes),
                         static_cast<int>(out.plane(0).pitch));
        };
}

Work fused_work(const ChainCase& of) {
    const raw_cuda::Current current;
    const Queue queue(device_for(Backend::cuda));
    const raw_cuda::Module module = raw_cuda::build(source("video/kernels/fused.cu"));
    const ChainFrames::Call call = (of.job == ChainJob::tensor ? fused_tensor : fused_rgb)(module, cuda::stream(queue));
    const ChainFrames frames(queue, of);
    call(frames.input(0), frames.output(0));
    check_same_work(queue, of, packed_bytes(queue, frames.output(0)), 0.01);

    Work work = frames.work(call);
    work.run = [module, run = work.run] {
        const raw_cuda::Current while_running;
        run();
    };
    return work;
}

const Registration fused_chains([] {
    for (const ChainCase& each : chain_cases()) {
        if (each.job == ChainJob::tensor || each.job == ChainJob::rgb)
            add(each.name, "fused", [=] { return fused_work(each); });
    }
});

}  // namespace
}  // namespace rondo::bench
