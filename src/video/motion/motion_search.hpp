#pragma once

// The host's side of kernels/video/motion/search.cl: the search for motion that OpticalFlow and Denoiser share.

#include <span>
#include <vector>

#include "rondo/program.hpp"
#include "video/motion/planes.hpp"

namespace rondo::video {

/// A picture at each level: the whole in a buffer of its own, and its halvings.
struct Pyramid {
    Buffer<float> whole;
    Buffer<float> halvings;

    const Buffer<float>& level(std::size_t index) const { return index == 0 ? whole : halvings; }
};

/// Where a pass's nodes lie in their buffer.
struct NodeGrid {
    std::int64_t origin = 0;
    std::int64_t layer = 0;
    std::int32_t pitch = 0;
    std::int32_t columns = 0;
    std::int32_t rows = 0;
    std::int32_t stride_bits = 0;
};

/// How one level is searched. Lengths are in its pixels.
struct SearchPass {
    std::int32_t stride_bits = 2;  ///< Nodes are 4 or 8 pixels apart.
    std::int32_t rivals = 0;       ///< The starts that a patch tries beside its parent's: up to 16.
    std::int32_t steps = 1;        ///< The most times that a patch is compared on its way.
    std::int32_t radius = 2;       ///< A model is fitted to the patches up to `radius * gap` nodes away: at most 8.
    std::int32_t gap = 1;
    std::int32_t rounds = 1;  ///< Of the fit.
    float same_start = 0;     ///< A start within this squared distance of the best so far is not tried.
    float falloff = 0;        ///< In a fit, a patch n gaps away counts 1 / (1 + falloff * n^2).
    float rest = 0;  ///< Draws vectors that noise could explain to 0: one of so many squared deviations is halved.
};

/// How far the patches are believed. A patch's firmness is one over the variance of its vector.
struct SearchWeights {
    float rival_handicap = 0;     ///< The share by which a start must beat the parent's.
    float doubtful_firmness = 0;  ///< A patch with this counts half. Noise alone gives about 32.
    float most_firmness = 0;
    float disagreement = 0;  ///< The squared distance from a model at which a patch counts about a quarter.
    float slope_decay = 0;   ///< Draws a model's slopes to 0.
};

struct SearchPlan {
    std::size_t finest_level = 0;
    /// For the levels from the finest up. The last serves all that are coarser still.
    std::span<const SearchPass> passes;
    SearchWeights weights;
};

/// Searches from one picture to a few others at once.
class MotionSearch {
public:
    static constexpr std::size_t max_targets = 3;

    /// `program` has the kernels of kernels/video/motion/search.cl.
    MotionSearch(const Queue& queue, std::size_t targets, const Program& program);

    /// Comes before all else. Memory only grows. A picture that is too small for the plan's finest level is searched at
    /// the coarsest that it has.
    void prepare(std::size_t width, std::size_t height, const SearchPlan& plan);

    /// Of the whole picture.
    const FloatPlane& plane() const { return levels_.front(); }
    void make_room_in(Pyramid& pyramid) const;
    /// Queues the making of the halvings from the whole.
    void halve(const Pyramid& pyramid) const;

    void run(const Pyramid& from, std::span<const Pyramid* const> targets) const;

    /// The result, with a grid for each target.
    const Buffer<float>& nodes() const { return nodes_; }
    const NodeGrid& grid() const { return stages_.back().grid; }
    std::size_t finest_level() const { return stages_.back().level; }

    const Queue& queue() const { return queue_; }
    const Program& program() const { return program_; }

private:
    struct Stage {
        std::size_t level = 0;
        SearchPass pass;
        NodeGrid grid;
    };

    Queue queue_;
    std::size_t targets_;
    Program program_;
    std::vector<FloatPlane> levels_;
    std::vector<Stage> stages_;  ///< From coarse to fine.
    SearchWeights weights_;
    Buffer<float> nodes_;
};

}  // namespace rondo::video
