#pragma once

#include <array>
#include <cstddef>

// 4:2:0 frames go up, are averaged three at a time, and come down.
//
// The `raw` peers are the bus's ceiling: pinned copies both ways at once, with no kernel and no order between them.
// The `naive` peers are the usual loop: allocate, copy pageable memory, launch, copy back, free.
namespace rondo::bench::stream {

struct StreamCase {
    const char* name;
    std::size_t frame_bytes;
};

constexpr std::array<StreamCase, 2> stream_cases{
    {{"stream/1080p", 1920 * 1080 * 3 / 2}, {"stream/4K", 3840 * 2160 * 3 / 2}}};

/// Each run starts and ends with an idle device, so it is long enough to make that about 1% of the time.
constexpr std::size_t frames = 100;
constexpr std::size_t naive_frames = 4;
constexpr std::size_t depth = 3;
constexpr std::size_t bytes_per_item = 16;
/// The raw peers go round this many frames each way, as any stream must.
constexpr std::size_t raw_slots = 4;

}  // namespace rondo::bench::stream
