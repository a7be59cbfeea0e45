#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "backends/backend.hpp"
#include "rondo/range.hpp"

namespace rondo::detail {

using Size3 = std::array<std::size_t, 3>;

/// How a range runs: the size of its groups, and the native launches that cover it.
class Grid {
public:
    /// @throws InvalidArgument for a group size that the range, the kernel or the device rules out.
    Grid(const Range& range, const backend::Function& function, const DeviceInfo& device, const Size3& max_groups);

    const Size3& group_size() const { return group_size_; }
    bool is_one_piece() const { return is_one_piece_; }

    /// Calls `visit` with each piece and its number of groups. An empty range has none.
    template <class Visit>
    void for_each_piece(Visit visit) const {
        if (is_one_piece_) return visit(whole(), groups_);
        Size3 first{};
        for (first[2] = 0; first[2] < groups_[2]; first[2] += step(2, first)) {
            for (first[1] = 0; first[1] < groups_[1]; first[1] += step(1, first)) {
                for (first[0] = 0; first[0] < groups_[0]; first[0] += step(0, first)) {
                    visit(piece_at(first), Size3{step(0, first), step(1, first), step(2, first)});
                }
            }
        }
    }

private:
    std::size_t step(std::size_t dimension, const Size3& first) const {
        const std::size_t end = first[dimension] < edge_[dimension] ? edge_[dimension] : groups_[dimension];
        return std::min(piece_groups_[dimension], end - first[dimension]);
    }
    void plan_pieces(const Size3& max_groups, bool sets_edges_apart);
    backend::RangePiece whole() const;
    backend::RangePiece piece_at(const Size3& first_group) const;

    const Range& range_;
    Size3 group_size_{};
    Size3 groups_{};
    bool is_padded_ = false;  ///< Whether the last groups have more work-items than the range.
    bool is_one_piece_ = false;
    // Only where there are several pieces.
    Size3 piece_groups_{};
    Size3 edge_{};  ///< A group at which a new piece starts.
};

}  // namespace rondo::detail
