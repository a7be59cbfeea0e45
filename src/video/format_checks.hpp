#pragma once

#include "rondo/video/frame_format.hpp"

namespace rondo::video {

/// @throws InvalidArgument, naming `action`, for an unknown pixel format or colour, or a side past the limit.
void check_format(const char* action, const FrameFormat& format);

/// Whether the same samples are the same picture in both: parts of the colour that the pixel format lacks are ignored.
bool equivalent(const FrameFormat& a, const FrameFormat& b);

/// @throws InvalidArgument, naming `action` and both formats, unless they are equivalent.
void check_same_format(const char* action, const FrameFormat& a, const FrameFormat& b);

/// `(rows - 1) * |pitch| + row_bytes`, or 0 for an empty frame. A pitch of 0 is packed.
///
/// @throws InvalidArgument for a pitch shorter than a row, or one that overflows.
std::size_t plane_bytes(const char* action, const FrameFormat& format, std::size_t plane, std::ptrdiff_t pitch);

inline std::size_t magnitude(std::ptrdiff_t pitch) {
    const auto bits = static_cast<std::size_t>(pitch);
    return pitch < 0 ? 0 - bits : bits;
}

}  // namespace rondo::video
