#pragma once

// What the tests of reduce, scan, select, transform and histogram share.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "algorithm/tables.hpp"
#include "rondo/algorithm.hpp"
#include "support/device_test.hpp"
#include "support/refusal.hpp"

namespace rondo::test {

/// The map x -> scale * x + shift. Composing two is associative, exact, and not commutative.
struct Affine {
    std::uint32_t scale;
    std::uint32_t shift;
    std::uint32_t length;  ///< How many were composed; it also makes the size no power of two.

    friend bool operator==(const Affine&, const Affine&) = default;
};

}  // namespace rondo::test

template <>
struct rondo::KernelType<rondo::test::Affine> {
    static constexpr std::string_view name = "Affine";
    static constexpr std::string_view definition = "typedef struct { uint scale, shift, length; } Affine;";
};

namespace rondo::test {

inline Affine compose(const Affine& a, const Affine& b) {
    return {a.scale * b.scale, a.shift * b.scale + b.shift, a.length + b.length};
}

inline Op compose_op() {
    return Op{"Affine c = {a.scale * b.scale, a.shift * b.scale + b.shift, a.length + b.length}; return c;"};
}

/// Integers over their whole range; for floats, small whole numbers, whose sums are exact in any order.
template <class T>
std::vector<T> random_elements(std::size_t count, std::uint64_t seed = 1) {
    std::mt19937_64 random(seed);
    std::vector<T> values(count);
    for (T& value : values) {
        if constexpr (std::same_as<T, Affine>) {
            value = {static_cast<std::uint32_t>(random()) | 1, static_cast<std::uint32_t>(random()), 1};
        } else if constexpr (std::floating_point<T>) {
            value = static_cast<T>(random() % 17) - 8;
        } else {
            value = static_cast<T>(random());
        }
    }
    return values;
}

/// Passes if the two have the same bits, and else names the first difference.
template <class T>
boost::test_tools::predicate_result same_bits(const std::vector<T>& actual, const std::vector<T>& expected) {
    boost::test_tools::predicate_result result(false);
    if (actual.size() != expected.size()) {
        result.message() << actual.size() << " elements, not " << expected.size();
        return result;
    }
    for (std::size_t i = 0; i < actual.size(); ++i) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): bits are what is compared
        if (std::memcmp(&actual[i], &expected[i], sizeof(T)) == 0) continue;
        result.message() << "element " << i << " of " << actual.size() << " differs";
        return result;
    }
    return true;
}

/// A CPU takes a second to compile each kernel, so the full matrix of types and tunings runs on GPUs alone.
inline bool is_quick(const DeviceInfo& info) {
    return info.type == DeviceType::gpu && !is_simulator(info);
}

inline std::string quick_device(const DeviceInfo& info) {
    return unless(is_quick(info), "it compiles too many kernels for a CPU");
}

/// The most elements that a test of many sizes uses.
inline std::size_t most_elements(const DeviceInfo& info) {
    if (is_simulator(info)) return 3100;
    return is_quick(info) ? 300'000 : 140'000;
}

/// Both schedules, with runs and with tiles. Groups of 40 end in a short sub-group.
inline std::vector<Tuning> tunings_for(const DeviceInfo& info) {
    const std::size_t group = std::min<std::size_t>(40, info.max_group_size);
    std::vector<Tuning> tunings{{Schedule::multi_pass, 1, 7}, {Schedule::multi_pass, group, 3}};
    // Oclgrind's race check knows nothing of groups that wait for each other.
    if (is_simulator(info)) return tunings;
    tunings.insert(tunings.end(), {{Schedule::single_pass, 1, 3}, {Schedule::single_pass, group, 2}});
    if (is_quick(info)) {
        tunings.insert(tunings.end(),
                       {{Schedule::multi_pass}, {Schedule::single_pass}, {Schedule::single_pass, 64, 4}});
    }
    return tunings;
}

inline std::string describe(const Tuning& tuning, std::size_t count) {
    return std::to_string(count) + " elements, schedule " + std::to_string(static_cast<int>(tuning.schedule)) +
           ", groups of " + std::to_string(tuning.group_size) + ", " + std::to_string(tuning.items) + " items";
}

/// 0, 1, primes, and each side of a run, of a tile and of the tile counts at which a look-back gains a level.
inline std::set<std::size_t> awkward_sizes(algorithm::Table table, const DeviceInfo& info, const Tuning& tuning,
                                           std::size_t element_size) {
    const algorithm::Shape preferred = algorithm::table_row(table, info, tuning).shape(element_size);
    const std::size_t items = tuning.items != 0 ? tuning.items : preferred.items;
    const std::size_t tile = items * (tuning.group_size != 0 ? tuning.group_size : preferred.group_size);
    std::set<std::size_t> sizes{0, 1, 2, 31, 1009, 4999, 100'003};
    for (const std::size_t edge :
         {items, tile, 2 * tile, 32 * tile, 33 * tile, 1024 * tile, 1025 * tile, 32769 * tile}) {
        sizes.insert({edge - 1, edge, edge + 1});
    }
    sizes.erase(sizes.upper_bound(most_elements(info)), sizes.end());
    return sizes;
}

/// Calls `check(T{})` for each integer and float type that the device has.
template <class Check>
void for_each_number_type(const DeviceInfo& info, const Check& check) {
    const auto each = [&]<class... Types>(Types... zeros) { (check(zeros), ...); };
    each(std::int8_t{}, std::uint8_t{}, std::int16_t{}, std::uint16_t{}, std::int32_t{}, std::uint32_t{},
         std::int64_t{}, std::uint64_t{}, float{});
    if (info.has_double) each(double{});
}

}  // namespace rondo::test
