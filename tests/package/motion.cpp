// The ring loop, as a user's program. Frame k is flat k², so the motion is 2k - 1.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <rondo/rondo.hpp>
#include <vector>

int main() {
    constexpr std::size_t frame_size = 1001;
    const rondo::Device device = rondo::Device::open();
    const rondo::Queue queue(device);
    const rondo::Program program(device, R"(
        #include <rondo/ring.cl>
        kernel void motion(global const uchar* frames, RondoRingIndex index, global uchar* out) {
            size_t i = get_global_id(0);
            out[i] = abs_diff(frames[rondo_ring_offset(index, 0) + i], frames[rondo_ring_offset(index, 1) + i]);
        })");

    const rondo::HostPool<std::uint8_t> pool(device, frame_size, {.alignment = 16, .padding = 16});
    rondo::Ring<std::uint8_t> ring(queue, 2, frame_size);
    const rondo::Buffer<std::uint8_t> out(device, frame_size);
    for (int k = 0; k <= 10; ++k) {
        const auto frame = pool.acquire();
        std::fill(frame.begin(), frame.end(), k * k);
        ring.push(frame);
        const auto window = ring.window();
        queue.launch(program.kernel("motion"), {frame_size}, window.frames, window.index, out);
    }

    std::vector<std::uint8_t> motion(frame_size);
    queue.read(out, motion);
    if (motion == std::vector<std::uint8_t>(frame_size, 19)) return 0;
    std::cerr << "the motion from frame 9 to frame 10 is not 19 everywhere\n";
    return 1;
}
