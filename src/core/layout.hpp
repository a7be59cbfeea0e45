#pragma once

// The geometry of pitched transfers.

#include <cstddef>
#include <cstdint>

#include "backends/backend.hpp"

namespace rondo::detail {

/// The bytes of `region`, whose elements have `element_size`.
backend::Box box_of(const char* action, const Extent& region, std::size_t element_size);

inline bool is_empty(const backend::Box& box) {
    return box.row_bytes == 0 || box.rows == 0 || box.slices == 0;
}

/// Where a box lies on one side of a transfer.
struct Layout {
    /// Fills in the packed pitches, and checks that the box lies within the `available` bytes of `side`.
    Layout(const char* action, const char* side, const backend::Box& box, Pitch given, std::size_t available);

    std::size_t offset(std::size_t row, std::size_t slice) const { return row * pitch.row + slice * pitch.slice; }

    Pitch pitch;
    std::size_t reach = 0;  ///< From the first byte to the end of the last row.
};

/// Whether a box at `a` and a box at `b` share a byte.
bool boxes_overlap(const backend::Box& box, std::uint64_t a, const Layout& a_layout, std::uint64_t b,
                   const Layout& b_layout);

/// One call to a driver.
struct Part {
    backend::Box box;
    std::size_t from_offset = 0;
    Pitch from_pitch;
    std::size_t to_offset = 0;
    Pitch to_pitch;
};

/// Covers a box that is not empty with as few parts as drivers allow: one, but for a slice pitch that is no multiple of
/// the row pitch, or a row pitch above `max_row_pitch`.
template <class Visit>
void for_each_part(const backend::Box& box, const Layout& from, const Layout& to, std::size_t max_row_pitch,
                   Visit visit) {
    const std::size_t bytes = box.row_bytes * box.rows * box.slices;
    if (from.reach == bytes && to.reach == bytes) {
        visit(Part{{bytes}, 0, {bytes, bytes}, 0, {bytes, bytes}});
        return;
    }
    const bool rows_at_once = from.pitch.row <= max_row_pitch && to.pitch.row <= max_row_pitch;
    const bool slices_at_once =
        rows_at_once && from.pitch.slice % from.pitch.row == 0 && to.pitch.slice % to.pitch.row == 0;
    const backend::Box each{box.row_bytes, rows_at_once ? box.rows : 1, slices_at_once ? box.slices : 1};
    const auto pitch_of = [&](const Layout& side) {
        return slices_at_once ? side.pitch : Pitch{side.pitch.row, side.pitch.row * each.rows};
    };
    for (std::size_t slice = 0; slice < box.slices; slice += each.slices) {
        for (std::size_t row = 0; row < box.rows; row += each.rows) {
            visit(Part{each, from.offset(row, slice), pitch_of(from), to.offset(row, slice), pitch_of(to)});
        }
    }
}

}  // namespace rondo::detail
