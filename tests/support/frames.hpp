#pragma once

#include <cstdint>
#include <vector>

#include "rondo/video/transfer.hpp"

namespace rondo::test {

/// A packed frame over `bytes`, which must outlive it.
rondo::video::HostFrame frame_over(const rondo::video::FrameFormat& format, std::vector<std::uint8_t>& bytes);

/// The packed bytes of a frame of random samples, each valid for its format: floats are from 0 to 1.
std::vector<std::uint8_t> random_frame_bytes(const rondo::video::FrameFormat& format, std::uint32_t seed);

/// A new device frame that holds the packed `bytes`.
rondo::video::DeviceFrame frame_to_device(const Queue& queue, const rondo::video::FrameFormat& format,
                                          std::vector<std::uint8_t> bytes);

/// The samples of a frame, packed.
std::vector<std::uint8_t> frame_to_host(const Queue& queue, const rondo::video::ConstDeviceFrame& frame);

}  // namespace rondo::test
