#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "rondo/image_format.hpp"

namespace rondo::backend {

/// OpenCL's number for each ChannelType, which is the same on the host (`CL_UNORM_INT8`) and in a kernel (`CLK_...`).
inline constexpr std::array<std::uint32_t, 12> channel_data_types{
    0x10D2, 0x10D0, 0x10DA, 0x10D7,          // unorm8, snorm8, uint8, int8
    0x10D3, 0x10D1, 0x10DB, 0x10D8, 0x10DD,  // unorm16, snorm16, uint16, int16, float16
    0x10DC, 0x10D9, 0x10DE,                  // uint32, int32, float32
};

inline std::uint32_t channel_data_type(ChannelType type) {
    return channel_data_types.at(static_cast<std::size_t>(type));
}

/// `CL_R`, `CL_RG` or `CL_RGBA`.
inline std::uint32_t channel_order(unsigned channels) {
    return channels == 1 ? 0x10B0 : channels == 2 ? 0x10B2 : 0x10B5;
}

}  // namespace rondo::backend
