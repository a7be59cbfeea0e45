#pragma once

#include "owned.hpp"
#include "rondo/device.hpp"

namespace rondo::gstreamer {

/// Gives system memory that is pinned for `device`, from a HostPool of about the size that was last asked for.
Owned<GstAllocator> make_pinned_allocator(const Device& device);

/// Makes `allocator`, and an unbounded video pool over it, the first choices of an allocation query. The alignment and
/// padding that the query asks for already are kept.
///
/// @returns false if the query's caps are not those of video.
bool put_first(GstQuery* allocation, GstAllocator* allocator);

}  // namespace rondo::gstreamer
