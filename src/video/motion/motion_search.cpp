#include "video/motion/motion_search.hpp"

#include <algorithm>

#include "common/rounding.hpp"
#include "video/temporal/frame_arguments.hpp"

namespace rondo::video {

namespace {

/// A level is halved while both of its sides have this many pixels.
constexpr int least_halved_side = 24;
/// The patches of a smaller level overlap, or there would be too few.
constexpr int least_sparse_side = 64;
constexpr std::size_t node_terms = 14;
constexpr std::size_t node_margin = 8;

enum EarlierPass : std::uint8_t { no_pass, same_level, coarser_level };

NodeGrid grid_over(const FloatPlane& plane, int stride_bits, std::size_t start) {
    const std::size_t columns = divide_up(plane.width, std::size_t{1} << stride_bits);
    const std::size_t rows = divide_up(plane.height, std::size_t{1} << stride_bits);
    const std::size_t pitch = round_up(columns, 8) + 2 * node_margin;
    return {.origin = static_cast<std::int64_t>(start + node_margin),
            .layer = static_cast<std::int64_t>(pitch * rows),
            .pitch = static_cast<std::int32_t>(pitch),
            .columns = static_cast<std::int32_t>(columns),
            .rows = static_cast<std::int32_t>(rows),
            .stride_bits = stride_bits};
}

}  // namespace

MotionSearch::MotionSearch(const Queue& queue, std::size_t targets, const Program& program)
    : queue_(queue), targets_(targets), program_(program) {}

void MotionSearch::prepare(std::size_t width, std::size_t height, const SearchPlan& plan) {
    levels_.assign(1, FloatPlane(width, height));
    while (std::min(levels_.back().width, levels_.back().height) >= least_halved_side) {
        const FloatPlane fine = levels_.back();
        levels_.emplace_back(divide_up(fine.width, 2), divide_up(fine.height, 2), levels_.size() == 1 ? 0 : fine.end());
    }

    weights_ = plan.weights;
    stages_.clear();
    std::size_t floats = 0;
    const std::size_t finest = std::min(plan.finest_level, levels_.size() - 1);
    for (std::size_t level = levels_.size(); level-- > finest;) {
        SearchPass pass = plan.passes[std::min(level - finest, plan.passes.size() - 1)];
        if (std::min(levels_[level].width, levels_[level].height) < least_sparse_side) pass.stride_bits = 2;
        // The coarsest level is searched from rest, and then once more from starts far around.
        for (int turn = stages_.empty() ? 0 : 1; turn < 2; ++turn) {
            stages_.push_back({level, pass, grid_over(levels_[level], pass.stride_bits, floats)});
            floats += targets_ * node_terms * stages_.back().grid.layer;
        }
    }
    make_room(queue_.device(), nodes_, floats);
}

void MotionSearch::make_room_in(Pyramid& pyramid) const {
    make_room(queue_.device(), pyramid.whole, plane().end());
    if (levels_.size() > 1) make_room(queue_.device(), pyramid.halvings, levels_.back().end());
}

void MotionSearch::halve(const Pyramid& pyramid) const {
    const Kernel kernel = program_.kernel("halve");
    for (std::size_t level = 1; level < levels_.size(); ++level) {
        const FloatPlane& coarse = levels_[level];
        queue_.launch(kernel, row_range(kernel, divide_up(coarse.width, 8), coarse.height), pyramid.level(level - 1),
                      levels_[level - 1], pyramid.halvings, coarse);
    }
}

void MotionSearch::run(const Pyramid& from, std::span<const Pyramid* const> targets) const {
    if (targets.empty()) return;
    const Kernel match = program_.kernel("match_patches");
    const Kernel fit = program_.kernel("fit_models");
    const Stage* earlier = &stages_.front();
    for (const Stage& stage : stages_) {
        const auto target = [&](std::size_t i) { return targets[std::min(i, targets.size() - 1)]->level(stage.level); };
        const std::size_t rows = targets.size() * stage.grid.rows;
        const int earlier_kind = earlier == &stage               ? no_pass
                                 : earlier->level == stage.level ? same_level
                                                                 : coarser_level;
        queue_.launch(match, row_range(match, stage.grid.pitch, rows), from.level(stage.level), target(0), target(1),
                      target(2), levels_[stage.level], nodes_, earlier->grid, earlier_kind, stage.grid, targets.size(),
                      stage.pass, weights_);
        queue_.launch(fit, row_range(fit, stage.grid.columns, rows), nodes_, stage.grid, targets.size(), stage.pass,
                      weights_);
        earlier = &stage;
    }
}

}  // namespace rondo::video
