#include "video/presentation.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace rondo::video {

PixelAspect stretched(PixelAspect aspect, std::uint64_t across, std::uint64_t down) {
    if (!aspect.is_specified()) return aspect;
    across *= static_cast<std::uint64_t>(aspect.width);
    down *= static_cast<std::uint64_t>(aspect.height);
    const std::uint64_t common = std::gcd(across, down);
    const std::uint64_t excess = (std::max(across, down) / common - 1) / std::numeric_limits<int>::max() + 1;
    const auto term = [&](std::uint64_t whole) {
        return static_cast<int>(std::max<std::uint64_t>(whole / common / excess, 1));
    };
    return {term(across), term(down)};
}

}  // namespace rondo::video
