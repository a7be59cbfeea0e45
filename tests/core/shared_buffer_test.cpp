#include <numeric>

#include "support/device_test.hpp"
#include "support/gate.hpp"
#include "support/refusal.hpp"

namespace rondo::test {
namespace {

std::string has_shared_buffers(const DeviceInfo& info) {
    return unless(info.has_shared_buffers, "the device has no shared memory");
}

std::string unmaps_in_a_queue(const DeviceInfo& info) {
    return unless(info.has_shared_buffers && info.backend == Backend::opencl, "the device has nothing to unmap");
}

std::string has_memory_hints(const DeviceInfo& info) {
    return unless(info.has_memory_hints, "the device takes no hints");
}

std::string lacks_memory_hints(const DeviceInfo& info) {
    return unless(info.has_shared_buffers && !info.has_memory_hints, "the device takes hints, or has no shared memory");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(core)

RONDO_DEVICE_TEST_IF(the_host_uses_shared_memory_inside_a_map, has_shared_buffers) {
    const Kernel add = program("core/launch.cl").kernel("add");
    const SharedBuffer<int> values(device, 1000);
    const Counters before = device.counters();
    {
        const HostView<int> mapped = values.map(queue);
        std::iota(mapped.begin(), mapped.end(), 0);
        BOOST_TEST(refused([&] { queue.launch(add, {1}, values.slice(1, 1), 1); }, {"mapped"}));
        BOOST_TEST(refused([&] { queue.fill(values, 1); }, {"mapped"}));
    }
    queue.launch(add, {999}, values.slice(1, 999), 5);
    queue.fill(values.slice(500, 1), -1);
    const HostView<int> mapped = values.map(queue);
    BOOST_TEST((mapped[0] == 0 && mapped[1] == 6 && mapped[500] == -1 && mapped[999] == 1004));
    BOOST_TEST(device.counters().uploaded_bytes == before.uploaded_bytes);
    BOOST_TEST(SharedBuffer<int>(device, 0).map(queue).empty());
    BOOST_TEST(refused<OutOfMemory>([&] { SharedBuffer<char>(device, 1ULL << 50); }));
}

RONDO_DEVICE_TEST_IF(another_queue_follows_the_unmap, unmaps_in_a_queue) {
    const SharedBuffer<int> values(device, 1000);
    const Buffer<int> copy(device, values.size());
    const Queue other(device);
    HostView<int> mapped = values.map(queue);
    std::iota(mapped.begin(), mapped.end(), 0);
    Gate gate(queue);
    mapped = {};
    other.copy(values, copy);
    const Event copied = other.mark();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    BOOST_TEST(!copied.ready());
    gate.open();
    copied.wait();
    BOOST_TEST(to_host(copy).back() == 999);
}

RONDO_DEVICE_TEST_IF(hints_are_read_back, has_memory_hints) {
    const SharedBuffer<int> values(device, 1 << 20);
    BOOST_TEST((values.attributes().advice == Advice{} && !values.attributes().last_prefetch_location));
    for (const Advice& advice :
         {Advice{true, Location::device, false, true}, Advice{false, Location::host, true, false}, Advice{}}) {
        values.advise(advice);
        BOOST_TEST((values.attributes().advice == advice));
    }
    values.attach(queue);
    queue.fill(values, 3);
    for (const Location location : {Location::device, Location::host}) {
        values.prefetch(queue, location);
        queue.finish();
        BOOST_TEST((values.attributes().last_prefetch_location == location));
    }
    BOOST_TEST(values.map(queue)[12'345] == 3);
}

RONDO_DEVICE_TEST_IF(hints_are_refused_where_there_are_none, lacks_memory_hints) {
    const SharedBuffer<int> values(device, 16);
    BOOST_TEST(refused<Unsupported>([&] { values.advise({.read_mostly = true}); }, {"has_memory_hints"}));
    BOOST_TEST(refused<Unsupported>([&] { values.prefetch(queue, Location::device); }));
    BOOST_TEST(refused<Unsupported>([&] { values.attributes(); }));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
