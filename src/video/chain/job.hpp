#pragma once

// The structs of kernels/video/chain/job.cl and chain.cl, which say what their members mean, and the kernels' limits.

#include <array>
#include <cstddef>
#include <cstdint>

#include "video/kernel_planes.hpp"

namespace rondo::video::fusion {

inline constexpr std::size_t most_channels = 4;
inline constexpr std::size_t run_length = 8;
inline constexpr std::size_t tile_rows = 8;
inline constexpr std::size_t widest_tile = 256;
/// The columns of a tile's local memory: of source samples, and of resampled ones.
inline constexpr std::size_t span_columns = 512;
inline constexpr std::size_t filtered_columns = 384;
/// The taps that are summed at a time. One pixel's fit the span, in any format and at any alignment.
inline constexpr std::size_t tap_block = 120;
static_assert(tap_block * most_channels + run_length <= span_columns);

struct AxisJob {
    std::int32_t first_taps = 0;
    std::int32_t weights = 0;
    std::int32_t taps = 0;
};

struct FilterJob {
    AxisJob across;
    AxisJob down;
    std::int32_t row_pixels = 0;
    std::int32_t first_pixel = 0;
    std::int32_t kept_pixels = 0;
    std::array<float, 12> repeating_weights{};
};

struct GridJob {
    std::int32_t width = 0;
    std::int32_t height = 0;
    std::int32_t tile_width = 0;
    std::int32_t tile_rows = 0;
    std::int32_t left = 0;
    std::int32_t top = 0;
    std::int32_t right = 0;
    std::int32_t bottom = 0;
    std::array<FilterJob, 2> filters;
};

using AffineJob = std::array<std::array<float, most_channels + 1>, most_channels>;

struct Job {
    std::array<GridJob, 2> grids;
    AffineJob colour{};
    std::array<float, most_channels> fill{};
    std::array<float, most_channels> lowest{};
    std::array<float, most_channels> highest{};
};

struct MapJob {
    std::array<std::array<std::array<float, 3>, 2>, 2> position{};
    std::array<float, 2> frame_size{};
    AffineJob colour{};
};

struct Place {
    std::int64_t offset;
    std::uint64_t pitch;
    std::int64_t slot;
};

struct Entry {
    Place tables;
    std::array<Place, kernel_planes> sources;
    std::array<Place, kernel_planes> targets;
};

}  // namespace rondo::video::fusion
