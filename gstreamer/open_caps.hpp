#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "owned.hpp"
#include "rondo/video/chain.hpp"

namespace rondo::gstreamer {

/// What a chain does to caps that are not fixed yet. A Conversion has the last word.
class OpenCaps {
public:
    explicit OpenCaps(const video::Chain& chain);

    bool has_convert() const { return pixels_.has_value(); }

    /// All that it may make of `inputs`.
    Owned<GstCaps> outputs_for(const GstCaps* inputs) const;
    /// The inputs that may give one of `outputs`: what the chain leaves alone is asked of the source.
    Owned<GstCaps> inputs_for(const GstCaps* outputs) const;

private:
    std::vector<const char*> changed_fields_;
    // These are set where the chain gives the same for every input.
    std::optional<video::PixelFormat> pixels_;
    std::optional<std::pair<int, int>> size_;
};

}  // namespace rondo::gstreamer
