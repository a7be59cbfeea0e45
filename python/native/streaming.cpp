#include <thread>

#include "bindings.hpp"
#include "pooled_queue.hpp"
#include "rondo/host_pool.hpp"
#include "rondo/ring.hpp"

namespace rondo::python {

namespace {

using PinnedBytes = HostView<std::byte>;
using BytePool = HostPool<std::byte>;

/// Waits until `attempt` gives something. Memory that NumPy has lent comes back between the attempts.
template <class Attempt>
auto keep_trying(const Attempt& attempt) {
    using namespace std::chrono_literals;
    std::invoke_result_t<Attempt> result;
    release_dropped_owners();
    wait_until([&](Seconds) {
        result = attempt();
        if (!result) std::this_thread::sleep_for(100us);
        return result.has_value();
    });
    return std::move(*result);
}

/// The package holds a lock around each call.
class ArrayRing {
public:
    ArrayRing(const PooledQueue& queue, std::size_t depth, std::size_t frame_bytes, std::size_t spare)
        : ring_(queue, depth, frame_bytes, {.spare = spare}),
          slots_(std::make_shared<Storage>(ring_.window().frames, queue)) {}

    Event push(py::handle frame) {
        const HostView<const std::byte> view = readable_bytes(frame);
        return keep_trying([&] {
            slots_->use(ring_.queue(), Access::write);
            return ring_.try_push(view);
        });
    }

    Span advance(std::string_view type) {
        slots_->use(ring_.queue(), Access::write);
        return {slots_, ring_.advance(), &element_named(type)};
    }

    Span at(std::size_t age, std::string_view type) const { return {slots_, ring_[age], &element_named(type)}; }
    std::size_t size() const { return ring_.size(); }
    void clear() { ring_.clear(); }

private:
    Ring<std::byte> ring_;
    std::shared_ptr<Storage> slots_;
};

}  // namespace

void bind_streaming(py::module_& module) {
    py::class_<PinnedBytes>(module, "PinnedBytes", py::buffer_protocol()).def_buffer([](const PinnedBytes& view) {
        return py::buffer_info(reinterpret_cast<std::uint8_t*>(view.data()), std::ssize(view));
    });
    module.def(
        "allocate_host",
        [](const Device& device, std::size_t bytes, std::size_t alignment, std::size_t padding) {
            return allocate_host<std::byte>(device, bytes, {alignment, padding});
        },
        WithoutGil());

    py::class_<BytePool>(module, "HostPool")
        .def(py::init([](const Device& device, std::size_t bytes, std::size_t alignment, std::size_t padding,
                         std::size_t most) { return BytePool(device, bytes, {alignment, padding, {}, most}); }))
        .def("acquire", [](const BytePool& pool) { return keep_trying([&] { return pool.try_acquire(); }); })
        .def("allocated", &BytePool::allocated);

    py::class_<ArrayRing>(module, "Ring")
        .def(py::init<const PooledQueue&, std::size_t, std::size_t, std::size_t>())
        .def("push", &ArrayRing::push)
        .def("advance", &ArrayRing::advance, WithoutGil())
        .def("at", &ArrayRing::at)
        .def("size", &ArrayRing::size)
        .def("clear", &ArrayRing::clear);
}

}  // namespace rondo::python
