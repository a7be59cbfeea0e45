#include <array>
#include <cstring>
#include <numeric>
#include <random>

#include "support/device_test.hpp"
#include "support/gate.hpp"
#include "support/refusal.hpp"

namespace rondo::test {
namespace {

std::vector<int> counting(std::size_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

/// One side of a pitched transfer of 16-bit elements, in elements.
struct PitchedSide {
    PitchedSide(std::mt19937& random, const Extent& region)
        : start(random() % 5),
          row(region.width() + random() % 4),
          slice(row * region.height() + random() % 3 * (random() % 2 == 0 ? row : 1)) {}

    std::size_t at(std::size_t x, std::size_t y, std::size_t z) const { return start + z * slice + y * row + x; }
    std::size_t reach(const Extent& region) const { return at(region[0], region[1] - 1, region[2] - 1) - start; }
    Pitch pitch() const { return {2 * row, 2 * slice}; }

    std::size_t start;
    std::size_t row;
    std::size_t slice;
};

template <class T>
void check_fill(const DeviceFixture& on, const T& value) {
    for (const std::size_t count : {1, 2, 3, 1000, 4097}) {
        for (const std::size_t start : {std::size_t{0}, alignof(T)}) {
            std::vector<std::uint8_t> expected(start + count * sizeof(T) + 16, 0xA5);
            const auto bytes = on.to_device(expected);
            for (std::size_t i = 0; i < count; ++i) std::memcpy(&expected[start + i * sizeof(T)], &value, sizeof(T));
            on.queue.fill(bytes.slice(start, count * sizeof(T)).template as<T>(), value);
            BOOST_TEST((on.to_host(bytes) == expected), count << " elements of " << sizeof(T) << " bytes at " << start);
        }
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(core)

RONDO_DEVICE_TEST(the_host_side_sets_the_size) {
    const auto buffer = to_device(counting(8));
    queue.write(std::array{10, 11, 12}, buffer);
    BOOST_TEST((to_host(buffer) == std::vector{10, 11, 12, 3, 4, 5, 6, 7}));

    std::vector<int> host(12, -1);
    auto view = HostView<int>::wrap(host.data(), host.size());
    BOOST_TEST(refused([&] { queue.upload(view, buffer); }, {"12", "8"}));
    BOOST_TEST(refused([&] { queue.read(buffer, host); }, {"12", "8"}));
    view.set_window(2, 4);
    queue.download(Buffer<const int>(buffer), view).wait();
    BOOST_TEST((host == std::vector{-1, -1, 10, 11, -1, -1, -1, -1, -1, -1, -1, -1}));
}

RONDO_DEVICE_TEST(zero_is_a_valid_size) {
    const auto eight = to_device(counting(8));
    const Kernel add = program("core/launch.cl").kernel("add");
    for (const Buffer<int>& empty : {Buffer<int>(), Buffer<int>(device, 0), eight.slice(8, 0), queue.scratch<int>(0)}) {
        queue.copy(empty, empty);
        queue.copy(empty, eight);
        queue.fill(empty, 1);
        queue.launch(add, {0}, empty, 1);
        queue.launch(add, Range{0, 4}.in_groups_of(8), empty, 1);
        queue.upload(HostView<int>(), empty).wait();
        queue.download(empty, allocate_host<int>(device, 0), {0, 5}, {}, {}).wait();
        BOOST_TEST(to_host(empty).empty());
    }
    BOOST_TEST((to_host(eight) == counting(8)));
}

RONDO_DEVICE_TEST(sizes_that_overflow_are_refused) {
    BOOST_TEST(refused([&] { Buffer<double>(device, (1ULL << 61) + 1); }, {"overflow"}));
    const Buffer<int> buffer(device, 8);
    BOOST_TEST(refused([&] { (void)buffer.slice(SIZE_MAX, 2); }));
    BOOST_TEST(refused([&] { (void)queue.scratch<int>(SIZE_MAX); }));
    BOOST_TEST(refused([&] { queue.copy(buffer, buffer, {1, SIZE_MAX, 2}, {8}, {8}); }));
    BOOST_TEST(refused([&] { queue.copy(buffer, buffer, {1, 1, 3}, {4, SIZE_MAX / 2 + 1}, {}); }));
    BOOST_TEST(refused([&] { queue.copy(buffer, buffer, {-1}, {}, {}); }, {"negative"}));
}

RONDO_DEVICE_TEST(slices_and_casts_share_memory) {
    const auto buffer = to_device(counting(10));
    BOOST_TEST((buffer.slice(2, 6).slice(1, 2) == buffer.slice(3, 2)));
    BOOST_TEST((buffer.slice(0, 9) != buffer && buffer != to_device(counting(10))));
    BOOST_TEST((buffer.slice(0, 4).overlaps(buffer.slice(3, 4)) && !buffer.slice(0, 3).overlaps(buffer.slice(3, 4))));
    BOOST_TEST((buffer.alignment() == 128 && buffer.slice(2, 1).alignment() == 8));
    BOOST_TEST(to_host(buffer.slice(2, 2).as<std::uint64_t>()).at(0) == (3ULL << 32) + 2);
    BOOST_TEST(refused([&] { (void)buffer.slice(1, 2).as<double>(); }, {"alignment"}));
    BOOST_TEST(refused([&] { (void)buffer.slice(0, 3).as<double>(); }, {"12"}));
}

RONDO_DEVICE_TEST(an_overlapping_copy_is_refused) {
    const auto buffer = to_device(counting(10));
    BOOST_TEST(refused([&] { queue.copy(buffer.slice(0, 4), buffer.slice(1, 4)); }, {"overlap"}));
    BOOST_TEST(refused([&] { queue.copy(buffer.slice(1, 4), buffer); }, {"overlap"}));
    BOOST_TEST(refused([&] { queue.copy(buffer, buffer.slice(0, 9)); }, {"10", "9"}));
    BOOST_TEST(refused([&] { queue.copy(buffer, buffer.slice(1, 9), {2, 2}, {16}, {16}); }, {"overlap"}));
    BOOST_TEST((to_host(buffer) == counting(10)));

    queue.copy(buffer.slice(8, 2), buffer);  // within the destination, but not within what is written
    queue.copy(buffer, buffer.slice(2, 8), {2, 2}, {16}, {16});  // the left half of an image to the right
    BOOST_TEST((to_host(buffer) == std::vector{8, 9, 8, 9, 4, 5, 4, 5, 8, 9}));
    queue.copy(buffer, buffer.slice(8, 2), {1, 2}, {20}, {});
    BOOST_TEST((to_host(buffer.slice(8, 2)) == std::vector{8, 5}));
}

RONDO_DEVICE_TEST(fill_takes_any_element) {
    check_fill<std::uint8_t>(*this, 7);
    check_fill<std::uint16_t>(*this, 0x0102);
    check_fill(*this, 1.5F);
    check_fill(*this, -1.25);
    check_fill<std::int64_t>(*this, -1);
    check_fill(*this, std::array<std::uint8_t, 3>{1, 2, 3});
    check_fill(*this, std::array<std::uint8_t, 4>{1, 2, 3, 4});
    check_fill(*this, std::array<int, 5>{1, 2, 3, 4, 5});
    check_fill(*this, Vec<float, 4>{1, 2, 3, 4});
}

RONDO_DEVICE_TEST(pitched_transfers_match_a_host_loop) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const Extent region(1 + random() % 9, 1 + random() % 4, 1 + random() % 3);
        const std::array<PitchedSide, 4> sides{
            {{random, region}, {random, region}, {random, region}, {random, region}}};
        // The source, two buffers and the result, each ending with its last row.
        std::array<std::vector<std::uint16_t>, 4> expected;
        for (std::size_t i = 0; i < 4; ++i) expected[i].assign(sides[i].start + sides[i].reach(region), 0xA5A5);
        const auto first = to_device(expected[1]);
        const auto second = to_device(expected[2]);
        std::vector<std::uint16_t> result = expected[3];
        for (std::size_t i = 0; i < region[0] * region[1] * region[2]; ++i) {
            for (std::size_t side = 0; side < 4; ++side) {
                expected[side][sides[side].at(i % region[0], i / region[0] % region[1], i / region[0] / region[1])] =
                    static_cast<std::uint16_t>(i);
            }
        }

        const auto part = [&](const auto& whole, std::size_t i) {
            return whole.slice(sides[i].start, sides[i].reach(region));
        };
        const auto view = [](auto& values) { return HostView<std::uint16_t>::wrap(values.data(), values.size()); };
        queue.upload(part(view(expected[0]), 0), part(first, 1), region, sides[0].pitch(), sides[1].pitch());
        queue.copy(part(first, 1), part(second, 2), region, sides[1].pitch(), sides[2].pitch());
        queue.download(part(second, 2), part(view(result), 3), region, sides[2].pitch(), sides[3].pitch()).wait();
        BOOST_TEST((to_host(first) == expected[1] && to_host(second) == expected[2] && result == expected[3]),
                   "seed " << seed);
    }
}

RONDO_DEVICE_TEST(a_region_must_fit_both_sides) {
    const Buffer<float> buffer(device, 100);
    const auto view = allocate_host<float>(device, 100, {.padding = 400});
    BOOST_TEST(refused([&] { queue.upload(view, buffer, {10, 10}, {44}, {}); }, {"view", "400"}));
    BOOST_TEST(refused([&] { queue.upload(view, buffer, {10, 10}, {}, {44}); }, {"buffer", "400"}));
    BOOST_TEST(refused([&] { queue.upload(view, buffer, {10, 2}, {10}, {}); }, {"pitches count bytes"}));
    BOOST_TEST(refused([&] { queue.download(buffer, view, {10, 2, 2}, {40, 40}, {}); }, {"slice pitch"}));
}

RONDO_DEVICE_TEST(write_has_read_its_range_on_return) {
    const Buffer<int> buffer(device, 1);
    std::vector<int> value{1};
    Gate gate(queue);
    gate.open_soon();
    queue.write(value, buffer);
    value[0] = 2;
    BOOST_TEST(to_host(buffer).at(0) == 1);
}

RONDO_DEVICE_TEST(an_upload_keeps_its_dropped_view) {
    constexpr std::size_t size = 1 << 20;
    const Buffer<std::uint8_t> buffer(device, size);
    const auto filled = [&](std::uint8_t value) {
        auto view = allocate_host<std::uint8_t>(device, size);
        std::fill(view.begin(), view.end(), value);
        return view;
    };
    auto first = filled(0x11);
    Gate gate(queue);
    queue.upload(std::exchange(first, {}), buffer);
    gate.open_soon();
    const auto second = filled(0xEE);
    BOOST_TEST((to_host(buffer) == std::vector<std::uint8_t>(size, 0x11)));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
