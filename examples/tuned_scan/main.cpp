// The algorithms' third level: times a scan with the device's own tuning and with another.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <rondo/algorithm.hpp>

#include "example.hpp"

namespace {

void tuned_scan(const rondo::Device& device) {
    const rondo::Queue queue(device);
    const rondo::Buffer<std::uint32_t> ones(device, 1 << 22);
    const rondo::Buffer<std::uint32_t> out(device, ones.size());
    queue.fill(ones, 1);

    const auto measure = [&](const char* name, const rondo::Tuning& tuning) {
        const auto scan = [&] { rondo::inclusive_scan(queue, ones, out, rondo::Op{"a + b"}, tuning); };
        scan();  // compiles
        queue.fill(out, 0);
        const rondo::Event start = queue.mark();
        scan();
        const double seconds = rondo::elapsed(start, queue.mark()).count();
        const std::size_t scratch = rondo::scan_scratch_bytes<std::uint32_t>(device, ones.size(), tuning);
        example::check(rondo::maximum(queue, out) == ones.size(),
                       fmt::format("{}: {:.0f} µs, {} bytes of scratch memory", name, seconds * 1e6, scratch));
    };
    measure("the device's tuning", {});
    measure("small tiles in several passes", {.schedule = rondo::Schedule::multi_pass,
                                              .group_size = std::min<std::size_t>(64, device.info().max_group_size),
                                              .items = 4});
}

}  // namespace

int main() {
    return example::run(tuned_scan);
}
