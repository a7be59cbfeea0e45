#include "video/chain/launches.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <utility>

#include "core/rounding.hpp"
#include "rondo/vec.hpp"

namespace rondo::video::fusion {

namespace {

using SourcePlane = Plane<Buffer<const std::uint8_t>>;
using TargetPlane = Plane<Buffer<std::uint8_t>>;
using Arguments = boost::container::small_vector<Argument, 16>;

/// Every row starts on a boundary that suits any access.
std::size_t intermediate_pitch(const Structure& structure, const PassPlan& pass) {
    constexpr std::size_t alignment = 64;
    const std::size_t bytes = pass.result.width * structure.target.component_count * sizeof(float);
    return round_up(bytes, alignment);
}

std::size_t intermediate_bytes(const Structure& structure, const PassPlan& pass) {
    return intermediate_pitch(structure, pass) * pass.result.height;
}

template <class Bytes>
Vec<std::uint64_t, 4> pitches_of(std::span<const Plane<Bytes>> planes) {
    Vec<std::uint64_t, 4> pitches{};
    for (std::size_t i = 0; i < planes.size(); ++i) pitches[i] = static_cast<std::uint64_t>(planes[i].pitch);
    return pitches;
}

template <class Bytes>
void add_planes(Arguments& arguments, std::span<const Plane<Bytes>> planes) {
    for (const Plane<Bytes>& plane : planes) arguments.emplace_back(plane.bytes);
    for (std::size_t i = planes.size(); i < kernel_planes; ++i) arguments.emplace_back(nullptr);
}

/// One pass's kernel, ready to be launched.
struct PassKernel {
    const Queue& queue;
    const Shape& shape;
    const Structure& structure;
    const Kernel& kernel;
    Parameters chain_parameters;

    Parameters parameters() const {
        return chain_parameters.subspan(structure.first_parameter, structure.parameter_count);
    }

    void launch(Arguments& arguments, std::size_t tiles_across, std::size_t tiles_down, std::size_t frames) const {
        for (const detail::OpParameter& parameter : parameters()) arguments.push_back(parameter.value);
        const std::size_t group = shape.lanes * structure.lines(shape);
        queue.launch(kernel, Range(tiles_across * group, tiles_down, frames).in_groups_of(group, 1, 1),
                     std::span<const Argument>(arguments.data(), arguments.size()));
    }

    void launch(const PassPlan& pass, std::span<const SourcePlane> sources,
                std::span<const TargetPlane> targets) const {
        Arguments arguments;
        arguments.push_back(pass.job);
        arguments.emplace_back(pass.tables);
        arguments.emplace_back(pitches_of(sources));
        arguments.emplace_back(pitches_of(targets));
        add_planes(arguments, sources);
        add_planes(arguments, targets);
        launch(arguments, pass.tiles_across, pass.tiles_down, 1);
    }
};

/// Gathers frames into launches. A launch ends only when the kernel has no parameter left for another allocation.
class BatchLauncher {
public:
    BatchLauncher(const PassKernel& pass_kernel, const HostPool<Entry>& pool)
        : pass_kernel_(pass_kernel), pool_(pool) {}

    void add(const PassPlan& pass, std::span<const SourcePlane> sources, std::span<const TargetPlane> targets) {
        const std::size_t slots_before = slots_.size();
        Entry entry = entry_for(pass, sources, targets);
        if (slots_.size() > pass_kernel_.shape.slots || count_ == max_launch_frames) {
            slots_.resize(slots_before);
            launch();
            entry = entry_for(pass, sources, targets);
        }
        if (count_ == 0) entries_ = pool_.acquire();
        entries_[count_++] = entry;
        tiles_across_ = std::max(tiles_across_, pass.tiles_across);
        tiles_down_ = std::max(tiles_down_, pass.tiles_down);
    }

    /// Queues the frames added so far.
    void launch() {
        const Buffer<Entry> entries = pass_kernel_.queue.scratch<Entry>(count_);
        pass_kernel_.queue.upload(entries_.slice(0, count_), entries);
        Arguments arguments;
        arguments.reserve(1 + pass_kernel_.shape.slots + pass_kernel_.parameters().size());
        arguments.emplace_back(entries);
        for (const Buffer<std::byte>& slot : slots_) arguments.emplace_back(slot);
        arguments.resize(1 + pass_kernel_.shape.slots, nullptr);
        pass_kernel_.launch(arguments, std::exchange(tiles_across_, 0), std::exchange(tiles_down_, 0),
                            std::exchange(count_, 0));
        slots_.clear();
    }

private:
    Entry entry_for(const PassPlan& pass, std::span<const SourcePlane> sources, std::span<const TargetPlane> targets) {
        Entry entry{place_of(detail::device_span(pass.tables), 0), {}, {}};
        const auto place = [&](const auto& plane) { return place_of(detail::device_span(plane.bytes), plane.pitch); };
        std::transform(sources.begin(), sources.end(), entry.sources.begin(), place);
        std::transform(targets.begin(), targets.end(), entry.targets.begin(), place);
        return entry;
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

    const PassKernel& pass_kernel_;
    const HostPool<Entry>& pool_;
    HostView<Entry> entries_;
    std::size_t count_ = 0;
    boost::container::small_vector<Buffer<std::byte>, 32> slots_;
    std::size_t tiles_across_ = 0;
    std::size_t tiles_down_ = 0;
};

/// Where one pass leaves the frames for the next: one lease of scratch memory, handed out in order.
class Intermediates {
public:
    Intermediates() = default;
    Intermediates(const Queue& queue, std::size_t bytes) : memory_(queue.scratch<std::uint8_t>(bytes)) {}

