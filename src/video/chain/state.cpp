#include "video/chain/state.hpp"

#include <algorithm>

namespace rondo::video::fusion {

const Kernels& DeviceCache::kernels(PixelFormat input, Launch launch) {
    std::unique_lock lock(mutex_);
    if (const auto found = kernels_.find({input, launch}); found != kernels_.end()) return found->second;
    lock.unlock();

    Kernels built{structures_of(state_.passes(), input, state_.chroma_filter()), {}};
    for (const Structure& structure : built.structures) {
        built.kernels.push_back(build_kernel(device(), structure, shape_, launch));
    }
    lock.lock();
    return kernels_.try_emplace({input, launch}, std::move(built)).first->second;
}

std::shared_ptr<const Plan> DeviceCache::plan(const FrameFormat& input) {
    const Colour& colour = input.colour;
    const PlanKey key{input.width, input.height, input.pixels, colour.matrix, colour.range, colour.siting};
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = plans_.find(key); found != plans_.end()) {
            found->second.last_use = ++uses_;
            return found->second.plan;
        }
    }

    const std::vector<Structure> structures = structures_of(state_.passes(), input.pixels, state_.chroma_filter());
    auto made = std::make_shared<const Plan>(make_plan(table_queue_, structures, shape_, input));
    std::vector<std::shared_ptr<const Plan>> dropped;
    const std::lock_guard lock(mutex_);
    if (plans_.try_emplace(key, KeptPlan{made, ++uses_}).second) {
        table_bytes_ += made->table_bytes();
        dropped = drop_old_plans();
    }
    return made;
}

std::vector<std::shared_ptr<const Plan>> DeviceCache::drop_old_plans() {
    std::vector<std::shared_ptr<const Plan>> dropped;
    while (plans_.size() > max_plans || (table_bytes_ > max_table_bytes && plans_.size() > 1)) {
        const auto is_older = [](const auto& a, const auto& b) { return a.second.last_use < b.second.last_use; };
        const auto oldest = std::min_element(plans_.begin(), plans_.end(), is_older);
        table_bytes_ -= oldest->second.plan->table_bytes();
        dropped.push_back(std::move(oldest->second.plan));
        plans_.erase(oldest);
    }
    return dropped;
}

const HostPool<Entry>& DeviceCache::entry_pool() {
    std::unique_lock lock(mutex_);
    if (entry_pool_) return *entry_pool_;
    lock.unlock();

    const HostPool<Entry> pool(device(), max_launch_frames, {.reserve = 8});
    lock.lock();
    if (!entry_pool_) entry_pool_ = pool;
    return *entry_pool_;
}

}  // namespace rondo::video::fusion

namespace rondo::detail {

void ChainState::force_shape(const video::Chain& chain, const Device& device, const video::fusion::Shape& shape) {
    ChainState& state = *chain.state_;
    const std::lock_guard lock(state.mutex_);
    state.caches_.emplace_front(state, device, shape);
}

ChainState::DeviceCache& ChainState::cache_for(const Device& device) {
    const std::lock_guard lock(mutex_);
    for (DeviceCache& cache : caches_) {
        if (cache.device() == device) return cache;
    }
    return caches_.emplace_back(*this, device, video::fusion::Shape::of(device.info()));
}

}  // namespace rondo::detail
