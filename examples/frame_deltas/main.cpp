// Compresses video frames as differences from the frame before, and gets them back exactly.

#include <fmt/format.h>

#include <rondo/lz4.hpp>
#include <utility>
#include <vector>

#include "example.hpp"

namespace {

constexpr std::size_t width = 640;
constexpr std::size_t height = 360;
constexpr std::size_t frame_size = width * height;
constexpr int frame_count = 24;

using Bytes = std::vector<std::uint8_t>;
using DeviceBytes = rondo::Buffer<std::uint8_t>;

Bytes to_host(const rondo::Queue& queue, const DeviceBytes& buffer) {
    Bytes bytes(buffer.size());
    queue.read(buffer, bytes);
    return bytes;
}

void frame_deltas(const rondo::Device& device) {
    const rondo::Queue queue(device);
    const rondo::Program program(device, example::source("frame_deltas/deltas.cl"));
    DeviceBytes now(device, frame_size);
    DeviceBytes before(device, frame_size);
    const DeviceBytes difference(device, frame_size);
    const DeviceBytes packed(device, rondo::lz4::compress_bound(frame_size));

    std::vector<Bytes> originals;
    std::vector<Bytes> recording;
    std::size_t bytes_as_frames = 0;
    std::size_t bytes_as_differences = 0;
    queue.fill(before, 0);
    for (int time = 0; time < frame_count; ++time) {
        queue.launch(program.kernel("draw"), {width, height}, now, time);
        originals.push_back(to_host(queue, now));
        bytes_as_frames += rondo::lz4::compress(queue, now, packed);

        queue.launch(program.kernel("subtract"), {frame_size}, now, before, difference);
        const std::size_t size = rondo::lz4::compress(queue, difference, packed, {.checksums = {.blocks = true}});
        recording.push_back(to_host(queue, packed.slice(0, size)));
        bytes_as_differences += size;
        std::swap(now, before);
    }

    std::vector<Bytes> restored;
    queue.fill(now, 0);
    for (const Bytes& stored : recording) {
        queue.write(stored, packed);
        rondo::lz4::decompress(queue, packed.slice(0, stored.size()), difference);
        queue.launch(program.kernel("add"), {frame_size}, difference, now);
        restored.push_back(to_host(queue, now));
    }

    example::check(bytes_as_differences < bytes_as_frames,
                   fmt::format("{} bytes of video take {} as frames, and {} as differences", frame_count * frame_size,
                               bytes_as_frames, bytes_as_differences));
    example::check(restored == originals, fmt::format("all {} frames come back exactly", frame_count));
}

}  // namespace

int main() {
    return example::run(frame_deltas);
}
