#include "video/chain/launches.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <utility>

#include "core/rounding.hpp"
#include "library/small_transfers.hpp"
#include "rondo/vec.hpp"

namespace rondo::video::fusion {

namespace {

using SourcePlane = Plane<Buffer<const std::uint8_t>>;
using TargetPlane = Plane<Buffer<std::uint8_t>>;
using ScratchPlanes = boost::container::static_vector<TargetPlane, max_planes>;
using Arguments = boost::container::small_vector<Argument, 16>;

/// The most bytes of entries in one launch: those of 1,024 frames, unless their jobs are unusually large.
constexpr std::size_t most_entry_bytes = std::size_t{1} << 20;

/// Every row starts on a boundary that suits any access.
std::size_t scratch_pitch(const Surface& surface, std::size_t plane) {
    return round_up(surface.samples(plane == 1 || plane == 2 ? 1 : 0, 0) * sizeof(float), 64);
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

/// Where one pass leaves the frames for the next: one lease of scratch memory, handed out in order.
class Intermediates {
public:
    Intermediates() = default;
    Intermediates(const Queue& queue, std::size_t bytes) : memory_(queue.scratch<std::uint8_t>(bytes)) {}

    ScratchPlanes next(const Surface& surface) {
        ScratchPlanes planes;
        for (std::size_t plane = 0; plane < surface.pixels.plane_count; ++plane) {
            const std::size_t bytes = scratch_plane_bytes(surface, plane);
            planes.push_back({memory_.slice(std::exchange(used_, used_ + bytes), bytes),
                              static_cast<std::ptrdiff_t>(scratch_pitch(surface, plane))});
        }
        return planes;
    }

    /// The same memory, from its start.
    Intermediates rewound() const {
        Intermediates again = *this;
        again.used_ = 0;
        return again;
    }

private:
    Buffer<std::uint8_t> memory_;
    std::size_t used_ = 0;
};

template <class Planes>
Vec<std::uint64_t, 4> pitches_of(const Planes& planes) {
    Vec<std::uint64_t, 4> pitches{};
    for (std::size_t i = 0; i < planes.size(); ++i) pitches[i] = static_cast<std::uint64_t>(planes[i].pitch);
    return pitches;
}

/// A plane of an entry: see kernels/video/chain/chain.cl.
struct Place {
    std::int64_t offset;
    std::uint64_t pitch;
    std::int64_t slot;
};

/// Launches one pass's kernel for any number of frames. A kernel with slots gathers them, until it has no parameter
/// left for another allocation.
class PassLauncher {
public:
    PassLauncher(const Queue& queue, const PassPlan& pass, Parameters parameters)
        : queue_(queue), pass_(pass), parameters_(parameters.subspan(pass.first_parameter, pass.parameter_count)) {}

    /// `pass` has the same kernel and tables as the first.
    template <class Sources, class Targets>
    void add(const PassPlan& pass, const Sources& sources, const Targets& targets) {
        for (std::size_t i = 0; i < pass.jobs.size(); ++i) {
            if (pass.compiled.slots != 0) {
                add_entry(pass.jobs[i], sources, targets);
                continue;
            }
            Arguments arguments;
            arguments.push_back(pass.job_arguments[i]);
            arguments.emplace_back(pitches_of(sources));
            arguments.emplace_back(pitches_of(targets));
            for (const auto& plane : sources) arguments.emplace_back(plane.bytes);
            for (const auto& plane : targets) arguments.emplace_back(plane.bytes);
            launch(arguments, pass.jobs[i].needs, 1);
        }
    }

    /// Queues the entries gathered so far.
    void flush() {
        if (count_ == 0) return;
        // Room for the most at once, so that the lease does not grow with the batch.
        const Buffer<std::byte> entries = queue_.scratch(most_entry_bytes).slice(0, entries_.size());
        library::upload_copy(queue_, entries_, entries);
        Arguments arguments;
        arguments.reserve(1 + pass_.compiled.slots + pass_.tables.size() + parameters_.size());
        arguments.emplace_back(entries);
        for (const Buffer<std::byte>& slot : slots_) arguments.emplace_back(slot);
        arguments.resize(1 + pass_.compiled.slots, nullptr);
        launch(arguments, std::exchange(needs_, {}), std::exchange(count_, 0));
        slots_.clear();
        entries_.clear();
    }

private:
    template <class Sources, class Targets>
    void add_entry(const Job& job, const Sources& sources, const Targets& targets) {
        const std::size_t slots_before = slots_.size();
        boost::container::static_vector<Place, 2 * max_planes> places;
        for (const auto& plane : sources) places.push_back(place_of(detail::device_span(plane.bytes), plane.pitch));
        for (const auto& plane : targets) places.push_back(place_of(detail::device_span(plane.bytes), plane.pitch));
        const auto place_bytes = std::as_bytes(std::span(places.data(), places.size()));
        if (slots_.size() > pass_.compiled.slots ||
            entries_.size() + place_bytes.size() + job.bytes.size() > most_entry_bytes) {
            slots_.resize(slots_before);
            flush();
            return add_entry(job, sources, targets);
        }
        entries_.insert(entries_.end(), place_bytes.begin(), place_bytes.end());
        entries_.insert(entries_.end(), job.bytes.begin(), job.bytes.end());
        ++count_;
        needs_ = {std::max(needs_.tiles_across, job.needs.tiles_across),
                  std::max(needs_.tiles_down, job.needs.tiles_down),
                  needs_.has_long_filters || job.needs.has_long_filters};
    }

    /// A slot holds the start of an allocation, and serves all of it.
    Place place_of(const detail::DeviceSpan& span, std::ptrdiff_t pitch) {
        const auto is_same = [&](const Buffer<std::byte>& slot) {
            return detail::device_span(slot).memory == span.memory;
        };
        const std::ptrdiff_t slot = std::find_if(slots_.begin(), slots_.end(), is_same) - slots_.begin();
        if (slot == std::ssize(slots_)) {
            slots_.push_back(detail::buffer_over<std::byte>({span.memory, 0, span.offset + span.bytes(), 1}));
        }
        return {static_cast<std::int64_t>(span.offset), static_cast<std::uint64_t>(pitch), slot};
    }

    void launch(Arguments& arguments, const LaunchNeeds& needs, std::size_t pictures) const {
        arguments.insert(arguments.end(), pass_.tables.begin(), pass_.tables.end());
        for (const detail::OpParameter& parameter : parameters_) arguments.push_back(parameter.value);
        const std::size_t group = pass_.compiled.structure.group_size(needs.has_long_filters);
        queue_.launch(needs.has_long_filters ? pass_.compiled.kernel_for_long_filters : pass_.compiled.kernel,
                      Range(needs.tiles_across * group, needs.tiles_down, pictures).in_groups_of(group, 1, 1),
                      std::span<const Argument>(arguments.data(), arguments.size()));
    }

    const Queue& queue_;
    const PassPlan& pass_;
    Parameters parameters_;

    std::vector<std::byte> entries_;
    std::size_t count_ = 0;
    std::vector<Buffer<std::byte>> slots_;
    LaunchNeeds needs_;
};

/// A frame to run, which borrows its parts.
struct FrameWork {
    const Plan* plan;
    std::span<const SourcePlane> sources;
    std::span<const TargetPlane> targets;
};

/// The frames have the same kernels.
void launch_passes(const Queue& queue, Parameters parameters, std::span<const FrameWork> frames) {
    const std::vector<PassPlan>& passes = frames.front().plan->passes;
    Intermediates earlier;
    for (std::size_t i = 0; i < passes.size(); ++i) {
        const bool is_last = i + 1 == passes.size();
        Intermediates results;
        if (!is_last) {
            std::size_t bytes = 0;
            for (const FrameWork& frame : frames) bytes += scratch_bytes(frame.plan->passes[i].target);
            results = {queue, bytes};
        }

        PassLauncher launcher(queue, passes[i], parameters);
        for (const FrameWork& frame : frames) {
            const PassPlan& pass = frame.plan->passes[i];
            const ScratchPlanes made = is_last ? ScratchPlanes() : results.next(pass.target);
            const std::span<const TargetPlane> targets = is_last ? frame.targets : std::span(made.data(), made.size());
            if (i == 0) {
                launcher.add(pass, frame.sources, targets);
            } else {
                launcher.add(pass, earlier.next(frame.plan->passes[i - 1].target), targets);
            }
        }
        launcher.flush();
        earlier = results.rewound();
    }
}

/// How many of the first frames can wait between passes together; at least one.
std::size_t frames_that_fit(const DeviceInfo& info, std::span<const FrameWork> frames) {
    // Two leases are held at once, and on CUDA the largest allocation is all the memory.
    const std::size_t room = std::min(info.max_allocation, info.total_memory / 4);
    for (std::size_t pass = 0; pass + 1 < frames.front().plan->passes.size(); ++pass) {
        std::size_t bytes = 0;
        for (std::size_t i = 0; i < frames.size(); ++i) {
            bytes += scratch_bytes(frames[i].plan->passes[pass].target);
            if (bytes > room) frames = frames.first(std::max<std::size_t>(i, 1));
        }
    }
    return frames.size();
}

bool have_same_kernels(const Plan& a, const Plan& b) {
    const auto kernel_of = [](const PassPlan& pass) { return &pass.compiled.kernel.signature(); };
    return &a == &b || std::ranges::equal(a.passes, b.passes, {}, kernel_of, kernel_of);
}

}  // namespace

void launch_frame(const Queue& queue, Parameters parameters, const Plan& plan, const ConstDeviceFrame& input,
                  const DeviceFrame& output) {
    const FrameWork work{&plan, input.planes(), output.planes()};
    launch_passes(queue, parameters, {&work, 1});
}

void launch_batch(const Queue& queue, Parameters parameters, std::span<const BatchFrame> frames) {
    boost::container::small_vector<FrameWork, 16> list;
    for (const BatchFrame& frame : frames)
        list.push_back({frame.plan.get(), frame.input.planes(), frame.output.planes()});
    for (std::span<FrameWork> left(list.data(), list.size()); !left.empty();) {
        const Plan& first = *left.front().plan;
        const auto others =
            std::ranges::partition(left, [&](const FrameWork& frame) { return have_same_kernels(first, *frame.plan); });
        const std::size_t count = frames_that_fit(queue.device().info(), left.first(left.size() - others.size()));
        launch_passes(queue, parameters, left.first(count));
        left = left.subspan(count);
    }
}

}  // namespace rondo::video::fusion
