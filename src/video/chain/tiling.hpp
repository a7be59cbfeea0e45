#pragma once

// The tiles of kernels/video/chain/filter.cl.

#include <span>

#include "video/chain/job.hpp"

namespace rondo::video::fusion {

/// The taps down that are summed at a time.
inline constexpr std::size_t down_block = 64;
/// How many sums of blocks across a group makes side by side.
inline constexpr std::size_t most_block_sums = 128;

/// The pixels that a work-item of a group sums down at a time.
constexpr std::size_t down_run(std::size_t channels) {
    return channels == 1 ? 16 : channels == 2 ? 8 : 4;
}

/// Sets the order of the sums, which depends on the filters alone, and tiles that fit local memory and keep the device
/// busy. The layers and the filters are those of the grid.
void choose_tiles(GridJob& grid, std::span<const Layer> layers, std::span<FilterJob> filters, const Tuning& tuning,
                  std::size_t compute_units);

/// After `choose_tiles`: see LaunchNeeds.
bool are_long(const GridJob& grid, std::span<const FilterJob> filters);

}  // namespace rondo::video::fusion
