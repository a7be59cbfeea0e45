#pragma once

// Tables of Rondo's names beside GStreamer's. Where a name is there twice, its first row counts.

#include <cstddef>
#include <optional>
#include <utility>

namespace rondo::gstreamer {

template <class Ours, class Theirs, std::size_t Rows>
std::optional<Ours> ours_for(const std::pair<Ours, Theirs> (&table)[Rows], Theirs name) {
    for (const auto& [ours, theirs] : table) {
        if (theirs == name) return ours;
    }
    return std::nullopt;
}

template <class Ours, class Theirs, std::size_t Rows>
std::optional<Theirs> theirs_for(const std::pair<Ours, Theirs> (&table)[Rows], Ours name) {
    for (const auto& [ours, theirs] : table) {
        if (ours == name) return theirs;
    }
    return std::nullopt;
}

}  // namespace rondo::gstreamer
