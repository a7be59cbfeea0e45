#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "support/device_test.hpp"
#include "support/gate.hpp"
#include "support/refusal.hpp"

namespace rondo::test {
BOOST_AUTO_TEST_SUITE(core)

BOOST_AUTO_TEST_CASE(a_view_is_a_value_with_its_own_window) {
    std::array<int, 10> memory{};
    std::iota(memory.begin(), memory.end(), 0);
    auto view = HostView<int>::wrap(memory.data(), memory.size());
    const HostView<const int> whole = view;
    view.set_window(2, 8);
    BOOST_TEST(whole.size() == 10U);
    BOOST_TEST(view[0] == 2);
    BOOST_TEST(std::accumulate(view.begin(), view.end(), 0) == 27);

    const auto inner = view.slice(1, 3);
    BOOST_TEST((inner.offset() == 3 && inner.limit() == 6 && inner.capacity() == 10));
    BOOST_TEST(refused([&] { (void)view.slice(5, 2); }, {"2", "5", "6"}));
    BOOST_TEST(refused([&] { (void)view.slice(SIZE_MAX, 2); }));
    BOOST_TEST(refused([&] { view.set_limit(11); }, {"11", "10"}));
    BOOST_TEST(refused([&] { view.set_offset(9); }));
    BOOST_TEST((view.offset() == 2 && view.limit() == 8));
    BOOST_TEST(refused([] { HostView<int>::wrap(nullptr, 1); }));
    BOOST_TEST(refused([&] { HostView<int>::wrap(memory.data(), SIZE_MAX / 2); }));
}

BOOST_AUTO_TEST_CASE(aligned_finds_the_first_element_on_the_boundary) {
    using Pixel = std::array<std::uint8_t, 3>;
    alignas(64) std::array<std::uint8_t, 1024> memory{};
    for (std::size_t start = 0; start < 64; ++start) {
        const auto bytes = HostView<std::uint8_t>::wrap(memory.data() + start, 46).aligned(16, 30);
        BOOST_TEST(bytes.offset() == (16 - start % 16) % 16);
        BOOST_TEST(bytes.size() == 30U);

        std::size_t first = 0;
        while ((start + 3 * first) % 64 != 0) ++first;
        const auto pixels = HostView<std::uint8_t>::wrap(memory.data() + start, 300).as<Pixel>();
        BOOST_TEST(pixels.aligned(64, 1).offset() == first);
    }
    const auto odd = HostView<std::uint8_t>::wrap(memory.data() + 1, 40);
    BOOST_TEST(refused([&] { (void)odd.aligned(16, 30); }, {"30"}));
    BOOST_TEST(refused([&] { (void)odd.aligned(24, 1); }, {"power of two"}));
    BOOST_TEST(refused([&] { (void)odd.as<std::array<char, 2>>().aligned(16, 1); }, {"boundary"}));
}

BOOST_AUTO_TEST_CASE(a_typed_view_shares_whole_aligned_elements) {
    alignas(16) std::array<std::uint8_t, 30> memory{};
    const auto bytes = HostView<std::uint8_t>::wrap(memory.data(), memory.size());
    const auto floats = bytes.slice(8, 16).as<float>();
    BOOST_TEST((floats.offset() == 2 && floats.size() == 4 && floats.capacity() == 7));
    BOOST_TEST(static_cast<void*>(floats.data()) == static_cast<void*>(&memory[8]));
    BOOST_TEST(refused([&] { (void)bytes.slice(1, 16).as<float>(); }, {"alignment"}));
    BOOST_TEST(refused([&] { (void)bytes.as<float>(); }, {"30"}));
}

BOOST_AUTO_TEST_CASE(every_half_survives_a_round_trip_and_ties_go_to_even) {
    for (std::uint16_t bits = 0; bits < 0x7BFF; ++bits) {
        const double low = half::from_bits(bits);
        const double high = half::from_bits(bits + 1);
        if (half(low).bits() != bits || half(-low).bits() != (bits | 0x8000) ||
            half((low + high) / 2).bits() != bits + bits % 2) {
            BOOST_FAIL("wrong near the half " << bits);
        }
    }
    BOOST_TEST(half(1.0).bits() == 0x3C00);
    BOOST_TEST(float{half::from_bits(1)} == std::ldexp(1.0F, -24));
    BOOST_TEST(float{half(65519.0)} == 65504.0F);
    BOOST_TEST(std::isinf(float{half(65520.0)}));
    BOOST_TEST(std::isnan(float{half(NAN)}));
}

RONDO_DEVICE_TEST(pinned_memory_is_aligned_and_padded) {
    for (const std::size_t alignment : {1, 16, 4096, 1 << 20}) {
        auto view = allocate_host<std::uint8_t>(device, 30, {.alignment = alignment, .padding = 16});
        BOOST_TEST(view.size() == 30U);
        BOOST_TEST(reinterpret_cast<std::uintptr_t>(view.data()) % alignment == 0U);
        view.set_window(30, 46);
        BOOST_TEST(std::count(view.begin(), view.end(), 0) == 16);
    }
    BOOST_TEST(allocate_host<double>(device, 0, {.padding = 9}).capacity() == 2U);
    BOOST_TEST(refused([&] { allocate_host<int>(device, 1, {.alignment = 48}); }, {"48"}));
    BOOST_TEST(refused([&] { allocate_host<int>(device, 1, {.padding = SIZE_MAX - 8}); }, {"overflow"}));
    BOOST_TEST(refused<OutOfMemory>([&] { allocate_host<char>(device, 1ULL << 50); }, {"1125899906842624", "limit"}));
}

RONDO_DEVICE_TEST(pageable_transfers_are_counted) {
    std::vector<std::uint8_t> memory(100'000, 7);
    const auto view = HostView<std::uint8_t>::wrap(memory.data(), memory.size());
    const Buffer<std::uint8_t> buffer(device, memory.size());
    const auto pageable_in = [&](const HostView<std::uint8_t>& from) {
        const std::uint64_t before = device.counters().pageable_bytes;
        queue.upload(from, buffer).wait();
        return device.counters().pageable_bytes - before;
    };
    BOOST_TEST(pageable_in(view) == 100'000U);
    const auto ours = allocate_host<std::uint8_t>(device, 1000);
    BOOST_TEST(pageable_in(ours) == 0U);
    BOOST_TEST(pageable_in(HostView<std::uint8_t>::wrap(ours.data() + 10, 990)) == 0U);
    BOOST_TEST(pin(device, ours).active());
    {
        const Pinned pinned = pin(device, view.slice(1000, 50'000));
        BOOST_TEST(pinned.active() == device.info().has_pinning);
        BOOST_TEST(pageable_in(view) == (pinned.active() ? 50'000U : 100'000U));
    }
    BOOST_TEST(pageable_in(view) == 100'000U);
}

std::string can_pin(const DeviceInfo& info) {
    return unless(info.has_pinning, "the driver cannot lock a program's memory");
}

RONDO_DEVICE_TEST_IF(overlapping_pins_are_counted, can_pin) {
    constexpr std::size_t size = 40'000;
    std::mt19937 random(1);
    std::vector<std::uint8_t> memory(size);
    std::generate(memory.begin(), memory.end(), std::ref(random));
    const auto view = HostView<std::uint8_t>::wrap(memory.data(), size);
    const Buffer<std::uint8_t> buffer(device, size);

    std::array<Pinned, 4> pins;
    for (int round = 0; round < 60; ++round) {
        const std::size_t first = random() % size;
        const auto part = view.slice(first, random() % (size - first));
        Pinned& pinned = pins[random() % pins.size()] = pin(device, part);
        BOOST_TEST(pinned.active());
        const std::uint64_t before = device.counters().pageable_bytes;
        queue.upload(part, buffer);
        BOOST_TEST(device.counters().pageable_bytes == before);

        // Across the edges of whatever is pinned now, in both directions and with a pitch.
        const std::vector<std::uint8_t> expected = memory;
        queue.upload(view, buffer).wait();
        std::fill(memory.begin(), memory.end(), 0);
        queue.download(buffer, view, {4000, 5}, {8000}, {8000});
        queue.download(buffer.slice(4000, 36'000), view.slice(4000, 36'000), {4000, 5}, {8000}, {8000}).wait();
        BOOST_TEST((memory == expected));
    }
}

RONDO_DEVICE_TEST_IF(the_last_pin_waits_for_its_transfers, can_pin) {
    std::vector<int> memory(100'000, 1);
    const auto view = HostView<int>::wrap(memory.data(), memory.size());
    const Buffer<int> buffer(device, memory.size());
    Pinned first = pin(device, view);
    Pinned second = pin(device, view);
    Gate gate(queue);
    const Event sent = queue.upload(view, buffer);
    first = {};
    BOOST_TEST(!sent.ready());
    gate.open_soon();
    second = {};
    BOOST_TEST(sent.ready());
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
