#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "support/device_test.hpp"

namespace rondo::test {
namespace {

constexpr std::size_t two_gib = std::size_t{1} << 31;
constexpr std::size_t four_gib = std::size_t{1} << 32;

std::uint8_t byte_at(std::size_t i) {
    return static_cast<std::uint8_t>(i ^ i >> 11 ^ i >> 29);
}

/// Calls `visit` with parts of [0, size), each on a thread of its own.
template <class Visit>
void in_parts(std::size_t size, Visit visit) {
    std::array<std::jthread, 8> threads;
    for (std::size_t part = 0; part < threads.size(); ++part) {
        threads[part] = std::jthread(visit, size * part / threads.size(), size * (part + 1) / threads.size());
    }
}

/// Fills pinned memory, uploads it, lets `work` change it, and counts the bytes that come back other than `expected`.
template <class Work, class Expected>
std::size_t wrong_after_round_trip(const DeviceFixture& on, std::size_t size, Work work, Expected expected) {
    const auto host = allocate_host<std::uint8_t>(on.device, size);
    std::uint8_t* const bytes = host.data();
    in_parts(size, [bytes](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) bytes[i] = byte_at(i);
    });
    const Buffer<std::uint8_t> buffer(on.device, size);
    on.queue.upload(host, buffer).wait();
    std::memset(bytes, 0, size);
    work(buffer);
    on.queue.download(buffer, host).wait();
    std::atomic<std::size_t> wrong = 0;
    in_parts(size, [&wrong, bytes, expected](std::size_t begin, std::size_t end) {
        std::size_t found = 0;
        for (std::size_t i = begin; i < end; ++i) found += bytes[i] != expected(i) ? 1 : 0;
        wrong += found;
    });
    return wrong;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(core)

RONDO_DEVICE_TEST_IF(large_pinned_memory_makes_the_round_trip, room_for<2'384'040'064>) {
    BOOST_TEST(wrong_after_round_trip(*this, 2'384'040'000, [](const auto&) {}, byte_at) == 0U);
}

RONDO_DEVICE_TEST_IF(large_kernel_covers_a_prime_past_4_gib, room_for<four_gib + 128>) {
    constexpr std::size_t size = four_gib + 15;
    const Kernel add_index = program("core/launch.cl").kernel("add_index");
    const auto launch = [&](const Buffer<std::uint8_t>& buffer) { queue.launch(add_index, {size}, buffer); };
    const auto expected = [](std::size_t i) {
        return static_cast<std::uint8_t>(byte_at(i) + 1 + (i >> 32) + (i == size - 1 ? 1 : 0));
    };
    BOOST_TEST(wrong_after_round_trip(*this, size, launch, expected) == 0U);
}

RONDO_DEVICE_TEST_IF(large_buffer_of_ints_holds_each_index, room_for<two_gib + 4>) {
    const Buffer<int> values(device, (1 << 29) + 1);
    queue.launch(program("core/launch.cl").kernel("store_index"), {values.size()}, values);
    BOOST_TEST(to_host(values.slice(0, 1)).at(0) == 0);
    BOOST_TEST(to_host(values.slice(1 << 29, 1)).at(0) == 536'870'912);
}

RONDO_DEVICE_TEST_IF(large_view_uploads_from_its_offset, room_for<two_gib + 128>) {
    auto host = allocate_host<std::uint8_t>(device, two_gib + 16);
    host[2'147'483'650] = 0xAB;
    host.set_offset(two_gib);
    const Buffer<std::uint8_t> buffer(device, 16);
    queue.upload(host, buffer);
    BOOST_TEST(to_host(buffer).at(2) == 0xAB);
}

RONDO_DEVICE_TEST_IF(large_fills_copies_and_pitches_pass_4_gib, room_for<four_gib + 4096>) {
    using Bytes = std::vector<std::uint8_t>;
    const Buffer<std::uint8_t> first(device, four_gib + 4096);
    const Buffer<std::uint8_t> second(device, first.size());
    const auto around = [&](const Buffer<std::uint8_t>& buffer, std::size_t at) {
        return to_host(buffer.slice(at - 2, 4));
    };
    queue.fill(first, 1);
    queue.fill(first.slice(four_gib, 1), 2);
    BOOST_TEST((around(first, two_gib) == Bytes{1, 1, 1, 1} && around(first, four_gib) == Bytes{1, 1, 2, 1}));
    queue.fill(second.as<std::uint64_t>(), 0x0807060504030201);
    BOOST_TEST(
        (around(second, four_gib) == Bytes{7, 8, 1, 2} && around(second, second.size() - 2) == Bytes{5, 6, 7, 8}));
    queue.copy(first, second);
    BOOST_TEST(
        (around(second, four_gib) == Bytes{1, 1, 2, 1} && around(second, second.size() - 2) == Bytes{1, 1, 1, 1}));

    // Rows that end past 4 GiB, with a pitch that a driver takes and one that it does not, and rows that start there.
    Bytes rows{10, 11, 12, 13, 14};
    const auto view = HostView<std::uint8_t>::wrap(rows.data(), rows.size());
    queue.upload(view, first, {1, 5}, {}, {four_gib / 4});
    BOOST_TEST((around(first, four_gib) == Bytes{1, 1, 14, 1}));
    queue.copy(first, second.slice(four_gib, 100), {1, 3}, {two_gib}, {2});
    queue.download(second.slice(four_gib, 100), view, {1, 3}, {2}, {2}).wait();
    BOOST_TEST((rows == Bytes{10, 11, 12, 13, 14}));
    BOOST_TEST((to_host(second.slice(four_gib, 6)) == Bytes{10, 1, 12, 1, 14, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
