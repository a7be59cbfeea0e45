#pragma once

// How a kernel does a pass on one class of device. See kernels/video/chain/job.cl for grids and layers.

#include <array>
#include <cstdint>

#include "video/chain/pass.hpp"
#include "video/chain/tuning.hpp"

namespace rondo::video::fusion {

inline constexpr std::size_t most_layers = 4;

/// See the files of these names. `filter` can do anything but a Sample, and the first three are quicker.
enum class Method : std::uint8_t { runs, blur, gather, filter, sample };

/// What one grid takes from one layer of the source.
struct Layer {
    std::size_t grid = 0;
    std::size_t index = 0;
    unsigned components = 0;  ///< A bit each.
    bool is_weighed = false;
    bool is_smoothed = false;
    std::array<bool, 2> takes_one_tap{};  ///< Along the source's axes, but for any smoothing.

    /// 1 for subsampled chroma.
    std::size_t kind() const { return index % 2; }
    std::size_t channels() const;
};

struct Structure {
    Structure(const Pass& pass, const Tuning& chosen);

    Tuning tuning;
    Method method = Method::filter;
    std::size_t grid_count = 1;
    /// Those that are used, by grid and then by index.
    std::vector<Layer> layers;

    std::size_t lines = 1;
    /// Those of a filter's second kernel: see filter_lanes.cl.
    std::size_t lines_for_long_filters = 1;
    /// The samples that a work-item stores at a time.
    std::size_t run_length = 8;
    /// In the output's samples; for Method::filter they depend on the sizes instead.
    std::size_t tile_width = 0;
    std::size_t tile_height = 0;

    std::size_t group_size(bool has_long_filters) const {
        return tuning.lanes * (has_long_filters ? lines_for_long_filters : lines);
    }
    bool filters_in_groups() const { return method == Method::filter && tuning.lanes > 1; }
};

}  // namespace rondo::video::fusion
