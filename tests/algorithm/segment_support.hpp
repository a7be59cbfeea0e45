#pragma once

// Shared by the tests of the sorts, the segmented algorithms and SpMV.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "algorithm/fixtures.hpp"

namespace rondo::test::segments {

/// Small tiles, so that a few thousand items reach every path. The last sub-group is a short one.
inline Tuning small_tiles(const Device& device, Schedule schedule = Schedule::multi_pass) {
    const DeviceInfo& info = device.info();
    if (info.local_memory < 16384) return {schedule, 1, 100};
    return {schedule, std::min<std::size_t>(40, info.max_group_size), 3};
}

inline constexpr Tuning short_runs{.group_size = 1, .items = 100};

/// A count that takes a device's own tuning past its methods for small inputs.
inline std::size_t many(const Device& device) {
    return most_elements(device.info()) + 1;
}

/// A count of many small tiles, or of three on a simulator.
inline std::size_t some(const Device& device, std::size_t count) {
    return is_simulator(device.info()) ? 307 : count;
}

/// Values at an odd place in a buffer, between guard bytes.
template <class T>
class Guarded {
public:
    Guarded(const Queue& queue, const std::vector<T>& values)
        : queue_(queue), whole_(queue.device(), values.size() + 2 * guard), part_(whole_.slice(guard, values.size())) {
        queue.fill(whole_.template as<unsigned char>(), pattern);
        queue.write(values, part_);
    }

    const Buffer<T>& buffer() const { return part_; }

    /// The values now. It checks the guards too.
    std::vector<T> read() const {
        std::vector<unsigned char> bytes(whole_.size_bytes());
        queue_.read(whole_.template as<unsigned char>(), bytes);
        const auto is_intact = [](unsigned char byte) { return byte == pattern; };
        BOOST_TEST(std::all_of(bytes.begin(), bytes.begin() + guard * sizeof(T), is_intact));
        BOOST_TEST(std::all_of(bytes.end() - guard * sizeof(T), bytes.end(), is_intact));
        std::vector<T> values(part_.size());
        std::copy_n(&bytes[guard * sizeof(T)], part_.size_bytes(), reinterpret_cast<unsigned char*>(values.data()));
        return values;
    }

private:
    static constexpr std::size_t guard = 33;
    static constexpr unsigned char pattern = 0xA5;

    Queue queue_;
    Buffer<T> whole_;
    Buffer<T> part_;
};

template <class T>
void expect_same_bits(const std::vector<T>& found, const std::vector<T>& expected) {
    BOOST_TEST(same_bits(found, expected));
}

/// Lists of lengths that add up to about `count`: each kind by itself, then mixed.
inline std::vector<std::vector<std::size_t>> length_mixes(std::size_t count, std::size_t tile) {
    std::mt19937 random(7);
    const auto draw = [&](const std::function<std::size_t()>& length) {
        std::vector<std::size_t> lengths;
        for (std::size_t total = 0; total < count; total += lengths.back()) lengths.push_back(length());
        return lengths;
    };
    std::vector<std::size_t> among_empty(count / 2);
    among_empty[count / 5] = count / 2;
    among_empty[count / 4] = 1;
    return {{0},
            {1},
            {0, 0, 2, 0},
            {count},
            among_empty,
            {tile - 1, tile, tile + 1, 0, 2 * tile, 1, 2 * tile + 1, tile},
            draw([] { return 1; }),
            draw([] { return 8; }),
            draw([&] { return random() % 4; }),
            draw([&] { return random() % (2 * tile); }),
            draw([&] { return static_cast<std::size_t>(count) / (1 + random() % count); }),
            draw([&] { return random() % 50 == 0 ? random() % (count / 3) : random() % 30; })};
}

template <class Offset>
std::vector<Offset> offsets_of(const std::vector<std::size_t>& lengths, std::size_t first) {
    std::vector<Offset> offsets{static_cast<Offset>(first)};
    for (const std::size_t length : lengths) offsets.push_back(static_cast<Offset>(offsets.back() + length));
    return offsets;
}

/// Offsets over `count` items with one or many wrong ones, of every kind.
inline std::vector<std::vector<std::int32_t>> wrong_offsets(std::int32_t count) {
    std::vector<std::vector<std::int32_t>> all{
        {-1, count}, {0, count + 1}, {count, 0}, {0, count, 0, count, 0, count}, {INT32_MAX, INT32_MIN, 0}};
    std::mt19937 random(3);
    for (int round = 0; round < 12; ++round) {
        std::vector<std::int32_t> offsets(2 + random() % 700);
        for (std::int32_t& offset : offsets) offset = 1 + static_cast<std::int32_t>(random() % count);
        if (round % 3 != 0) std::sort(offsets.begin(), offsets.end());
        offsets[1 + random() % (offsets.size() - 1)] =
            round % 2 == 0 ? 0 : static_cast<std::int32_t>(random() | 1 << 30);
        all.push_back(offsets);
    }
    return all;
}

}  // namespace rondo::test::segments
