#pragma once

// The cases of reduce, scan, select, transform and histogram. Rondo and its peers get the same data, and leave their
// results on the device.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "rondo/algorithm.hpp"
#include "support/bench.hpp"

namespace rondo::bench {

enum class Primitive : std::uint8_t {
    sum,     ///< Rondo adds integers in 64 bits, and its peers in the element's type.
    reduce,  ///< With the user's own `max`, which Rondo may not reorder.
    argmin,
    scan,    ///< An inclusive sum.
    select,  ///< Of the half below `middle_value`, as is `partition`.
    partition,
    unique,     ///< Of runs of 4 elements on average.
    transform,  ///< `x * 3 + 1`.
    histogram,  ///< 256 even bins over the lower half of the values.
};

template <class T>
inline constexpr T middle_value =
    std::is_integral_v<T> ? static_cast<T>(std::uint64_t{1} << (8 * sizeof(T) - 1)) : T(0.5);

inline constexpr std::size_t histogram_bins = 256;

/// Instantiated for `uint32_t`, `uint64_t` and `float`.
template <class T>
struct PrimitiveProblem {
    /// The input is random: integers over their whole range, or floats from 0 to 1.
    PrimitiveProblem(const Device& device, Primitive chosen, std::size_t count);

    void run_rondo(const Tuning& tuning = {}) const;

    /// Fails unless a peer has left what Rondo does in `out`, `kept` or `bins`. Float sums depend on their order, and
    /// are not compared.
    void check_peer() const;

    Work work(const std::function<void()>& run) const { return {.run = run}; }

    Primitive primitive;
    Queue queue;
    Buffer<T> in;
    Buffer<T> out;
    Buffer<SumType<T>> total;
    Buffer<Indexed<T>> least;
    Buffer<std::uint64_t> kept;
    Buffer<std::uint32_t> bins;
};

/// Calls `add_case(name, T{}, primitive, count)` for every case.
template <class AddCase>
void for_each_primitive_case(AddCase add_case) {
    const auto add_sizes = [&](const std::string& name, auto item, Primitive primitive,
                               std::initializer_list<int> powers) {
        for (const int power : powers) {
            add_case("algorithm/" + name + "-2^" + std::to_string(power), item, primitive, std::size_t{1} << power);
        }
    };
    const auto add_types = [&](const std::string& name, Primitive primitive) {
        add_sizes(name + "-u32", std::uint32_t{}, primitive, {16, 20, 24, 28});
        add_sizes(name + "-f32", float{}, primitive, {20, 28});
        add_sizes(name + "-u64", std::uint64_t{}, primitive, {20, 28});
    };
    add_types("sum", Primitive::sum);
    add_sizes("sum-f32", float{}, Primitive::sum, {24});
    // Counts that end in a short tile.
    add_case("algorithm/sum-u32-3e6", std::uint32_t{}, Primitive::sum, 3'000'000);
    add_case("algorithm/sum-u32-5e7", std::uint32_t{}, Primitive::sum, 50'000'000);
    add_case("algorithm/sum-f32-5e7", float{}, Primitive::sum, 50'000'000);
    add_types("scan", Primitive::scan);
    add_types("select", Primitive::select);
    add_sizes("reduce-u32", std::uint32_t{}, Primitive::reduce, {20, 24, 28});
    add_sizes("argmin-u32", std::uint32_t{}, Primitive::argmin, {28});
    add_sizes("partition-u32", std::uint32_t{}, Primitive::partition, {28});
    add_sizes("unique-u32", std::uint32_t{}, Primitive::unique, {28});
    add_sizes("transform-u32", std::uint32_t{}, Primitive::transform, {28});
    add_sizes("histogram-u32", std::uint32_t{}, Primitive::histogram, {28});
}

}  // namespace rondo::bench
