#include "video/temporal/frame_arguments.hpp"

#include <algorithm>

#include "core/refuse.hpp"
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

/// Crops side by side, or two fields, lie within each other's bytes but share no sample.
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

void check_planes_apart(const char* action, const DeviceFrame& out) {
    for (std::size_t i = 0; i < out.planes().size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (share_a_sample(rows_of(out, i), rows_of(out, j))) {
                detail::refuse("{}: planes {} and {} of the output overlap; give each its own memory", action, j, i);
            }
        }
    }
}

void check_apart(const char* action, const PlaneRows& in, const DeviceFrame& out) {
    for (std::size_t i = 0; i < out.planes().size(); ++i) {
        if (share_a_sample(in, rows_of(out, i))) {
            detail::refuse("{}: plane {} of the output overlaps the input; write to another frame", action, i);
        }
    }
}

}  // namespace

Components::Components(const FrameFormat& format) {
    const auto narrow = [](std::size_t value) { return static_cast<std::int32_t>(value); };
    const PixelInfo& info = pixel_info(format.pixels);
    count = narrow(info.component_count);
    bits = narrow(info.bits);
    shift = narrow(info.shift);
    for (std::size_t i = 0; i < info.component_count; ++i) {
        const auto [plane, offset, step] = info.components[i];
        at[i] = {narrow(plane), narrow(offset), narrow(step), narrow(format.plane_width(plane)),
                 narrow(format.plane_height(plane))};
    }
}

void Stack::add(std::size_t part_width, std::size_t part_height) {
    widths.at(static_cast<std::size_t>(count)) = static_cast<std::int32_t>(part_width);
    width = std::max(width, static_cast<std::int32_t>(part_width));
    height += static_cast<std::int32_t>(part_height);
    std::fill(ends.begin() + count, ends.end(), height);
    ++count;
}

void FrameArguments::add(const FrameWindow& window) {
    list_.emplace_back(window.frames());
    list_.emplace_back(window.index());
    for (const auto [offset, pitch] : window.layout().planes) {
        list_.emplace_back(static_cast<std::uint64_t>(offset));
        list_.emplace_back(static_cast<std::uint64_t>(pitch));
    }
}

Range padded_range(const Device& device, std::size_t across, std::size_t down) {
    const DeviceInfo& info = device.info();
    const std::size_t width = std::min({std::size_t{32}, info.max_group_size, info.max_group_extent[0]});
    const std::size_t height = std::min({std::size_t{4}, info.max_group_size / width, info.max_group_extent[1]});
    return Range(pieces(across, width) * width, pieces(down, height) * height).in_groups_of(width, height);
}

Range row_range(const Device& device, std::size_t across, std::size_t down) {
    if (device.info().type == DeviceType::cpu) return Range(1, down).in_groups_of(1, 1);
    return padded_range(device, across, down);
}

void check_integer_pixels(const char* action, const FrameFormat& format) {
    const SampleType sample = pixel_info(format.pixels).sample;
    if (sample != SampleType::uint8 && sample != SampleType::uint16) {
        detail::refuse("{}: the samples of {} are not integers; convert the frame with a Chain", action,
                       to_string(format));
    }
}

void check_output(const char* action, const ConstDeviceFrame& in, const DeviceFrame& out) {
    check_same_format(action, in.format(), out.format());
    check_planes_apart(action, out);
    for (std::size_t i = 0; i < in.planes().size(); ++i) check_apart(action, rows_of(in, i), out);
}

void check_output(const char* action, const FrameWindow& in, const DeviceFrame& out) {
    check_same_format(action, in.format(), out.format());
    check_planes_apart(action, out);
    const Buffer<const std::uint8_t> frames = in.frames();
    check_apart(action, {frames, frames.size(), frames.size(), 1}, out);
}

}  // namespace rondo::video
