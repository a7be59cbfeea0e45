#pragma once

#include "rondo/video/pixel_format.hpp"

namespace rondo::video {

/// One member of every component, a hexadecimal digit each, for a kernel's macro.
inline unsigned digits_of(const PixelInfo& pixels, unsigned Component::* member) {
    unsigned digits = 0;
    for (std::size_t i = 0; i < pixels.component_count; ++i) digits |= pixels.components[i].*member << 4 * i;
    return digits;
}

}  // namespace rondo::video
