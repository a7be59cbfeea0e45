#pragma once

// What a Chain and its copies share: the stages, and what has been made of them for each device.

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

#include "rondo/host_pool.hpp"
#include "rondo/video/chain.hpp"
#include "video/chain/job.hpp"
#include "video/chain/plan.hpp"

namespace rondo::video::fusion {

/// The most frames in one launch.
inline constexpr std::size_t max_launch_frames = 1024;

struct Kernels {
    std::vector<Structure> structures;
    std::vector<ShapedKernel> kernels;
};

/// No lock is held while something is built, so two threads may both build it; the first to finish is kept.
class DeviceCache {
public:
    /// The plans unused for longest are dropped beyond either limit.
    static constexpr std::size_t max_plans = 256;
    static constexpr std::size_t max_table_bytes = std::size_t{64} << 20;

    DeviceCache(const detail::ChainState& state, const Device& device, const Shape& shape)
        : state_(state), shape_(shape), table_queue_(device) {}

    const Device& device() const { return table_queue_.device(); }

    const Kernels& kernels(PixelFormat input, Launch launch);
    std::shared_ptr<const Plan> plan(const FrameFormat& input);
    /// Where a batch's entries wait for their upload.
    const HostPool<Entry>& entry_pool();

private:
    using PlanKey = std::tuple<std::size_t, std::size_t, PixelFormat, ColourMatrix, ColourRange, ChromaSiting>;

    struct KeptPlan {
        std::shared_ptr<const Plan> plan;
        std::uint64_t last_use;
    };

    /// Gives what it drops, to be destroyed with no lock held.
    std::vector<std::shared_ptr<const Plan>> drop_old_plans();

    const detail::ChainState& state_;
    Shape shape_;
    /// Tables go up on a queue of their own, so that they wait for no other work and then serve every queue.
    Queue table_queue_;

    std::mutex mutex_;
    std::map<std::pair<PixelFormat, Launch>, Kernels> kernels_;
    std::map<PlanKey, KeptPlan> plans_;
    std::uint64_t uses_ = 0;
    std::size_t table_bytes_ = 0;
    std::optional<HostPool<Entry>> entry_pool_;
};

}  // namespace rondo::video::fusion

namespace rondo::detail {

class ChainState {
public:
    using DeviceCache = video::fusion::DeviceCache;
    using Stage = video::fusion::Stage;
    using Stages = video::fusion::Stages;

    ChainState(std::vector<Stage> stages, video::ResizeFilter chroma_filter)
        : stages_(std::move(stages)),
          passes_(video::fusion::split_into_passes(stages_)),
          chroma_filter_(chroma_filter) {}

    /// Makes a chain that has not yet run on `device` take another class's shape there.
    static void force_shape(const video::Chain& chain, const Device& device, const video::fusion::Shape& shape);

    const std::vector<Stage>& stages() const { return stages_; }
    const std::vector<Stages>& passes() const { return passes_; }
    video::ResizeFilter chroma_filter() const { return chroma_filter_; }

    DeviceCache& cache_for(const Device& device);

private:
    std::vector<Stage> stages_;
    std::vector<Stages> passes_;
    video::ResizeFilter chroma_filter_;

    std::mutex mutex_;
    std::list<DeviceCache> caches_;
};

}  // namespace rondo::detail
