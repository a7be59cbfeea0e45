#include "video/chain/launches.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <utility>

#include "video/chain/pass_launcher.hpp"

namespace rondo::video::fusion {

namespace {

using SourcePlane = Plane<Buffer<const std::uint8_t>>;
using TargetPlane = Plane<Buffer<std::uint8_t>>;
using PlaneUses = boost::container::static_vector<PlaneUse, 2 * max_planes>;

/// Every row starts on a boundary that suits any access.
std::size_t scratch_pitch(const Surface& surface, std::size_t plane) {
    return Inset::pitch(surface.samples(plane == 1 || plane == 2 ? 1 : 0, 0)) * sizeof(float);
}

std::size_t scratch_plane_bytes(const Surface& surface, std::size_t plane) {
    return scratch_pitch(surface, plane) * surface.samples(plane == 1 || plane == 2 ? 1 : 0, 1);
}

std::size_t scratch_bytes(const Surface& surface) {
    std::size_t bytes = 0;
    for (std::size_t plane = 0; plane < surface.pixels.plane_count; ++plane)
        bytes += scratch_plane_bytes(surface, plane);
    return bytes;
}

/// Where one pass leaves its pictures for the next: one lease of scratch memory. Frames take it in order, and with a
/// `stride` they all share the regions' slots.
class Intermediates {
public:
    Intermediates() = default;
    Intermediates(Buffer<std::uint8_t> memory, std::size_t stride) : memory_(std::move(memory)), stride_(stride) {}

    void add_next(const Surface& surface, PlaneUses& planes) {
        if (stride_ != 0) used_ = 0;
        for (std::size_t plane = 0; plane < surface.pixels.plane_count; ++plane) {
            const std::size_t bytes = scratch_plane_bytes(surface, plane);
            planes.push_back({detail::device_span(memory_.slice(std::exchange(used_, used_ + bytes), bytes)),
                              static_cast<std::ptrdiff_t>(scratch_pitch(surface, plane)), stride_});
        }
    }

