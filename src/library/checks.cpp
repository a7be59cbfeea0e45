#include "library/checks.hpp"

#include "core/access.hpp"
#include "core/memory.hpp"
#include "core/queue_state.hpp"
#include "core/refuse.hpp"

namespace rondo::library {

void check_span(std::string_view action, const Queue& queue, const char* role, const detail::DeviceSpan& span) {
    const std::string reason = detail::why_unusable(span, *detail::Access::state(queue.device()), role);
    if (!reason.empty()) detail::refuse("{}: {}", action, reason);
}

void check_may_wait(const char* action, const Queue& queue) {
    detail::Access::state(queue)->check_may_wait(action);
}

}  // namespace rondo::library
