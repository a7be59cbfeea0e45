#pragma once

#include <cstddef>
#include <cstdint>

#include "rondo/export.hpp"

namespace rondo {

/// How a channel is stored. `unorm` and `snorm` are integers that a kernel sees as floats in [0, 1] and [-1, 1].
enum class ChannelType : std::uint8_t {
    unorm8,
    snorm8,
    uint8,
    int8,
    unorm16,
    snorm16,
    uint16,
    int16,
    float16,
    uint32,
    int32,
    float32,
};

struct RONDO_API ImageFormat {
    ChannelType type = ChannelType::float32;
    unsigned channels = 1;  ///< 1 (R), 2 (RG) or 4 (RGBA).

    std::size_t texel_bytes() const;

    friend bool operator==(const ImageFormat&, const ImageFormat&) = default;
};

}  // namespace rondo
