#pragma once

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <vector>

#include "support/frames.hpp"

namespace rondo::test {

using FrameBytes = std::vector<std::uint8_t>;

/// A device frame amid guard bytes: all that its layout leaves free, and `tail` more after it.
class GuardedFrame {
public:
    /// With no `packed` samples, it holds guard bytes too.
    GuardedFrame(const Queue& queue, const rondo::video::FrameLayout& layout, std::size_t tail, FrameBytes packed)
        : queue_(queue), layout_(layout), memory_(queue.device(), layout.size_bytes() + tail), frame_(layout, memory_) {
        queue.fill(memory_, guard_byte);
        if (!packed.empty()) upload(queue, frame_over(layout.format, packed), frame_).wait();
    }

    const rondo::video::DeviceFrame& frame() const { return frame_; }

    /// The packed samples. It fails the test if any other byte has changed.
    FrameBytes read() const {
        FrameBytes all(memory_.size());
        queue_.read(memory_, all);
        const rondo::video::HostFrame host(layout_, HostView<std::uint8_t>::wrap(all.data(), all.size()));
        FrameBytes packed;
        for (std::size_t plane = 0; plane < host.planes().size(); ++plane) {
            for (std::size_t y = 0; y < host.format().plane_height(plane); ++y) {
                const HostView<std::uint8_t> row = host.row(plane, y);
                packed.insert(packed.end(), row.begin(), row.end());
                std::fill(row.begin(), row.end(), guard_byte);
            }
        }
        BOOST_TEST((all == FrameBytes(all.size(), guard_byte)),
                   "a byte outside " << to_string(host.format()) << " changed");
        return packed;
    }

private:
    static constexpr std::uint8_t guard_byte = 0xA5;

    Queue queue_;
    rondo::video::FrameLayout layout_;
    Buffer<std::uint8_t> memory_;
    rondo::video::DeviceFrame frame_;
};

}  // namespace rondo::test