    TargetPlane next(const Structure& structure, const PassPlan& pass) {
        const std::size_t bytes = intermediate_bytes(structure, pass);
        return {memory_.slice(std::exchange(used_, used_ + bytes), bytes),
                static_cast<std::ptrdiff_t>(intermediate_pitch(structure, pass))};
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

/// How many of the first frames can wait between passes together; at least one.
std::size_t frames_that_fit(const DeviceInfo& info, std::span<const Structure> structures,
                            std::span<const BatchFrame> frames) {
    // Two leases are held at once, and on CUDA the largest allocation is all the memory.
    const std::size_t room = std::min(info.max_allocation, info.total_memory / 4);
    for (std::size_t pass = 0; pass + 1 < structures.size(); ++pass) {
        std::size_t bytes = 0;
        for (std::size_t i = 0; i < frames.size(); ++i) {
            bytes += intermediate_bytes(structures[pass], frames[i].plan->passes[pass]);
            if (bytes > room) frames = frames.first(std::max<std::size_t>(i, 1));
        }
    }
    return frames.size();
}

void launch_part(const Queue& queue, DeviceCache& cache, Parameters parameters, const Kernels& built,
                 std::span<const BatchFrame> frames) {
    const auto& [structures, kernels] = built;
    Intermediates earlier;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        const bool is_last = i + 1 == kernels.size();
        Intermediates results;
        if (!is_last) {
            std::size_t bytes = 0;
            for (const BatchFrame& frame : frames) bytes += intermediate_bytes(structures[i], frame.plan->passes[i]);
            results = {queue, bytes};
        }

        const PassKernel pass_kernel{queue, kernels[i].shape, structures[i], kernels[i].kernel, parameters};
        BatchLauncher launcher(pass_kernel, cache.entry_pool());
        for (const BatchFrame& frame : frames) {
            const std::vector<PassPlan>& passes = frame.plan->passes;
            const TargetPlane before = i == 0 ? TargetPlane{} : earlier.next(structures[i - 1], passes[i - 1]);
            const SourcePlane source{before.bytes, before.pitch};
            const TargetPlane target = is_last ? TargetPlane{} : results.next(structures[i], passes[i]);
            launcher.add(passes[i], i == 0 ? frame.input.planes() : std::span(&source, 1),
                         is_last ? frame.output.planes() : std::span(&target, 1));
        }
        launcher.launch();
        earlier = results.rewound();
    }
}

}  // namespace

void launch_frame(const Queue& queue, DeviceCache& cache, Parameters parameters, const Plan& plan,
                  const ConstDeviceFrame& input, const DeviceFrame& output) {
    const auto& [structures, kernels] = cache.kernels(input.format().pixels, Launch::one_frame);
    std::span<const SourcePlane> sources = input.planes();
    SourcePlane between;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        const PassKernel pass_kernel{queue, kernels[i].shape, structures[i], kernels[i].kernel, parameters};
        const PassPlan& pass = plan.passes[i];
        if (i + 1 == kernels.size()) {
            pass_kernel.launch(pass, sources, output.planes());
        } else {
            const TargetPlane target =
                Intermediates(queue, intermediate_bytes(structures[i], pass)).next(structures[i], pass);
            pass_kernel.launch(pass, sources, {&target, 1});
            between = {target.bytes, target.pitch};
            sources = {&between, 1};
        }
    }
}

void launch_batch(const Queue& queue, DeviceCache& cache, Parameters parameters, std::span<const BatchFrame> frames) {
    const Kernels& kernels = cache.kernels(frames.front().input.format().pixels, Launch::batch);
    while (!frames.empty()) {
        const std::size_t count = frames_that_fit(queue.device().info(), kernels.structures, frames);
        launch_part(queue, cache, parameters, kernels, frames.first(count));
        frames = frames.subspan(count);
    }
}

}  // namespace rondo::video::fusion
