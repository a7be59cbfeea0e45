// The first call of a process that finds every cache empty, until the device has finished it.

#include "rondo/algorithm.hpp"
#include "rondo/video.hpp"
#include "support/bench.hpp"

namespace rondo::bench::first_calls {
namespace {

/// Makes the operands of a call on this queue, and gives the call.
using MakeCall = std::function<std::function<void()>(const Queue&)>;

const video::FrameFormat full_hd{video::PixelFormat::nv12, 1920, 1080};

MakeCall to_tensor(const video::Chain& scaling) {
    return [=](const Queue& queue) {
        const video::Chain chain = scaling.convert(video::PixelFormat::rgb_planar_float)
                                       .normalise({0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F});
        return [=, in = video::blank_frame(queue, full_hd),
                out = video::blank_frame(queue, chain.output_format(full_hd))] { chain.run(queue, in, out); };
    };
}

std::function<void()> denoising(const Queue& queue) {
    return [window = video::blank_window(queue, full_hd, video::denoise_window),
            out = video::blank_frame(queue, full_hd)] { video::Denoiser().run(window, out); };
}

std::function<void()> sorting(const Queue& queue) {
    const Buffer<std::uint32_t> keys(queue.device(), std::size_t{1} << 22);
    queue.fill(keys, 1);
    return [=] { sort(queue, keys); };
}

Work first_call(const Device& device, const MakeCall& make, bool is_prepared) {
    if (is_prepared) {
        Preparation ahead(device);
        ahead.add([&](const Queue& own) { make(own)(); });
        ahead.wait();
    }
    const Queue queue(device);
    const auto run = [queue, call = make(queue)] {
        call();
        queue.finish();
    };
    queue.finish();
    return {.run = run};
}

void add_first_calls(const std::string& name, const MakeCall& make) {
    for (const bool is_prepared : {false, true}) {
        add_rondo((is_prepared ? "launch/prepared-" : "launch/first-") + name,
                  [=](const Device& device) { return first_call(device, make, is_prepared); }, Timing::empty_caches);
    }
}

const Registration registration([] {
    add_first_calls("chain", to_tensor(video::Chain().resize(640, 360, {.antialias = false})));
    add_first_calls("letterbox", to_tensor(video::Chain().letterbox(640, 640)));
    add_first_calls("denoiser", denoising);
    add_first_calls("sort", sorting);
});

}  // namespace
}  // namespace rondo::bench::first_calls
