#include "video/overlap.hpp"

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <tuple>
#include <utility>

#include "rondo/library/checks.hpp"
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

/// A plane's memory, from its first byte to its last.
struct Bounds {
    std::uint64_t begin;
    std::uint64_t end;
    std::uintptr_t space;

    bool meets(const Bounds& other) const { return space == other.space && begin < other.end && other.begin < end; }
};

/// Most planes are far apart, and their bounds show that quickly.
class PlaneBounds {
public:
    template <class Bytes>
    explicit PlaneBounds(const Frame<Bytes>& frame) {
        for (const Plane<Bytes>& plane : frame.planes()) {
            const auto [space, offset] = library::address_of(plane.bytes);
            Bounds& next = bounds_[count_++];
            next.space = space;
            next.begin = offset;
            next.end = offset + plane.bytes.size();
        }
    }

    std::size_t size() const { return count_; }
    const Bounds& operator[](std::size_t plane) const { return bounds_[plane]; }

private:
    std::array<Bounds, max_planes> bounds_;
    std::size_t count_ = 0;
};

/// A plane of a batch, from its first byte to its last.
struct PlaneExtent {
    library::Address begin;
    library::Address end;
    std::size_t frame;
    bool is_output;
};

using PlaneExtents = boost::container::small_vector<PlaneExtent, 32>;

template <class Bytes>
void add_extents(PlaneExtents& extents, const Frame<Bytes>& frame, std::size_t index, bool is_output) {
    if (frame.empty()) return;
    for (const Plane<Bytes>& plane : frame.planes()) {
        const library::Address begin = library::address_of(plane.bytes);
        extents.push_back({begin, {begin.space, begin.offset + plane.bytes.size()}, index, is_output});
    }
}

/// At least one of the two is an output's.
BatchOverlap pair_of(const PlaneExtent& a, const PlaneExtent& b) {
    const bool a_leads = std::tie(a.is_output, a.frame) > std::tie(b.is_output, b.frame);
    const PlaneExtent& other = a_leads ? b : a;
    return {a_leads ? a.frame : b.frame, other.frame, other.is_output};
}

bool comes_before(const BatchOverlap& a, const BatchOverlap& b) {
    return std::tie(a.output, a.other, a.other_is_output) < std::tie(b.output, b.other, b.other_is_output);
}

}  // namespace

bool overlap(const ConstDeviceFrame& a, const DeviceFrame& b) {
    const PlaneBounds of_a(a);
    const PlaneBounds of_b(b);
    for (std::size_t i = 0; i < of_a.size(); ++i) {
        for (std::size_t j = 0; j < of_b.size(); ++j) {
            if (of_a[i].meets(of_b[j]) && share_a_sample(rows_of(a, i), rows_of(b, j))) return true;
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

std::optional<BatchOverlap> first_overlap(FrameList inputs, std::span<const DeviceFrame> outputs) {
    PlaneExtents extents;
    for (std::size_t i = 0; i < inputs.size(); ++i) add_extents(extents, inputs[i], i, false);
    for (std::size_t i = 0; i < outputs.size(); ++i) add_extents(extents, outputs[i], i, true);
    std::sort(extents.begin(), extents.end(), [](const auto& a, const auto& b) { return a.begin < b.begin; });

    std::optional<BatchOverlap> first;
    // Drops the open extents that end before `next`, and compares it with the others.
    const auto compare = [&](PlaneExtents& open, const PlaneExtent& next) {
        const auto has_ended = [&](const PlaneExtent& extent) { return extent.end <= next.begin; };
        open.erase(std::remove_if(open.begin(), open.end(), has_ended), open.end());
        for (const PlaneExtent& extent : open) {
            const BatchOverlap pair = pair_of(extent, next);
            if ((pair.other_is_output && pair.other == pair.output) || (first && !comes_before(pair, *first))) continue;
            const ConstDeviceFrame other = pair.other_is_output ? outputs[pair.other] : inputs[pair.other];
            if (overlap(other, outputs[pair.output])) first = pair;
        }
    };
    PlaneExtents open_inputs;
    PlaneExtents open_outputs;
    for (const PlaneExtent& next : extents) {
        compare(open_outputs, next);
        if (next.is_output) compare(open_inputs, next);
        (next.is_output ? open_outputs : open_inputs).push_back(next);
    }
    return first;
}

void check_planes_apart(const char* action, const DeviceFrame& out) {
    const PlaneBounds bounds(out);
    for (std::size_t i = 0; i < bounds.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (bounds[i].meets(bounds[j]) && share_a_sample(rows_of(out, i), rows_of(out, j))) {
                detail::refuse("{}: planes {} and {} of the output overlap; give each its own memory", action, j, i);
            }
        }
    }
}

}  // namespace rondo::video
