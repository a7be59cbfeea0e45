#pragma once

#include <string>
#include <vector>

#include "ffmpeg/av.hpp"
#include "rondo/ffmpeg/properties.hpp"

/// What a video has beside its pictures and their tags.
struct [[gnu::visibility("hidden")]] rondo::detail::VideoExtras {
    /// How the picture is laid out for the eyes: in stereo, or on a sphere.
    struct Layout {
        AVPacketSideDataType type{};
        std::vector<std::byte> bytes;
    };

    std::vector<Layout> layouts;
    /// The names of what no Writer carries: "the Dolby Vision record".
    std::vector<std::string> left_behind;
};

namespace rondo::ffmpeg {

using SharedExtras = std::shared_ptr<const detail::VideoExtras>;

/// Those of a stream; null if it has none.
SharedExtras extras_of(const AVStream& stream);
/// `known`, with what `frame` adds. It is the same object if that is nothing.
SharedExtras with_extras_of(const AVFrame& frame, const SharedExtras& known);
/// `known` with one more name of something lost.
SharedExtras with_loss(const SharedExtras& known, std::string_view name);

/// "the stereo 3D layout"
std::string_view layout_name(AVPacketSideDataType type);

}  // namespace rondo::ffmpeg
