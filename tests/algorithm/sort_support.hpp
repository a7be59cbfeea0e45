#pragma once

#include <array>
#include <limits>
#include <numeric>

#include "algorithm/segment_support.hpp"
#include "rondo/algorithm/sort.hpp"

namespace rondo::test::segments {

/// Half are random bits. The others repeat, and have the ends of the range, and a float's zeros and NaNs.
template <class Key>
std::vector<Key> random_keys(std::size_t count) {
    using Limits = std::numeric_limits<Key>;
    std::vector<Key> repeated{0, 1, static_cast<Key>(-1), Limits::lowest(), Limits::max()};
    if constexpr (std::is_floating_point_v<Key>) {
        repeated.insert(repeated.end(),
                        {-Key{0}, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), -Limits::quiet_NaN(),
                         Limits::signaling_NaN(), Limits::denorm_min(), -Limits::denorm_min()});
    }
    std::mt19937_64 random(count);
    std::vector<Key> keys(count);
    for (Key& key : keys) {
        const std::uint64_t bits = random();
        std::memcpy(&key, &bits, sizeof(Key));
        if (random() % 2 == 0) key = repeated[random() % repeated.size()];
    }
    return keys;
}

/// For each position, where its key was before each segment was sorted.
template <class Key, class Offset>
std::vector<std::uint32_t> sorted_origins(const std::vector<Key>& keys, const std::vector<Offset>& offsets,
                                          Order order) {
    std::vector<std::uint32_t> origins(keys.size());
    std::iota(origins.begin(), origins.end(), 0);
    const auto comes_first = [&](std::uint32_t a, std::uint32_t b) {
        if (std::isnan(keys[a]) || std::isnan(keys[b])) return !std::isnan(keys[a]);
        return order == Order::ascending ? keys[a] < keys[b] : keys[b] < keys[a];
    };
    for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
        std::stable_sort(origins.begin() + offsets[i], origins.begin() + offsets[i + 1], comes_first);
    }
    return origins;
}

template <class T>
std::vector<T> permuted(const std::vector<T>& values, const std::vector<std::uint32_t>& origins) {
    std::vector<T> result(values.size());
    std::transform(origins.begin(), origins.end(), result.begin(), [&](std::uint32_t i) { return values[i]; });
    return result;
}

template <class Value>
std::vector<Value> random_values(std::size_t count) {
    std::vector<Value> values(count);
    std::generate_n(reinterpret_cast<unsigned char*>(values.data()), count * sizeof(Value), std::minstd_rand(5));
    return values;
}

/// Calls `sort(keys, values)`, and compares with a stable sort of each segment on the host. `Value` may be void.
template <class Value, class Key, class Offset, class Sort>
void expect_sorted(const Queue& queue, const std::vector<Key>& keys, const std::vector<Offset>& offsets, Order order,
                   Sort sort) {
    const std::vector<std::uint32_t> origins = sorted_origins(keys, offsets, order);
    const Guarded device_keys(queue, keys);
    if constexpr (std::is_void_v<Value>) {
        sort(device_keys.buffer());
    } else {
        const std::vector<Value> values = random_values<Value>(keys.size());
        const Guarded device_values(queue, values);
        sort(device_keys.buffer(), device_values.buffer());
        expect_same_bits(device_values.read(), permuted(values, origins));
    }
    expect_same_bits(device_keys.read(), permuted(keys, origins));
}

}  // namespace rondo::test::segments
