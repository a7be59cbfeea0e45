#include "rondo/shared_buffer.hpp"

#include <utility>

#include "common/access.hpp"
#include "common/refuse.hpp"
#include "core/memory.hpp"
#include "core/queue_state.hpp"

namespace rondo::detail {
namespace {

/// The host's access to a shared buffer.
class MapScope {
public:
    MapScope(const Queue& queue, DeviceSpan span) : queue_(Access::state(queue)), span_(std::move(span)) {
        QueueState::Submission submission(*queue_);
        submission.keep(span_);
        data_ = submission.stream().map(*span_.memory->native(), span_.bytes());
        ++span_.memory->host_maps;
    }
    MapScope(const MapScope&) = delete;
    MapScope& operator=(const MapScope&) = delete;

    ~MapScope() {
        try {
            if (!process::abandoned()) unmap();
        } catch (const Error&) {  // the device has failed, and says so at the next call
        }
        --span_.memory->host_maps;
    }

    void* data() const { return data_; }

private:
    void unmap() const {
        QueueState::Submission submission(*queue_);
        submission.keep(span_);
        if (auto end = submission.stream().unmap(*span_.memory->native(), data_))
            span_.memory->note_unmap(process::own(std::move(end)));
    }

    std::shared_ptr<QueueState> queue_;
    DeviceSpan span_;
    void* data_ = nullptr;
};

/// Null for an empty buffer, which takes any hint and does nothing.
backend::MemoryHints* hints_for(const char* action, const DeviceSpan& span) {
    if (!span.memory) return nullptr;
    const DeviceState& device = *span.memory->device;
    if (!device.info.has_memory_hints) {
        refuse<Unsupported>("{}: {} takes no hints for shared memory; ask DeviceInfo::has_memory_hints", action,
                            describe(device.info));
    }
    return span.size != 0 ? device.context().memory_hints() : nullptr;
}

template <class Enqueue>
void queue_hint(const char* action, const Queue& queue, const DeviceSpan& span, Enqueue enqueue) {
    QueueState& state = *Access::state(queue);
    check_usable(action, span, state.device_state());
    if (backend::MemoryHints* hints = hints_for(action, span)) {
        QueueState::Submission submission(state);
        submission.keep(span);
        enqueue(*hints, submission.stream());
    }
}

}  // namespace

DeviceSpan allocate_shared(const Device& device, std::size_t count, std::size_t element_size) {
    const std::shared_ptr<DeviceState>& state = Access::state(device);
    if (!state->info.has_shared_buffers) {
        refuse<Unsupported>("SharedBuffer: {} has no shared memory; use a Buffer and transfers", describe(state->info));
    }
    const std::size_t bytes = checked_bytes("SharedBuffer", count, element_size);
    std::unique_ptr<backend::Memory> native;
    if (bytes != 0) {
        obtain_device_memory(*state, "SharedBuffer", bytes, [&] {
            // CUDA would promise more managed memory than it has, and then thrash.
            return bytes <= state->free_memory() && (native = state->context().allocate_shared(bytes)) != nullptr;
        });
    }
    return {std::make_shared<Memory>(state, std::move(native), bytes), 0, count, element_size};
}

HostSpan map_shared(const Queue& queue, const DeviceSpan& span) {
    QueueState& state = *Access::state(queue);
    state.check_may_wait("SharedBuffer::map");
    check_usable("SharedBuffer::map", span, state.device_state());
    if (span.size == 0) return {};
    auto scope = std::make_shared<const MapScope>(queue, span);
    queue.mark(Timing::off).wait();
    void* const data = scope->data();
    return {data, span.size, span.element_size, std::move(scope)};
}

void advise(const DeviceSpan& span, const Advice& advice) {
    if (auto* hints = hints_for("SharedBuffer::advise", span))
        hints->advise(*span.memory->native(), span.bytes(), advice);
}

SharedAttributes attributes_of(const DeviceSpan& span) {
    auto* hints = hints_for("SharedBuffer::attributes", span);
    return hints != nullptr ? hints->attributes(*span.memory->native(), span.bytes()) : SharedAttributes{};
}

void prefetch(const Queue& queue, const DeviceSpan& span, Location to) {
    queue_hint("SharedBuffer::prefetch", queue, span, [&](backend::MemoryHints& hints, backend::Stream& stream) {
        hints.prefetch(stream, *span.memory->native(), span.bytes(), to);
    });
}

void attach(const Queue& queue, const DeviceSpan& span) {
    queue_hint("SharedBuffer::attach", queue, span, [&](backend::MemoryHints& hints, backend::Stream& stream) {
        hints.attach(stream, *span.memory->native());
    });
}

}  // namespace rondo::detail
