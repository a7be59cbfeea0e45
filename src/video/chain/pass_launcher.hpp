#pragma once

// Launches one pass's kernel for any number of frames.

#include <boost/container/small_vector.hpp>
#include <span>
#include <vector>

#include "video/chain/plan.hpp"
#include "video/chain/stage.hpp"

namespace rondo::video::fusion {

/// A plane that a pass reads or writes; `bytes` may be borrowed. For regions, each slot's plane lies `stride` bytes
/// after that of the slot before.
struct PlaneUse {
    detail::DeviceSpan bytes;
    std::ptrdiff_t pitch = 0;
    std::size_t stride = 0;
};

/// The regions that one launch makes pictures of.
struct Slots {
    /// Those on the host then take less than half of a launch's entries.
    static constexpr std::size_t most = 16384;

    const RegionList& regions;
    std::size_t first;
    std::size_t count;
    std::size_t frame_count;  ///< Of the whole call.
};

/// A kernel with slots for allocations gathers frames, until it has no parameter left for another.
class PassLauncher {
public:
    /// `slots` is null unless the pass is for regions.
    PassLauncher(const Queue& queue, const PassPlan& pass, std::span<const Argument> tables, Parameters parameters,
                 const Slots* slots);

    /// `pass` has the same kernel and tables as the first. `frame` is its place in the call, and rises. The sources
    /// come first in `planes`.
    void add(const PassPlan& pass, std::size_t frame, std::span<const PlaneUse> planes);
    /// Queues the entries gathered so far.
    void flush();

private:
    using Arguments = boost::container::small_vector<Argument, 16>;
    struct Place;

    void add_pointers(std::span<const PlaneUse> planes, Arguments& arguments) const;
    void add_entry(const Job& job, std::size_t frame, std::span<const PlaneUse> planes);
    Place place_of(const PlaneUse& plane);
    void launch(Arguments& arguments, const LaunchNeeds& needs, std::size_t pictures) const;

    const Queue& queue_;
    const PassPlan& pass_;
    std::span<const Argument> tables_;
    Parameters parameters_;
    const Slots* slots_;

    std::vector<std::byte> entries_;
    std::size_t count_ = 0;
    std::size_t first_frame_ = 0;
    std::vector<Buffer<std::byte>> allocations_;
    LaunchNeeds needs_;
};

}  // namespace rondo::video::fusion
