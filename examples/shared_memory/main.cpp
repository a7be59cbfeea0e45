// Host and kernel take turns on the same memory, with no transfer. Where the device takes hints, they are read back.

#include <fmt/format.h>

#include <numeric>

#include "example.hpp"

namespace {

void give_hints(const rondo::Queue& queue, const rondo::SharedBuffer<int>& values) {
    const rondo::Advice advice{
        .read_mostly = true, .preferred_location = rondo::Location::device, .accessed_by_host = true};
    values.advise(advice);
    values.attach(queue);
    values.prefetch(queue, rondo::Location::device);
    queue.finish();

    const rondo::SharedAttributes attributes = values.attributes();
    example::check(attributes.advice == advice, "the advice reads back");
    example::check(attributes.last_prefetch_location == rondo::Location::device, "the last prefetch was to the device");
}

void shared_memory(const rondo::Device& device) {
    example::require(device.info().has_shared_buffers, "shared memory");
    constexpr int count = 10'000;
    const rondo::Queue queue(device);
    const rondo::Program program(device, example::source("shared_memory/square.cl"));
    const rondo::SharedBuffer<int> values(device, count);
    {
        const rondo::HostView<int> mapped = values.map(queue);  // The host's turn, until the view is dropped.
        std::iota(mapped.begin(), mapped.end(), 0);
    }
    if (device.info().has_memory_hints) {
        give_hints(queue, values);
    } else {
        fmt::print("not tried: this device takes no hints\n");
    }
    queue.launch(program.kernel("square"), {count}, values);

    const rondo::HostView<int> squares = values.map(queue);
    int wrong = 0;
    for (int i = 0; i < count; ++i) wrong += squares[i] == i * i ? 0 : 1;
    example::check(wrong == 0, "the host sees the kernel's 10,000 squares");
}

}  // namespace

int main() {
    return example::run(shared_memory);
}
