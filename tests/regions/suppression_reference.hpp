#pragma once

#include <algorithm>
#include <numeric>

#include "regions/region_support.hpp"

namespace rondo::test {

/// Boxes in clusters, as a detector gives them. Half lie on whole pixels, where overlaps and scores are often equal.
struct Candidates {
    Candidates(std::uint32_t seed, std::size_t count, std::size_t frames, std::size_t kinds) {
        Dice dice(seed);
        for (std::size_t i = 0; i < count; ++i) {
            const auto number = [&](std::size_t most) {
                return i % 2 == 0 ? static_cast<float>(dice.below(most))
                                  : static_cast<float>(dice.below(64 * most)) / 64;
            };
            const auto cluster = static_cast<float>(dice.below(1 + count / 40) * 9);
            regions.push_back({static_cast<std::uint32_t>(dice.below(frames)), cluster + number(6), number(6),
                               4 + number(8), 4 + number(8)});
            scores.push_back(number(100) / 100 - 0.1F);
            classes.push_back(static_cast<std::uint32_t>(dice.below(kinds)));
        }
    }

    /// The indices that greedy suppression keeps, the best first.
    std::vector<std::uint32_t> kept(const video::SuppressionOptions& options) const {
        std::vector<std::uint32_t> order(regions.size());
        std::iota(order.begin(), order.end(), 0);
        std::erase_if(order, [&](std::uint32_t i) { return !(scores[i] >= options.least_score); });
        std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return scores[i]; });
        std::vector<std::uint32_t> chosen;
        for (const std::uint32_t i : order) {
            const auto beats = [&](std::uint32_t j) {
                const video::Region& a = regions[i];
                const video::Region& b = regions[j];
                if (a.frame != b.frame || classes[i] != classes[j]) return false;
                const float across = std::min(a.x + a.width, b.x + b.width) - std::max(a.x, b.x);
                const float down = std::min(a.y + a.height, b.y + b.height) - std::max(a.y, b.y);
                return across > 0 && down > 0 &&
                       across * down / (a.width * a.height + b.width * b.height - across * down) > options.overlap;
            };
            if (std::ranges::none_of(chosen, beats)) chosen.push_back(i);
        }
        return chosen;
    }

    std::vector<video::Region> regions;
    std::vector<float> scores;
    std::vector<std::uint32_t> classes;
};

}  // namespace rondo::test
