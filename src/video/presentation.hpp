#pragma once

// What a change of geometry does to the way that a frame is shown.

#include <cstdint>

#include "rondo/video/presentation.hpp"

namespace rondo::video {

/// After the even rows have become the odd ones.
constexpr Fields with_other_parity(Fields fields) {
    if (!is_interlaced(fields)) return fields;
    return fields == Fields::top_first ? Fields::bottom_first : Fields::top_first;
}

/// Of pixels that cover `across / down` times as much width for their height. It is in lowest terms, or as near as an
/// `int` comes. The factors are from 1 to 2^32.
PixelAspect stretched(PixelAspect aspect, std::uint64_t across, std::uint64_t down);

}  // namespace rondo::video
