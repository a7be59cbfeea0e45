#include "core/launch.hpp"

#include <fmt/ranges.h>

#include "common/access.hpp"
#include "common/refuse.hpp"
#include "core/bound_arguments.hpp"
#include "core/grid.hpp"
#include "core/queue_state.hpp"

namespace rondo {
namespace {

trace::Label launch_label(const Kernel& kernel, const Extent& range, const detail::Size3& group) {
    const auto text = [&](const detail::Size3& sizes) {
        return fmt::to_string(fmt::join(std::span(sizes).first(range.dimensions()), " x "));
    };
    return {"kernel", kernel.name(), 0, {{"range", text({range[0], range[1], range[2]})}, {"group", text(group)}}};
}

}  // namespace

bool detail::submit_kernel(detail::QueueState& queue, const Kernel& kernel, const Range& range,
                           std::span<const Argument> arguments) {
    detail::DeviceState& device = queue.device_state();
    if (kernel.device() != queue.device()) {
        detail::refuse(
            "Queue::launch: kernel \"{}\" was built for {}, not for the queue's device, {}; build it there too",
            kernel.name(), detail::describe(kernel.device().info()), detail::describe(device.info));
    }
    const auto& state = detail::Access::state(kernel);
    const detail::BoundArguments bound(device, *state, arguments);
    const detail::Grid grid(range, *state->function, device.info, device.limits.groups);
    if (range.size().empty()) return false;
    if (state->is_native && (!grid.is_one_piece() || range.offset() != detail::Size3{})) {
        detail::refuse("Queue::launch: native kernel \"{}\" needs a range from zero that fits one grid of {} groups",
                       kernel.name(), fmt::join(device.limits.groups, " x "));
    }

    detail::QueueState::Submission submission(queue);
    submission.keep_once(state);
    for (const Argument& argument : arguments) {
        const detail::ArgumentData& given = detail::Access::data(argument);
        if (given.kind == detail::ArgumentKind::image) submission.keep_once(given.object);
        if (given.kind == detail::ArgumentKind::buffer) submission.keep(given.span);
    }
    grid.for_each_piece([&](const backend::RangePiece& piece, const detail::Size3& groups) {
        submission.launch(state,
                          {state->function.get(), bound.list(), groups, grid.group_size(), bound.local_bytes(),
                           state->is_native ? nullptr : &piece},
                          [&] { return launch_label(kernel, range.size(), grid.group_size()); });
    });
    detail::process::kernel_launched();
    return true;
}

void Queue::launch(const Kernel& kernel, const Range& range, std::span<const Argument> arguments) const {
    if (detail::submit_kernel(*state_, kernel, range, arguments)) state_->device_state().count(&Counters::launches);
}

}  // namespace rondo
