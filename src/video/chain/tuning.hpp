#pragma once

// How a class of device runs a chain's kernels. Every row of the table gives the same bytes.

#include <array>
#include <cstddef>

#include "rondo/device_info.hpp"

namespace rondo::video::fusion {

/// For sample.cl.
struct SampleTiles {
    std::size_t lines = 1;
    std::size_t run_length = 8;
    std::size_t runs_across = 32;  ///< In a group, at most its lanes.
    std::size_t height = 32;
};

struct Tuning {
    /// A group has `lanes * lines` work-items. A lone one moves vectors at any address; others move aligned words.
    std::size_t lanes = 1;
    std::size_t lines = 1;

    // runs.cl
    std::size_t run_tile_width = 0;
    std::size_t run_tile_height = 0;

    // filter.cl
    std::size_t filtered_columns = 0;
    std::size_t span_columns = 0;  ///< For a lone work-item, as the next two.
    std::size_t table_weights = 0;
    std::size_t tile_bands = 1;
    /// The bytes of the source that a work-item of a group has on their way at once, for short and long filters.
    std::array<std::size_t, 2> bytes_in_flight{};
    /// Tiles are made smaller while there are fewer for each compute unit.
    std::size_t busy_groups = 0;

    /// For regions with a filter that does not widen, and with one that does; for matrices; for coordinates.
    std::array<SampleTiles, 4> samples{};

    /// The allocations that one launch of a batch can take, and the most bytes of a kernel's arguments.
    std::size_t slots = 48;
    std::size_t argument_bytes = 1024;
    /// Whether one frame's planes in one allocation are passed as one buffer. NVIDIA's OpenCL takes long over each.
    bool shares_pointers = false;

    static Tuning of(const DeviceInfo& info);

    std::size_t group_size() const { return lanes * lines; }
    /// The nearest whose groups have at most this many work-items.
    Tuning within(std::size_t most_items) const;
};

}  // namespace rondo::video::fusion
