// Binding, HostPool and Readback.

#include <array>
#include <future>
#include <numeric>

#include "support/device_test.hpp"
#include "support/gate.hpp"
#include "support/refusal.hpp"

namespace rondo::test {
BOOST_AUTO_TEST_SUITE(stream)

RONDO_DEVICE_TEST(thirty_padded_bytes_bind_to_a_buffer_of_thirty) {
    alignas(16) std::array<std::uint8_t, 47> memory{};
    memory.fill(0xA5);
    const auto own = HostView<std::uint8_t>::wrap(memory.data() + 1, 46).aligned(16, 30);
    const auto pinned = allocate_host<std::uint8_t>(device, 30, {.alignment = 16, .padding = 16});
    std::iota(pinned.begin(), pinned.end(), 1);
    Binding<std::uint8_t> source(Buffer<std::uint8_t>(device, 30), pinned);
    Binding<std::uint8_t> copy(Buffer<std::uint8_t>(device, 30), pinned);
    copy.rebind(own);

    const Counters before = device.counters();
    queue.upload(source);
    queue.copy(source.buffer(), copy.buffer());
    queue.download(copy).wait();
    BOOST_TEST(device.counters().uploaded_bytes - before.uploaded_bytes == 30U);
    BOOST_TEST(device.counters().downloaded_bytes - before.downloaded_bytes == 30U);
    BOOST_TEST(std::equal(own.begin(), own.end(), pinned.begin(), pinned.end()));
    BOOST_TEST(std::count(memory.begin(), memory.end(), 0xA5) == 17);

    auto with_padding = pinned;
    with_padding.set_limit(46);
    BOOST_TEST(std::count(with_padding.begin(), with_padding.end(), 0) == 16);
    BOOST_TEST(refused([&] { source.rebind(with_padding); }, {"46", "30"}));
    BOOST_TEST(source.view().size() == 30U);
}

RONDO_DEVICE_TEST(ten_thousand_rebinds_allocate_and_copy_nothing) {
    const HostPool<std::uint8_t> pool(device, 30, {.alignment = 16, .padding = 16});
    Ring<std::uint8_t> ring(queue, 3, 30);
    Readback<std::uint8_t> results(queue, 2, 30);
    BOOST_TEST((results.frame_size() == 30 && results.queue() == queue));
    Counters warm;
    int popped = 0;
    int wrong = 0;
    for (int k = 0; k < 10'001; ++k) {
        if (k == 1) warm = device.counters();
        if (results.full()) wrong += results.pop()[29] != static_cast<std::uint8_t>(popped++) ? 1 : 0;
        const auto frame = pool.acquire();
        frame[29] = static_cast<std::uint8_t>(k);
        ring.push(frame);
        queue.copy(ring[0], results.next());
        results.submit();
    }
    warm.uploaded_bytes += 300'000;
    warm.downloaded_bytes += 300'000;
    BOOST_TEST((device.counters() == warm));
    BOOST_TEST(wrong == 0);
}

RONDO_DEVICE_TEST(a_pool_grows_to_its_max_and_then_waits) {
    const HostPool<float> pool(device, 30, {.alignment = 256, .padding = 64, .reserve = 1, .max = 2});
    BOOST_TEST(pool.allocated() == 1U);
    auto first = pool.acquire();
    const auto second = pool.try_acquire().value();
    BOOST_TEST(
        (second.size() == 30 && second.capacity() >= 46 && reinterpret_cast<std::uintptr_t>(second.data()) % 256 == 0));
    BOOST_TEST(!pool.try_acquire());

    float* const address = first.data();
    const Buffer<float> buffer(device, 30);
    Gate gate(queue);
    first.set_window(1, 2);
    queue.upload(std::exchange(first, {}), buffer);
    auto waiting = std::async(std::launch::async, [&] { return pool.acquire(); });
    BOOST_TEST((waiting.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout));
    gate.open();
    const auto returned = waiting.get();
    BOOST_TEST((returned.data() == address && returned.size() == 30));

    BOOST_TEST(refused([&] { HostPool<int>(device, 1, {.reserve = 3, .max = 2}); }, {"3", "2"}));
    BOOST_TEST(refused([&] { HostPool<int>(device, 1, {.max = 0}); }));
    BOOST_TEST(refused<OutOfMemory>([&] { HostPool<int>(device, 1 << 20, {.reserve = 1 << 30}); }));
}

RONDO_DEVICE_TEST(frames_outlive_their_pool_and_readback) {
    const auto frame = HostPool<int>(device, 3).acquire();
    std::iota(frame.begin(), frame.end(), 1);
    HostView<int> result;
    {
        Readback<int> results(queue, 1, 3);
        queue.upload(frame, results.next());
        results.submit();
        result = results.pop();
    }
    BOOST_TEST((result[0] == 1 && result[2] == 3));
}

RONDO_DEVICE_TEST(a_readback_gives_results_in_order) {
    Readback<int> results(queue, 2, 4);
    const auto own = allocate_host<int>(device, 5);
    std::fill(own.begin(), own.end(), -1);
    BOOST_TEST(refused([&] { results.pop(); }, {"no result"}));
    BOOST_TEST(refused([&] { results.submit(); }, {"next"}));
    BOOST_TEST(!results.try_pop());
    queue.fill(results.next(), 0);
    results.submit();
    results.pop();

    Gate gate(queue);
    BOOST_TEST((results.next() == results.next()));
    queue.fill(results.next(), 1);
    results.submit();
    queue.fill(results.next(), 2);
    BOOST_TEST(refused([&] { results.submit(own); }, {"5", "4"}));
    const Event arrived = results.submit(own.slice(1, 2));
    BOOST_TEST(results.full());
    BOOST_TEST(refused([&] { (void)results.next(); }, {"pop"}));
    BOOST_TEST(!results.try_pop());

    gate.open_soon();
    queue.finish();
    BOOST_TEST(arrived.ready());
    BOOST_TEST(results.try_pop().value()[3] == 1);
    BOOST_TEST(results.pop().data() == &own[1]);
    BOOST_TEST((own[0] == -1 && own[2] == 2 && own[3] == -1 && results.empty()));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
