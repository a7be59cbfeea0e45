#include "algorithm/sort_cases.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "rondo/program.hpp"

namespace rondo::bench {

namespace {

Kernel sort_input_kernel(const Queue& queue, const char* name) {
    const auto build = [&] { return Program(queue.device(), source("algorithm/sort_inputs.cl")); };
    return Program::cached(queue.device(), "bench.sort_inputs", build).kernel(name);
}

/// Pareto's law with an index of 1.1, cut off at 2^22.
std::size_t power_law_length(std::mt19937& random) {
    const double uniform = (static_cast<double>(random()) + 1) * 0x1p-32;
    return static_cast<std::size_t>(std::min(std::pow(uniform, -1 / 1.1), 0x1p22));
}

const std::vector<std::int32_t>& host_offsets(std::size_t length) {
    static std::map<std::size_t, std::vector<std::int32_t>> made;
    std::vector<std::int32_t>& offsets = made[length];
    if (!offsets.empty()) return offsets;
    std::mt19937 random(1);
    for (std::size_t begin = 0; begin < segmented_items; begin += length != 0 ? length : power_law_length(random)) {
        offsets.push_back(static_cast<std::int32_t>(begin));
    }
    offsets.push_back(segmented_items);
    return offsets;
}

}  // namespace

std::vector<SortCase> sort_cases() {
    std::vector<SortCase> all;
    const auto add_sizes = [&](SortCase sort, const std::vector<int>& powers) {
        const std::string prefix = "algorithm/sort-" + sort.name + "-2^";
        for (const int power : powers) {
            sort.name = prefix + std::to_string(power);
            sort.count = std::size_t{1} << power;
            all.push_back(sort);
        }
    };
    for (const std::size_t value_bytes : {0, 4}) {
        const std::string kind = value_bytes == 0 ? "keys" : "pairs";
        add_sizes({kind + "-u32", ScalarType::uint32, value_bytes, 0}, {16, 20, 24, 28});
        add_sizes({kind + "-f32", ScalarType::float32, value_bytes, 0}, {20, 28});
        add_sizes({kind + "-u64", ScalarType::uint64, value_bytes, 0}, {20, 24, 28});
    }
    add_sizes({"pairs-u64-u64", ScalarType::uint64, 8, 0}, {24, 28});
    add_sizes({"pairs-u64-repeats", ScalarType::uint64, 4, 0, true}, {20, 24, 28});
    return all;
}

void repeat_keys(const Queue& queue, const Buffer<std::uint64_t>& keys) {
    const std::size_t distinct = keys.size() / 64;
    queue.launch(sort_input_kernel(queue, "repeat_keys"), {keys.size() - distinct}, keys, distinct);
    queue.finish();
}

std::vector<SegmentLengths> segment_lengths() {
    return {{"8", 8}, {"27", 27}, {"256", 256}, {"65536", 65536}, {"2^24", 1 << 24}, {"power-law", 0}};
}

Buffer<std::int32_t> make_offsets(const Queue& queue, std::size_t length) {
    const std::vector<std::int32_t>& values = host_offsets(length);
    Buffer<std::int32_t> offsets(queue.device(), values.size());
    queue.write(values, offsets);
    return offsets;
}

void fill_at_random(const Queue& queue, const Buffer<std::byte>& buffer, ScalarType type) {
    if (type == ScalarType::float64) {
        queue.launch(sort_input_kernel(queue, "random_doubles"), {buffer.size() / 8}, buffer);
    } else {
        const char* name = type == ScalarType::float32 ? "random_floats" : "random_words";
        queue.launch(sort_input_kernel(queue, name), {buffer.size() / 4}, buffer);
    }
    queue.finish();
}

MatrixPattern make_pattern(const Queue& queue, MatrixKind kind) {
    const std::size_t length = kind == MatrixKind::banded ? 16 : kind == MatrixKind::uniform ? 32 : 0;
    MatrixPattern pattern{make_offsets(queue, length), Buffer<std::int32_t>(queue.device(), segmented_items)};
    queue.launch(sort_input_kernel(queue, "choose_columns"), {segmented_items}, pattern.row_offsets,
                 pattern.row_offsets.size() - 1, kind == MatrixKind::banded ? 1 : 0, pattern.column_indices);
    return pattern;
}

}  // namespace rondo::bench
