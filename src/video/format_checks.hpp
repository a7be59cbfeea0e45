#pragma once

#include "rondo/video/frame_format.hpp"

namespace rondo::video {

/// @throws InvalidArgument, naming `action`, for a part that makes no sense, or a side past the limit.
void check_format(const char* action, const FrameFormat& format);

/// Whether the pixel format and the size are the same, and those of the matrix, range and siting that it has.
bool have_same_coding(const FrameFormat& a, const FrameFormat& b);
/// Whether the primaries and the transfer are the same, where both are specified.
bool have_same_light(const FrameFormat& a, const FrameFormat& b);
/// Whether the same samples are the same picture in both: they have the same coding, and differ in nothing specified.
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
