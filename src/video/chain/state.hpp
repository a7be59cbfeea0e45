#pragma once

// What a Chain and its copies share: the stages, and the plans last used.

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "video/chain/plan.hpp"
#include "video/chain/stage.hpp"

namespace rondo::detail {

class ChainState {
public:
    using Launch = video::fusion::Launch;
    using Plan = video::fusion::Plan;
    using Tuning = video::fusion::Tuning;

    static constexpr std::size_t max_plans = 256;

    explicit ChainState(std::vector<std::shared_ptr<const ChainStage>> stages) : stages_(std::move(stages)) {}

    static ChainState& of(const video::Chain& chain) { return *chain.state_; }
    static video::fusion::Parameters parameters_of(const video::Chain& chain) { return chain.parameters_; }

    const std::vector<std::shared_ptr<const ChainStage>>& stages() const { return stages_; }

    /// No lock is held while one is made, so two threads may both make it.
    std::shared_ptr<const Plan> plan(const Device& device, const video::FrameFormat& input, Launch launch);
    /// Compiles the kernels for frames of `pixels` that have no description.
    void compile(const Device& device, video::PixelFormat pixels, Launch launch) const;
    /// The steps for such frames.
    video::fusion::Lowering sketch(video::PixelFormat pixels) const;

    /// These stages, and then those that make their result for `input` into `output`.
    std::shared_ptr<ChainState> fitted(const video::FrameFormat& input, const video::FrameFormat& output);

    /// Makes a chain that has not yet run take another class of device's tuning.
    void force_tuning(const Tuning& tuning) { forced_tuning_ = tuning; }

private:
    struct KeptPlan {
        video::FrameFormat input;
        Launch launch;
        Device device;
        std::shared_ptr<const Plan> plan;
    };

    struct KeptFit {
        video::FrameFormat input;
        video::FrameFormat output;
        std::shared_ptr<ChainState> state;
    };

    Tuning tuning_for(const Device& device) const { return forced_tuning_.value_or(Tuning::of(device.info())); }

    std::vector<std::shared_ptr<const ChainStage>> stages_;
    std::vector<std::shared_ptr<const ChainStage>> ending_;  ///< Of one that is `fitted`.
    std::optional<Tuning> forced_tuning_;

    std::mutex mutex_;
    std::list<KeptPlan> plans_;  ///< The last used comes first.
    std::list<KeptFit> fits_;    ///< The newest comes first.
};

}  // namespace rondo::detail
