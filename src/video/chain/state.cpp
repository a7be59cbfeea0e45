#include "video/chain/state.hpp"

#include <algorithm>

namespace rondo::detail {

std::shared_ptr<const ChainState::Plan> ChainState::plan(const Device& device, const video::FrameFormat& input,
                                                         Launch launch) {
    std::list<KeptPlan> dropped;  // Destroyed with no lock held.
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find_if(plans_, [&](const KeptPlan& kept) {
        return kept.input == input && kept.launch == launch && kept.device == device;
    });
    if (found != plans_.end()) {
        plans_.splice(plans_.begin(), plans_, found);
        return found->plan;
    }
    lock.unlock();

    using Size = video::fusion::Lowering::Size;
    const video::fusion::Lowering lowered(stages_, input, takes_regions(launch) ? Size::region : Size::real, ending_);
    auto made = std::make_shared<const Plan>(make_plan(device, lowered, tuning_for(device), launch));
    lock.lock();
    plans_.push_front({input, launch, device, made});
    if (plans_.size() > max_plans) dropped.splice(dropped.end(), plans_, std::prev(plans_.end()));
    return made;
}

video::fusion::Lowering ChainState::sketch(video::PixelFormat pixels) const {
    constexpr std::size_t any_side = 1024;
    return {stages_, {pixels, any_side, any_side}, video::fusion::Lowering::Size::sketch};
}

void ChainState::compile(const Device& device, video::PixelFormat pixels, Launch launch) const {
    make_plan(device, sketch(pixels), tuning_for(device), launch);
}

}  // namespace rondo::detail
