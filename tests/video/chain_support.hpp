#pragma once

#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <vector>

#include "video/chain_reference.hpp"

namespace rondo::test {

using FrameBytes = std::vector<std::uint8_t>;

/// A device frame amid guard bytes, which also lie between its rows.
class GuardedFrame {
public:
    /// Rows and planes are `padding` samples longer than they must be; with none, they are aligned for any access.
    GuardedFrame(const Queue& queue, const video::FrameFormat& format, std::size_t padding);
    GuardedFrame(const Queue& queue, const video::FrameFormat& format, std::size_t padding, FrameBytes packed);

    const video::DeviceFrame& frame() const { return frame_; }
    /// The packed samples. It fails the test if any other byte has changed.
    FrameBytes read(const Queue& queue) const;

private:
    video::FrameLayout layout_;
    Buffer<std::uint8_t> memory_;
    video::DeviceFrame frame_;
};

/// The packed result for a packed frame, through guarded frames.
FrameBytes run_chain(const Queue& queue, const video::Chain& chain, const video::FrameFormat& format,
                     const FrameBytes& bytes, std::size_t padding = 0);

/// Whether `result` is what the reference makes of `bytes`: integers within a code value of the exact result.
boost::test_tools::assertion_result matches_reference(const reference::Recipe& recipe, const video::FrameFormat& format,
                                                      const FrameBytes& bytes, const FrameBytes& result);

/// A smooth operator of the pixel and its place, with a parameter `gain`.
reference::Map vignette(float gain);

}  // namespace rondo::test
