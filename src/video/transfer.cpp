#include "rondo/video/transfer.hpp"

#include "library/kernel_files.hpp"
#include "video/format_checks.hpp"
#include "video/overlap.hpp"

namespace rondo::video {

namespace {

Extent plane_extent(const FrameFormat& format, std::size_t plane) {
    return {format.row_bytes(plane), format.plane_height(plane)};
}

template <class Bytes>
Pitch pitch_of(const Plane<Bytes>& plane) {
    return {magnitude(plane.pitch)};
}

Plane<Buffer<std::uint8_t>> scratch_plane(const Queue& queue, const Extent& extent) {
    return {queue.scratch<std::uint8_t>(extent.width() * extent.height()), static_cast<std::ptrdiff_t>(extent.width())};
}

template <class From>
void reverse_rows(const Queue& queue, const Plane<From>& from, const Plane<Buffer<std::uint8_t>>& to,
                  const Extent& extent) {
    const Kernel kernel = library::cached_file(queue.device(), "video/reverse_rows.cl").kernel("reverse_rows");
    queue.launch(kernel, {extent.width(), extent.height()}, from.bytes, from.pitch, to.bytes, to.pitch);
}

Event upload_plane(const Queue& queue, const Plane<HostView<const std::uint8_t>>& from,
                   const Plane<Buffer<std::uint8_t>>& to, const Extent& extent) {
    if (from.pitch >= 0) return queue.upload(from.bytes, to.bytes, extent, pitch_of(from), pitch_of(to));
    const auto reversed = scratch_plane(queue, extent);
    queue.upload(from.bytes, reversed.bytes, extent, pitch_of(from), pitch_of(reversed));
    reverse_rows(queue, reversed, to, extent);
    return queue.mark(Timing::off);
}

Event download_plane(const Queue& queue, const Plane<Buffer<const std::uint8_t>>& from,
                     const Plane<HostView<std::uint8_t>>& to, const Extent& extent) {
    if (to.pitch >= 0) return queue.download(from.bytes, to.bytes, extent, pitch_of(from), pitch_of(to));
    const auto reversed = scratch_plane(queue, extent);
    reverse_rows(queue, from, reversed, extent);
    return queue.download(reversed.bytes, to.bytes, extent, pitch_of(reversed), pitch_of(to));
}

}  // namespace

Event upload(const Queue& queue, const ConstHostFrame& from, const DeviceFrame& to) {
    check_same_format("video::upload", from.format(), to.format());
    check_planes_apart("video::upload", to);
    if (from.empty()) return queue.mark(Timing::off);
    Event last;
    for (std::size_t i = 0; i < from.planes().size(); ++i) {
        last = upload_plane(queue, from.plane(i), to.plane(i), plane_extent(from.format(), i));
    }
    return last;
}

Event download(const Queue& queue, const ConstDeviceFrame& from, const HostFrame& to) {
    check_same_format("video::download", from.format(), to.format());
    if (from.empty()) return queue.mark(Timing::off);
    Event last;
    for (std::size_t i = 0; i < from.planes().size(); ++i) {
        last = download_plane(queue, from.plane(i), to.plane(i), plane_extent(from.format(), i));
    }
    return last;
}

void copy(const Queue& queue, const ConstDeviceFrame& from, const DeviceFrame& to) {
    check_same_format("video::copy", from.format(), to.format());
    check_apart("video::copy", from, to);
    if (from.empty()) return;
    for (std::size_t i = 0; i < from.planes().size(); ++i) {
        queue.copy(from.plane(i).bytes, to.plane(i).bytes, plane_extent(from.format(), i), pitch_of(from.plane(i)),
                   pitch_of(to.plane(i)));
    }
}

}  // namespace rondo::video
