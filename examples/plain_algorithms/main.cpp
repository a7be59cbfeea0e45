// The algorithms' first level: plain calls, here for the statistics of a frame.

#include <cstdint>
#include <rondo/algorithm.hpp>
#include <vector>

#include "example.hpp"

namespace {

void plain_algorithms(const rondo::Device& device) {
    const rondo::Queue queue(device);
    const rondo::Buffer<std::uint8_t> frame(device, 1280 * 720);
    rondo::iota(queue, frame);  // 0 to 255, 3,600 times over

    example::check(rondo::sum(queue, frame) == 3600 * (255 * 256 / 2), "the pixels add up in 64 bits");

    const auto [index, value] = rondo::argmax(queue, frame);
    example::check(index == 255 && value == 255, "the first of the brightest pixels is at 255");

    const rondo::Buffer<std::uint32_t> counts(device, 256);
    rondo::histogram(queue, frame, counts);
    rondo::inclusive_scan(queue, counts, counts);
    std::vector<std::uint32_t> at_most(256);
    queue.read(counts, at_most);
    example::check(at_most[127] == frame.size() / 2, "half of the pixels are 127 or darker");
}

}  // namespace

int main() {
    return example::run(plain_algorithms);
}
