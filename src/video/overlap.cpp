#include "video/overlap.hpp"

#include "video/format_checks.hpp"

namespace rondo::video {

namespace {

struct PlaneRows {
    Buffer<const std::uint8_t> bytes;
    std::size_t pitch;
    std::size_t row_bytes;
    std::size_t count;

    Buffer<const std::uint8_t> operator[](std::size_t y) const { return bytes.slice(y * pitch, row_bytes); }
};

template <class Bytes>
PlaneRows rows_of(const Frame<Bytes>& frame, std::size_t plane) {
    return {frame.plane(plane).bytes, magnitude(frame.plane(plane).pitch), frame.format().row_bytes(plane),
            frame.format().plane_height(plane)};
}

bool share_a_sample(const PlaneRows& a, const PlaneRows& b) {
    if (!a.bytes.overlaps(b.bytes)) return false;
    std::size_t next = 0;  // the first row of b that does not end before the row of a
    for (std::size_t y = 0; y < a.count; ++y) {
        const Buffer<const std::uint8_t> rest = a.bytes.slice(y * a.pitch, a.bytes.size() - y * a.pitch);
        if (!rest.overlaps(b.bytes)) return false;
        while (next < b.count && !rest.overlaps(b[next])) ++next;
        if (next == b.count) return false;
        if (a[y].overlaps(b[next])) return true;
    }
    return false;
}

/// Most planes are far apart, and that is quickly seen.
template <class Bytes>
bool planes_meet(const Frame<Bytes>& a, std::size_t i, const DeviceFrame& b, std::size_t j) {
    return a.plane(i).bytes.overlaps(b.plane(j).bytes) && share_a_sample(rows_of(a, i), rows_of(b, j));
}

}  // namespace

bool overlap(const ConstDeviceFrame& a, const DeviceFrame& b) {
    for (std::size_t i = 0; i < a.planes().size(); ++i) {
        for (std::size_t j = 0; j < b.planes().size(); ++j) {
            if (planes_meet(a, i, b, j)) return true;
        }
    }
    return false;
}

bool overlap(const Buffer<const std::uint8_t>& memory, const DeviceFrame& frame) {
    for (std::size_t i = 0; i < frame.planes().size(); ++i) {
        if (share_a_sample({memory, memory.size(), memory.size(), 1}, rows_of(frame, i))) return true;
    }
    return false;
}

void check_planes_apart(const char* action, const DeviceFrame& out) {
    for (std::size_t i = 0; i < out.planes().size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (planes_meet(out, i, out, j)) {
                detail::refuse("{}: planes {} and {} of the output overlap; give each its own memory", action, j, i);
            }
        }
    }
}

}  // namespace rondo::video
