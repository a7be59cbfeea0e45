#pragma once

// The `.cube` format of Adobe's specification 1.0, with DaVinci Resolve's input ranges and shapers.

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

namespace rondo::video {

struct CubeTable {
    bool is_3d = false;
    std::size_t side = 0;
    std::size_t first_entry = 0;
    /// The R, G and B of the first and the last entry along each axis.
    std::array<float, 3> lowest{};
    std::array<float, 3> highest{1, 1, 1};

    std::size_t entry_count() const { return is_3d ? side * side * side : side; }
};

struct Cube {
    /// In the order that they apply.
    std::vector<CubeTable> tables;
    /// R, G, B and a 0 for each entry.
    std::vector<float> entries;
};

/// @throws CorruptData, naming `source` and the line.
Cube parse_cube(std::string_view text, std::string_view source);

}  // namespace rondo::video
