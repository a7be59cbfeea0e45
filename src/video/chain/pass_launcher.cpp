#include "video/chain/pass_launcher.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <utility>

#include "rondo/library/tables.hpp"
#include "rondo/vec.hpp"
#include "video/pixel_arguments.hpp"
#include "video/regions/region_list.hpp"

namespace rondo::video::fusion {

namespace {

/// The most bytes of entries and regions in one launch: those of 1,024 frames, unless their jobs are unusually large.
constexpr std::size_t most_entry_bytes = std::size_t{1} << 20;

template <class T>
void append_bytes(std::vector<std::byte>& bytes, std::span<const T> values) {
    bytes.insert(bytes.end(), std::as_bytes(values).begin(), std::as_bytes(values).end());
}

}  // namespace

/// A plane of an entry: see kernels/video/chain/chain.cl.
struct PassLauncher::Place {
    std::int64_t offset;
    std::uint64_t pitch;
    std::uint64_t stride;
    std::int64_t slot;
};

PassLauncher::PassLauncher(const Queue& queue, const PassPlan& pass, std::span<const Argument> tables,
                           Parameters parameters, const Slots* slots)
    : queue_(queue),
      pass_(pass),
      tables_(tables),
      parameters_(parameters.subspan(pass.first_parameter, pass.parameter_count)),
      slots_(slots) {}

void PassLauncher::add(const PassPlan& pass, std::size_t frame, std::span<const PlaneUse> planes) {
    for (std::size_t i = 0; i < pass.jobs.size(); ++i) {
        if (pass.compiled.slots != 0) {
            add_entry(pass.jobs[i], frame, planes);
            continue;
        }
        const std::size_t sources = planes.size() - pass.target.pixels.plane_count;
        Arguments arguments;
        arguments.push_back(pass.job_arguments[i]);
        arguments.emplace_back(pitches_of(planes.first(sources)));
        arguments.emplace_back(pitches_of(planes.subspan(sources)));
        add_pointers(planes.first(sources), arguments);
        add_pointers(planes.subspan(sources), arguments);
        launch(arguments, pass.jobs[i].needs, 1);
    }
}

void PassLauncher::flush() {
    if (count_ == 0) return;
    library::Tables tables;
    const library::Tables::Place entries = tables.add<std::byte>(entries_);
    const bool has_host_regions = slots_ != nullptr && slots_->regions.on_device().empty();
    const library::Tables::Place regions =
        has_host_regions ? tables.add(slots_->regions.on_host().subspan(slots_->first, slots_->count))
                         : library::Tables::Place{};
    tables.upload(queue_);

    Arguments arguments;
    arguments.reserve(4 + pass_.compiled.slots + tables_.size() + parameters_.size());
    arguments.push_back(tables[entries]);
    if (slots_ != nullptr) {
        arguments.push_back(has_host_regions
                                ? tables[regions]
                                : Argument(slots_->regions.on_device().slice(slots_->first, slots_->count)));
        arguments.push_back(count_argument(slots_->regions));
        const auto word = [](std::size_t value) { return static_cast<std::uint32_t>(value); };
        arguments.emplace_back(
            Vec<std::uint32_t, 4>{word(first_frame_), word(count_), word(slots_->frame_count), word(slots_->first)});
    }
    const std::size_t end = arguments.size() + pass_.compiled.slots;
    for (const Buffer<std::byte>& allocation : allocations_) arguments.emplace_back(allocation);
    arguments.resize(end, nullptr);
    launch(arguments, std::exchange(needs_, {}), slots_ != nullptr ? slots_->count : count_);
    count_ = 0;
    allocations_.clear();
    entries_.clear();
}

/// Where pointers are shared, a plane in the first one's allocation is null and has a distance from it.
void PassLauncher::add_pointers(std::span<const PlaneUse> planes, Arguments& arguments) const {
    const bool shares_pointers = pass_.compiled.structure.tuning.shares_pointers;
    const detail::DeviceSpan& first = planes.front().bytes;
    Vec<std::int64_t, max_planes> distances{};
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const detail::DeviceSpan& own = planes[i].bytes;
        if (shares_pointers && i != 0 && own.memory == first.memory) {
            distances[i] = static_cast<std::int64_t>(own.offset) - static_cast<std::int64_t>(first.offset);
            arguments.emplace_back(nullptr);
        } else {
            arguments.emplace_back(detail::BorrowedBuffer<std::uint8_t>{own});
        }
    }
    if (shares_pointers) arguments.emplace_back(distances);
}

void PassLauncher::add_entry(const Job& job, std::size_t frame, std::span<const PlaneUse> planes) {
    const std::size_t allocations_before = allocations_.size();
    boost::container::static_vector<Place, 2 * max_planes> places;
    for (const PlaneUse& plane : planes) places.push_back(place_of(plane));
    if (count_ == 0) first_frame_ = frame;
    // A region finds its entry by its frame's number, so frames that this launch skips get placeholder entries.
    const std::size_t index = slots_ != nullptr ? frame - first_frame_ : count_;
    const std::size_t bytes = sizeof(std::int64_t) + places.size() * sizeof(Place) + job.bytes.size();
    const std::size_t room = most_entry_bytes - (slots_ != nullptr ? Slots::most * sizeof(Region) : 0);
    if (allocations_.size() > pass_.compiled.slots || (index + 1) * bytes > room) {
        allocations_.resize(allocations_before);
        flush();
        return add_entry(job, frame, planes);
    }
    entries_.resize(index * bytes, std::byte{0xFF});
    const auto picture = static_cast<std::int64_t>(frame);
    append_bytes(entries_, std::span(&picture, 1));
    append_bytes(entries_, std::span<const Place>(places.data(), places.size()));
    append_bytes(entries_, std::span(job.bytes));
    count_ = index + 1;
    needs_ = {std::max(needs_.tiles_across, job.needs.tiles_across), std::max(needs_.tiles_down, job.needs.tiles_down),
              needs_.has_long_filters || job.needs.has_long_filters};
}

/// A kernel's slot points to the start of an allocation, so all planes in that allocation share one slot.
PassLauncher::Place PassLauncher::place_of(const PlaneUse& plane) {
    const detail::DeviceSpan& span = plane.bytes;
    const auto is_same = [&](const Buffer<std::byte>& slot) { return detail::device_span(slot).memory == span.memory; };
    const std::ptrdiff_t slot = std::ranges::find_if(allocations_, is_same) - allocations_.begin();
    if (slot == std::ssize(allocations_))
        allocations_.push_back(detail::buffer_over<std::byte>({span.memory, 0, span.offset + span.bytes(), 1}));
    return {static_cast<std::int64_t>(span.offset), static_cast<std::uint64_t>(plane.pitch), plane.stride, slot};
}

void PassLauncher::launch(Arguments& arguments, const LaunchNeeds& needs, std::size_t pictures) const {
    arguments.insert(arguments.end(), tables_.begin(), tables_.end());
    for (const detail::OpParameter& parameter : parameters_) arguments.push_back(parameter.value);
    const std::size_t group = pass_.compiled.structure.group_size(needs.has_long_filters);
    queue_.launch(needs.has_long_filters ? pass_.compiled.kernel_for_long_filters : pass_.compiled.kernel,
                  Range(needs.tiles_across * group, needs.tiles_down, pictures).in_groups_of(group, 1, 1),
                  std::span<const Argument>(arguments.data(), arguments.size()));
}

}  // namespace rondo::video::fusion
