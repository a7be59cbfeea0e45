#include "rondo/ring.hpp"

#include <deque>

#include "rondo/host_pool.hpp"
#include "rondo/readback.hpp"
#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

/// Uploads, kernels and downloads overlap, and each result holds a byte of each of the last three frames.
void check_stream_of_frames(const Queue& queue) {
    constexpr std::size_t size = 200'003;
    const Kernel kernel = kernel_of(queue, "launches.cl", "weigh_ages");
    const HostPool<std::uint8_t> pool(queue.device(), size);
    Ring<std::uint8_t> ring(queue, 3, size);
    Readback<std::uint32_t> results(queue, 3, size);
    std::deque<Words> awaited;
    const auto take_result = [&] {
        expect_equal("a frame's result", results.pop(), awaited.front());
        awaited.pop_front();
    };

    Words history(size);
    for (std::size_t number = 0; number < 40; ++number) {
        const Bytes samples = random_values<std::uint8_t>(size, number);
        const HostView<std::uint8_t> frame = pool.acquire();
        std::ranges::copy(samples, frame.begin());
        ring.push(frame);
        if (results.full()) take_result();
        const RingWindow<std::uint8_t> window = ring.window();
        queue.launch(kernel, {size}, window.frames, window.index, results.next());
        results.submit();

        for (std::size_t i = 0; i < size; ++i) {
            history[i] = number == 0 ? samples[i] * 0x010101U : samples[i] * 0x010000U + (history[i] >> 8);
        }
        awaited.push_back(history);
    }
    while (!results.empty()) take_result();
}

}  // namespace

Part ring_part() {
    return {"ring", {{"frames up, through and down", check_stream_of_frames}}};
}

}  // namespace rondo::selftest
