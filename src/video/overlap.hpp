#pragma once

// Crops side by side, or two fields, lie within each other's bytes. Frames overlap only where they share a sample.

#include "core/refuse.hpp"
#include "rondo/video/frame.hpp"

namespace rondo::video {

bool overlap(const ConstDeviceFrame& a, const DeviceFrame& b);
bool overlap(const Buffer<const std::uint8_t>& memory, const DeviceFrame& frame);

/// @throws InvalidArgument, naming `action`, if two planes of `out` overlap.
void check_planes_apart(const char* action, const DeviceFrame& out);

/// The same, and if `out` overlaps `in`.
template <class Input>
void check_apart(const char* action, const Input& in, const DeviceFrame& out) {
    check_planes_apart(action, out);
    if (overlap(in, out)) detail::refuse("{}: the output overlaps the input; write to another frame", action);
}

}  // namespace rondo::video
