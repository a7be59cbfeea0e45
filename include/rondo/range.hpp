#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>

#include "rondo/extent.hpp"

namespace rondo {

/// The work-items of a launch, in one to three dimensions. Exactly these run, however many they are.
class Range {
public:
    template <std::integral... Sizes>
        requires std::constructible_from<Extent, Sizes...>
    Range(Sizes... sizes) : size_(sizes...) {}
    Range(const Extent& size) : size_(size) {}

    /// Sets the work-group's size, of which the range must be a multiple. Without it, Rondo chooses.
    template <class... Sizes>
        requires std::constructible_from<Extent, Sizes...>
    [[nodiscard]] Range in_groups_of(Sizes... sizes) const {
        Range range = *this;
        range.group_ = Extent(sizes...);
        return range;
    }

    /// Sets the first global id of each dimension.
    template <std::integral... Ids>
        requires std::constructible_from<Extent, Ids...>
    [[nodiscard]] Range starting_at(Ids... ids) const {
        Range range = *this;
        range.offset_ = {detail::to_extent(ids)...};
        return range;
    }

    const Extent& size() const { return size_; }
    const std::optional<Extent>& group() const { return group_; }
    const std::array<std::size_t, 3>& offset() const { return offset_; }

private:
    Extent size_;
    std::optional<Extent> group_;
    std::array<std::size_t, 3> offset_{};
};

}  // namespace rondo
