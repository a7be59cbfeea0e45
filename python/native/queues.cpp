#include <cstring>

#include "bindings.hpp"
#include "pooled_queue.hpp"
#include "rondo/replay.hpp"

namespace rondo::python {

namespace {

Event mark_queue(const Queue& queue, bool is_timed) {
    const Unlocked unlocked;
    return queue.mark(is_timed ? Timing::on : Timing::off);
}

void finish_queue(const PooledQueue& queue) {
    wait_for_event(mark_queue(queue, false));
    const Unlocked unlocked;
    queue.finish();
}

/// A transfer of memory that is not pinned may block in the driver, so the work before it is awaited here.
void await_turn(const Queue& queue, const Span& span, Access access) {
    {
        const Unlocked unlocked;
        span.storage->use(queue, access);
    }
    wait_for_event(mark_queue(queue, false));
}

Event upload_to_span(const PooledQueue& queue, py::handle from, const Span& to, bool awaits_turn) {
    const HostView<const std::byte> view = readable_bytes(from);
    if (awaits_turn) await_turn(queue, to, Access::write);
    const Unlocked unlocked;
    return queue.upload(view, to.write_on(queue));
}

/// Without a queue, on the one that wrote the span, so that its errors show.
Event download_span(const Span& from, py::handle to, const PooledQueue* given, bool awaits_turn) {
    const HostView<std::byte> view = writable_bytes(to);
    const Queue queue = given != nullptr ? Queue(*given) : from.storage->writer();
    if (awaits_turn) await_turn(queue, from, Access::read);
    const Unlocked unlocked;
    return queue.download(from.read_on(queue), view);
}

void fill_span(const PooledQueue& queue, const Span& span, const std::string& value) {
    with_element(*span.type, [&]<class T>(std::type_identity<T>) {
        T element{};
        std::memcpy(&element, value.data(), std::min(value.size(), sizeof(T)));
        queue.fill(span.write_on<T>(queue), element);
    });
}

/// Made on the queue that wrote it. The copy is not pooled.
Span clone_span(const Span& span) {
    const Queue queue = span.storage->writer();
    const auto storage = std::make_shared<Storage>(Buffer<std::byte>(queue.device(), span.bytes.size()), queue);
    queue.copy(span.read_on(queue), storage->memory());
    return {storage, storage->memory(), span.type};
}

std::array<std::uint64_t, 4> replay_counters(const Replay& replay) {
    const ReplayCounters counters = replay.counters();
    return {counters.graphs_built, counters.graph_launches, counters.replayed_kernels, counters.rebound_kernels};
}

}  // namespace

void bind_queues(py::module_& module) {
    py::class_<Event>(module, "Event")
        .def("wait", [](const Event& event, double seconds) { return wait_for_event(event, Seconds(seconds)); })
        .def("seconds_since", [](const Event& end, const Event& start) { return elapsed(start, end).count(); });

    py::class_<Span>(module, "Span")
        .def("view", [](const Span& span, std::size_t first, std::size_t count,
                        std::string_view type) { return span.view(first, count, element_named(type)); })
        .def("clone", clone_span, WithoutGil())
        .def("download", download_span)
        .def_readonly("is_read_only", &Span::is_read_only);

    py::class_<PooledQueue>(module, "Queue")
        .def(py::init([](const Device& device, bool has_high_priority) {
            return PooledQueue(device, {.priority = has_high_priority ? Priority::high : Priority::normal});
        }))
        .def(
            "allocate",
            [](const PooledQueue& queue, std::size_t bytes, std::string_view type) {
                return queue.allocate(bytes, element_named(type));
            },
            WithoutGil())
        .def("upload", upload_to_span)
        .def(
            "copy",
            [](const PooledQueue& queue, const Span& from, const Span& to) {
                queue.copy(from.read_on(queue), to.write_on(queue));
            },
            WithoutGil())
        .def("fill", fill_span, WithoutGil())
        .def("mark", [](const PooledQueue& queue, bool is_timed) { return mark_queue(queue, is_timed); })
        .def(
            "wait", [](const PooledQueue& queue, const Event& event) { queue.wait(event); }, WithoutGil())
        .def("finish", finish_queue);

    py::class_<Replay>(module, "Replay")
        .def(py::init([](const PooledQueue& queue) { return Replay(queue); }))
        .def("run",
             [](const Replay& replay, py::handle body, const py::tuple& arguments) {
                 py::object result;
                 {
                     const Unlocked unlocked;
                     replay.run([&] { with_gil([&] { result = call_python(body, arguments); }); });
                 }
                 return result;
             })
        .def("counters", replay_counters, WithoutGil());
}

}  // namespace rondo::python
