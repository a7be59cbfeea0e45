#include "rondo/replay.hpp"

#include <array>

#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

/// From round to round the buffer, the range and a value change, so a graph must be rebound.
void check_changing_rounds(const Queue& queue) {
    const Kernel kernel = kernel_of(queue, "launches.cl", "triple_and_add");
    std::array expected{random_values<std::uint32_t>(10'007, 8), random_values<std::uint32_t>(10'007, 9)};
    const std::array buffers{to_device(queue, expected[0]), to_device(queue, expected[1])};
    const Replay replay(queue);
    for (std::uint32_t round = 0; round < 20; ++round) {
        const std::size_t count = expected[0].size() - round;
        replay.run([&] {
            for (std::uint32_t step = 0; step < 5; ++step) {
                queue.launch(kernel, {count}, buffers[(round + step) % 2], round * step);
            }
        });
        for (std::uint32_t step = 0; step < 5; ++step) {
            Words& values = expected[(round + step) % 2];
            for (std::size_t i = 0; i < count; ++i) values[i] = 3 * values[i] + round * step;
        }
    }
    expect_equal("the first buffer", to_host(queue, buffers[0]), expected[0]);
    expect_equal("the second buffer", to_host(queue, buffers[1]), expected[1]);
}

}  // namespace

Part replay_part() {
    return {"replay", {{"arguments that change", check_changing_rounds}}};
}

}  // namespace rondo::selftest
