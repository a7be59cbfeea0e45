#pragma once

// The launch shapes of reduce, scan, select, transform and histogram, for each class of device.

#include <cstddef>
#include <cstdint>

#include "algorithm/shape.hpp"

namespace rondo::algorithm {

/// `sum` is for the reductions whose order does not matter. It never has more groups than `reduce`.
enum class Table : std::uint8_t { sum, reduce, scan, select, transform, histogram };

struct TableRow {
    std::size_t group_size;
    std::size_t run_bytes;        ///< What a work-item takes at a time.
    std::size_t most_items;       ///< For small elements, which take a register each all the same.
    std::size_t groups_per_unit;  ///< For kernels whose groups take many tiles each.

    Shape shape(std::size_t element_size) const;
};

const TableRow& table_row(Table table, const DeviceInfo& info, const Tuning& tuning);

/// The elements that a work-item moves in one access: up to 16 bytes, and a divisor of `items`.
std::size_t pack_size(std::size_t items, std::size_t element_size);

}  // namespace rondo::algorithm