    /// The same memory, from its start.
    Intermediates rewound() const { return {memory_, stride_}; }

private:
    Buffer<std::uint8_t> memory_;
    std::size_t stride_ = 0;
    std::size_t used_ = 0;
};

/// A frame to run, which borrows its parts.
struct FrameWork {
    const Plan* plan;
    std::size_t index;
    std::span<const SourcePlane> sources;
    std::span<const TargetPlane> targets;
};

using FrameWorks = boost::container::small_vector<FrameWork, 16>;

/// The slots that the passes for regions make, and the bytes from one to the next in the output.
struct SlotWork {
    Slots slots;
    std::size_t stride;
};

/// The most scratch memory for the pictures between two passes. It is capped at a quarter of the device's, since two
/// such leases are held at once.
std::size_t scratch_room(const Queue& queue) {
    const DeviceInfo& info = queue.device().info();
    return std::min(info.max_allocation, info.total_memory / 4);
}

std::size_t widest_slot(std::span<const FrameWork> frames, std::size_t pass) {
    std::size_t bytes = 0;
    for (const FrameWork& frame : frames) bytes = std::max(bytes, scratch_bytes(frame.plan->passes[pass].target));
    return bytes;
}

Intermediates lease_results(const Queue& queue, std::span<const FrameWork> frames, std::size_t pass,
                            const Slots* slots) {
    if (slots != nullptr) {
        const std::size_t stride = widest_slot(frames, pass);
        // Room for more, so that the lease does not grow with the regions.
        const std::size_t bytes = stride * slots->count;
        const std::size_t roomy = std::min(std::bit_ceil(std::max(bytes, std::size_t{64} << 20)), scratch_room(queue));
        return {queue.scratch<std::uint8_t>(std::max(bytes, roomy)), stride};
    }
    std::size_t bytes = 0;
    for (const FrameWork& frame : frames) bytes += scratch_bytes(frame.plan->passes[pass].target);
    return {queue.scratch<std::uint8_t>(bytes), 0};
}

void launch_passes(const Queue& queue, Parameters parameters, std::span<const FrameWork> frames,
                   const SlotWork* slot_work = nullptr);

/// A pass's tables, with its insets made.
std::vector<Argument> tables_with_insets(const Queue& queue, const PassPlan& pass) {
    std::vector<Argument> tables = pass.tables;
    for (const InsetPlan& inset : pass.insets) {
        const Surface& surface = inset.plan->passes.back().target;
        const Buffer<std::uint8_t> memory = queue.scratch<std::uint8_t>(scratch_bytes(surface));
        const std::size_t bytes = scratch_plane_bytes(surface, 0);
        std::array<TargetPlane, most_channels> planes;
        for (std::size_t i = 0; i < planes.size(); ++i)
            planes[i] = {memory.slice(i * bytes, bytes), static_cast<std::ptrdiff_t>(scratch_pitch(surface, 0))};
        const FrameWork work{inset.plan.get(), 0, inset.frame.planes(), planes};
        launch_passes(queue, {}, {&work, 1});
        tables[inset.table] = memory.as<float>();
    }
    return tables;
}

void add_outputs(std::span<const TargetPlane> targets, const SlotWork* slot_work, PlaneUses& planes) {
    for (const TargetPlane& plane : targets) {
        PlaneUse& use = planes.emplace_back(PlaneUse{detail::device_span(plane.bytes).borrowed(), plane.pitch});
        if (slot_work == nullptr) continue;
        use.stride = slot_work->stride;
        use.bytes.offset += slot_work->slots.first * use.stride;
    }
}

/// All of `frames` must use the same kernels.
void launch_passes(const Queue& queue, Parameters parameters, std::span<const FrameWork> frames,
                   const SlotWork* slot_work) {
    const std::vector<PassPlan>& passes = frames.front().plan->passes;
    Intermediates earlier;
    for (std::size_t i = 0; i < passes.size(); ++i) {
        const bool is_last = i + 1 == passes.size();
        const Slots* const slots = slot_work != nullptr && passes[i].is_for_regions ? &slot_work->slots : nullptr;
        Intermediates results = is_last ? Intermediates() : lease_results(queue, frames, i, slots);
        const std::vector<Argument> made =
            passes[i].insets.empty() ? std::vector<Argument>() : tables_with_insets(queue, passes[i]);

        PassLauncher launcher(queue, passes[i], made.empty() ? passes[i].tables : made, parameters, slots);
        for (const FrameWork& frame : frames) {
            PlaneUses planes;
            if (i == 0) {
                for (const SourcePlane& plane : frame.sources)
                    planes.push_back({detail::device_span(plane.bytes).borrowed(), plane.pitch});
            } else {
                earlier.add_next(frame.plan->passes[i - 1].target, planes);
            }
            if (is_last) {
                add_outputs(frame.targets, slot_work, planes);
            } else {
                results.add_next(frame.plan->passes[i].target, planes);
            }
            launcher.add(frame.plan->passes[i], frame.index, {planes.data(), planes.size()});
        }
        launcher.flush();
        earlier = results.rewound();
    }
}

/// How many of the first frames can wait between passes together; at least one.
std::size_t frames_that_fit(std::size_t room, std::span<const FrameWork> frames) {
    const std::vector<PassPlan>& passes = frames.front().plan->passes;
    for (std::size_t pass = 0; pass + 1 < passes.size() && !passes[pass].is_for_regions; ++pass) {
        std::size_t bytes = 0;
        for (std::size_t i = 0; i < frames.size(); ++i) {
            bytes += scratch_bytes(frames[i].plan->passes[pass].target);
            if (bytes > room) frames = frames.first(std::max<std::size_t>(i, 1));
        }
    }
    return frames.size();
}

/// The same for regions.
std::size_t slots_that_fit(std::size_t room, std::span<const FrameWork> frames) {
    const std::vector<PassPlan>& passes = frames.front().plan->passes;
    std::size_t count = Slots::most;
    for (std::size_t pass = 0; pass + 1 < passes.size(); ++pass) {
        if (passes[pass].is_for_regions)
            count = std::min(count, room / std::max<std::size_t>(widest_slot(frames, pass), 1));
    }
    return std::max<std::size_t>(count, 1);
}

bool share_launches(const PassPlan& a, const PassPlan& b) {
    const auto colour_of = [](const InsetPlan& inset) { return inset.plan->output; };
    return &a.compiled.kernel.signature() == &b.compiled.kernel.signature() &&
           std::ranges::equal(a.insets, b.insets, {}, colour_of, colour_of);
}

/// Parts the frames into groups that use the same kernels and fit the scratch memory, and calls `launch` for each. A
/// group keeps the frames' order. Frames with an empty result are left out.
template <class Launcher>
void for_each_group(const Queue& queue, std::span<const BatchFrame> frames, const Launcher& launch) {
    FrameWorks list;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const BatchFrame& frame = frames[i];
        if (!frame.plan->output.empty())
            list.push_back({frame.plan.get(), i, frame.input.planes(), frame.output.planes()});
    }
    for (std::span<FrameWork> left(list.data(), list.size()); !left.empty();) {
        const Plan& first = *left.front().plan;
        const auto others = std::ranges::partition(left, [&](const FrameWork& frame) {
            return frame.plan == &first || std::ranges::equal(first.passes, frame.plan->passes, share_launches);
        });
        const std::span<FrameWork> alike = left.first(left.size() - others.size());
        std::ranges::sort(alike, {}, &FrameWork::index);
        const std::size_t count = frames_that_fit(scratch_room(queue), alike);
        launch(alike.first(count));
        left = left.subspan(count);
    }
}

}  // namespace

void launch_frame(const Queue& queue, Parameters parameters, const Plan& plan, const ConstDeviceFrame& input,
                  const DeviceFrame& output) {
    const FrameWork work{&plan, 0, input.planes(), output.planes()};
    launch_passes(queue, parameters, {&work, 1});
}

void launch_batch(const Queue& queue, Parameters parameters, std::span<const BatchFrame> frames) {
    for_each_group(queue, frames, [&](std::span<const FrameWork> group) { launch_passes(queue, parameters, group); });
}

void launch_regions(const Queue& queue, Parameters parameters, std::span<const BatchFrame> frames,
                    const RegionList& regions, std::size_t slot_bytes) {
    for_each_group(queue, frames, [&](std::span<const FrameWork> group) {
        const std::size_t most = slots_that_fit(scratch_room(queue), group);
        for (std::size_t first = 0; first < regions.size(); first += most) {
            const SlotWork work{{regions, first, std::min(most, regions.size() - first), frames.size()}, slot_bytes};
            launch_passes(queue, parameters, group, &work);
        }
    });
}

}  // namespace rondo::video::fusion
