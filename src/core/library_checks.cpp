#include "rondo/library/checks.hpp"

#include "common/access.hpp"
#include "common/refuse.hpp"
#include "core/memory.hpp"
#include "core/queue_state.hpp"

namespace rondo {

void detail::check_span(std::string_view action, const Queue& queue, const char* role, const DeviceSpan& span) {
    const DeviceState& device = Access::state(queue)->device_state();
    if (!is_usable(span, device)) refuse("{}: {}", action, why_unusable(span, device, role));
}

library::Address detail::start_of(const DeviceSpan& span) {
    const backend::Memory* const memory = span.memory ? span.memory->native() : nullptr;
    if (memory == nullptr) return {};
    return {reinterpret_cast<std::uintptr_t>(memory->space), memory->address + span.offset};
}

void library::check_may_wait(const char* action, const Queue& queue) {
    detail::Access::state(queue)->check_may_wait(action);
}

}  // namespace rondo
