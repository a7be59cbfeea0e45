#include <atomic>
#include <future>
#include <random>
#include <thread>

#include "support/device_test.hpp"
#include "support/gate.hpp"
#include "support/refusal.hpp"

namespace rondo::test {
namespace {

using namespace std::chrono_literals;
using Word = std::uint32_t;

constexpr std::size_t ring_frame = 4099;
/// About a millisecond of a slow kernel.
constexpr unsigned slow_rounds = 100'000;

HostView<Word> flat_frame(const HostPool<Word>& pool, Word value) {
    HostView<Word> frame = pool.acquire();
    std::fill(frame.begin(), frame.end(), value);
    return frame;
}

template <class Frame>
bool is_flat(const Frame& frame, Word value) {
    return std::all_of(frame.begin(), frame.end(), [&](Word word) { return word == value; });
}

struct StreamShape {
    std::size_t spare = 2;
    std::size_t pool_max = SIZE_MAX;
    unsigned kernel_rounds = 0;
    std::chrono::microseconds producer_pause{};
};

/// Pushes flat frames 1 to 100 through a ring of 3, with no wait between, and checks the sum of each window.
void check_stream(const DeviceFixture& on, const StreamShape& shape) {
    constexpr Word frames = 100;
    const Kernel sum = on.program("stream/frames.cl").kernel("sum_window");
    const HostPool<Word> pool(on.device, ring_frame, {.max = shape.pool_max});
    Ring<Word> ring(on.queue, 3, ring_frame, {.spare = shape.spare});
    const Buffer<Word> sums(on.device, frames * ring_frame);
    for (Word k = 1; k <= frames; ++k) {
        std::this_thread::sleep_for(shape.producer_pause);
        ring.push(flat_frame(pool, k));
        BOOST_TEST_REQUIRE(pool.allocated() - pool.available() <= shape.spare + 1);
        const auto window = ring.window();
        on.queue.launch(sum, {ring_frame}, window.frames, window.index, shape.kernel_rounds,
                        sums.slice((k - 1) * ring_frame, ring_frame));
    }
    for (Word k = 1; k <= frames; ++k) {
        BOOST_TEST(is_flat(on.to_host(sums.slice((k - 1) * ring_frame, ring_frame)), k == 1 ? 1 : 3 * k - 3),
                   "frame " << k);
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(stream)

RONDO_DEVICE_TEST(a_slow_kernel_sees_no_torn_frame) {
    for (const std::size_t spare : {0, 1, 2, 5}) check_stream(*this, {.spare = spare, .kernel_rounds = slow_rounds});
}

RONDO_DEVICE_TEST(a_slow_producer_gives_no_stale_frame) {
    check_stream(*this, {.producer_pause = 500us});
}

RONDO_DEVICE_TEST(a_pool_of_one_frame_does_not_hang_a_ring) {
    check_stream(*this, {.pool_max = 1, .kernel_rounds = slow_rounds});
}

RONDO_DEVICE_TEST(a_ring_matches_a_list_on_the_host) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        std::mt19937 random(seed);
        const std::size_t depth = 1 + random() % 4;
        Ring<Word> ring(queue, depth, 9, {.spare = random() % 3});
        const HostPool<Word> pool(device, 9);
        std::vector<std::vector<Word>> expected;
        for (Word step = 0; step < 60; ++step) {
            const std::size_t action = random() % 10;
            if (action == 0) {
                ring.clear();
                expected.clear();
                BOOST_TEST(refused([&] { ring.clamped(0); }, {"empty"}));
                continue;
            }
            const std::size_t size = action < 4 ? 9 : random() % 10;
            if (action < 4) {
                queue.fill(ring.advance(), step);
            } else {
                ring.push(flat_frame(pool, step).slice(0, size));
            }
            expected.insert(expected.begin(), std::vector<Word>(size, step));
            expected.resize(std::min(expected.size(), depth));

            BOOST_TEST_REQUIRE(ring.size() == expected.size());
            const std::size_t age = random() % ring.size();
            BOOST_TEST((to_host(ring[age]) == expected[age] && to_host(ring.clamped(depth + age)) == expected.back()));
            BOOST_TEST(refused([&] { ring[ring.size()]; }, {"age"}));
        }
    }
}

RONDO_DEVICE_TEST(try_push_never_waits_and_changes_nothing) {
    const HostPool<Word> pool(device, 16, {.reserve = 8});
    Ring<Word> ring(queue, 2, 16, {.spare = 3});
    Gate gate(queue);
    const Event behind_gate = queue.mark();
    Word pushed = 0;
    while (ring.try_push(flat_frame(pool, pushed + 1))) ++pushed;
    const RingIndex before = ring.window().index;
    const Counters counters = device.counters();
    BOOST_TEST(!ring.try_push(flat_frame(pool, 99)));
    BOOST_TEST(pushed == 3U);
    BOOST_TEST((ring.window().index.newest == before.newest && device.counters() == counters));
    BOOST_TEST(!behind_gate.ready());

    gate.open();
    queue.finish();
    BOOST_TEST(pool.available() == pool.allocated());
    BOOST_TEST(ring.try_push(flat_frame(pool, 4)).has_value());
    BOOST_TEST((is_flat(to_host(ring[0]), 4) && is_flat(to_host(ring[1]), 3)));
}

RONDO_DEVICE_TEST(a_second_queue_reads_held_frames) {
    constexpr Word frames = 60;
    const Kernel copy = program("stream/frames.cl").kernel("copy_slowly");
    const HostPool<Word> pool(device, ring_frame);
    const Queue reader(device);
    const Buffer<Word> copies(device, frames * ring_frame);
    Ring<Word> ring(queue, 1, ring_frame, {.spare = 1});
    std::future<void> reading;
    for (Word k = 0; k < frames; ++k) {
        if (k % 3 == 0) {
            queue.fill(ring.advance(), k);
        } else {
            ring.push(flat_frame(pool, k));
        }
        // Each thread waits for the one before, by dropping its future, so the ring runs ahead of them all.
        reading =
            std::async(std::launch::async, [&, k, held = ring.hold(0, reader), earlier = std::move(reading)]() mutable {
                earlier = {};
                std::this_thread::sleep_for(200us);
                reader.launch(copy, {ring_frame}, held.buffer(), slow_rounds, copies.slice(k * ring_frame, ring_frame));
                held = {};
            });
    }
    reading.get();
    reader.finish();
    for (Word k = 0; k < frames; ++k)
        BOOST_TEST(is_flat(to_host(copies.slice(k * ring_frame, ring_frame)), k), "frame " << k);
}

RONDO_DEVICE_TEST(a_held_slot_is_not_passed) {
    const HostPool<Word> pool(device, 16);
    const Queue reader(device);
    Ring<Word> ring(queue, 1, 16, {.spare = 1});
    ring.push(flat_frame(pool, 1));
    auto held = ring.hold(0, reader);
    ring.push(flat_frame(pool, 2));
    queue.finish();
    BOOST_TEST(!ring.try_push(flat_frame(pool, 3)));
    Gate gate(reader);
    held = {};
    BOOST_TEST(!ring.try_push(flat_frame(pool, 3)));
    gate.open();
    reader.finish();
    BOOST_TEST(ring.try_push(flat_frame(pool, 3)).has_value());
}

RONDO_DEVICE_TEST(a_callback_feeds_the_ring) {
    const HostPool<Word> pool(device, 16);
    Ring<Word> ring(queue, 1, 16);
    Word pushed = 0;
    std::function<void()> step = [&] {
        if (ring.try_push(flat_frame(pool, pushed + 1))) ++pushed;
        if (pushed < 10) queue.on_done(step);
    };
    queue.on_done(step);
    queue.finish();
    BOOST_TEST(is_flat(to_host(ring[0]), 10));
}

RONDO_DEVICE_TEST(misuse_of_a_ring_is_refused) {
    BOOST_TEST(refused([&] { Ring<std::uint8_t>(queue, 1ULL << 32, 1ULL << 32); }));
    BOOST_TEST(refused([&] { Ring<int>(queue, 0, 1); }, {"depth"}));
    BOOST_TEST(refused([&] { Ring<int>(queue, 1, 1, {.spare = SIZE_MAX}); }));
    BOOST_TEST(refused([&] { Ring<std::uint8_t>(queue, 2, SIZE_MAX); }, {"overflow"}));
    BOOST_TEST(refused<OutOfMemory>([&] { Ring<std::uint8_t>(queue, 1024, 1ULL << 40); }));
    Ring<int> ring(queue, 2, 30);
    BOOST_TEST(refused([&] { ring.push(allocate_host<int>(device, 31)); }, {"31", "30"}));
    BOOST_TEST(refused([&] { (void)ring.hold(0, queue); }));
    BOOST_TEST(ring.empty());

    Ring<int> of_nothing(queue, 2, 0);
    of_nothing.push(HostView<int>());
    BOOST_TEST((of_nothing.size() == 1 && of_nothing[0].empty()));
}

RONDO_DEVICE_TEST(a_frame_may_come_in_several_transfers) {
    Ring<int> ring(queue, 2, 2, {.spare = 0});
    const auto push_pair = [&](int first, int second) {
        ring.upload_with([&](const Queue& uploads, const Buffer<int>& slot) {
            uploads.write(std::vector{first}, slot);
            if (second == 0) throw CorruptData("half a frame");
            uploads.fill(slot.slice(1, 1), second);
        });
    };
    BOOST_TEST(ring.can_push());
    push_pair(1, 2);
    push_pair(3, 4);
    BOOST_TEST((to_host(ring[1]) == std::vector{1, 2}));
    BOOST_TEST(refused<CorruptData>([&] { push_pair(5, 0); }));
    BOOST_TEST(ring.size() == 1U);
    BOOST_TEST((to_host(ring[0]) == std::vector{3, 4}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
