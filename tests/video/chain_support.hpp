#pragma once

#include <boost/test/unit_test.hpp>

#include "video/chain_reference.hpp"
#include "video/guarded_frame.hpp"

namespace rondo::test {

/// Rows and planes are `padding` samples longer than they must be; with none, they are aligned for any access.
GuardedFrame padded_frame(const Queue& queue, const video::FrameFormat& format, std::size_t padding,
                          const FrameBytes& packed = {});

/// The packed result for a packed frame, through guarded frames.
FrameBytes run_chain(const Queue& queue, const video::Chain& chain, const video::FrameFormat& format,
                     const FrameBytes& bytes, std::size_t padding = 0);

/// Whether `result` is what the reference makes of `bytes`: integers within a code value of the exact result.
boost::test_tools::assertion_result matches_reference(const reference::Recipe& recipe, const video::FrameFormat& format,
                                                      const FrameBytes& bytes, const FrameBytes& result);

/// Sets a component of a packed frame of integers to `value(x, y)`, where 1 is the largest code.
void paint(const video::FrameFormat& format, FrameBytes& bytes, std::size_t component,
           const std::function<double(std::size_t x, std::size_t y)>& value);
/// The codes of a component of a packed frame, row by row.
std::vector<double> component_of(const video::FrameFormat& format, const FrameBytes& bytes, std::size_t component);

std::uint32_t checksum_of(const FrameBytes& bytes);

/// A smooth operator of the pixel and its place, with a parameter `gain`.
reference::Map vignette(float gain);

}  // namespace rondo::test
