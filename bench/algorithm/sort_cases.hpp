#pragma once

// The cases of the sorts, the segmented algorithms and SpMV, and their inputs. Rondo and its peers get the same data.

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "rondo/algorithm/spmv.hpp"
#include "rondo/queue.hpp"
#include "support/bench.hpp"

namespace rondo::bench {

inline constexpr std::size_t segmented_items = std::size_t{1} << 26;

/// Segments of one length or, for 0, of lengths that follow a power law: most under 10, and a few in the millions.
struct SegmentLengths {
    std::string name;
    std::size_t length;
};

std::vector<SegmentLengths> segment_lengths();
Buffer<std::int32_t> make_offsets(const Queue& queue, std::size_t length);

void fill_at_random(const Queue& queue, const Buffer<std::byte>& buffer, ScalarType type);

/// Integers over their whole range, or floats from -1 to 1.
template <class T>
Buffer<T> random_buffer(const Queue& queue, std::size_t count) {
    require_room(queue.device(), count * sizeof(T), 3);
    Buffer<T> buffer(queue.device(), count);
    fill_at_random(queue, buffer.template as<std::byte>(), data_type_of<T>.scalar);
    return buffer;
}

struct SortCase {
    std::string name;
    ScalarType key;
    std::size_t value_bytes;  ///< 0, 4 or 8.
    std::size_t count;
    bool repeats_keys = false;  ///< Each key comes about 64 times.
};

std::vector<SortCase> sort_cases();

/// Makes every key a copy of one of the first 64th of them.
void repeat_keys(const Queue& queue, const Buffer<std::uint64_t>& keys);

/// Keys to sort, and their values if there are any. `reset` brings the unsorted keys back.
template <class Key>
struct SortInput {
    SortInput(const Device& device, std::size_t count)
        : queue(device), unsorted(random_buffer<Key>(queue, count)), keys(device, count) {}

    SortInput(const Device& device, const SortCase& sort) : SortInput(device, sort.count) {
        values = random_buffer<std::uint32_t>(queue, sort.count * sort.value_bytes / 4);
        if (sort.repeats_keys) repeat_keys(queue, unsorted.template as<std::uint64_t>());
    }

    void reset() const {
        queue.copy(unsorted, keys);
        queue.finish();
    }

    Queue queue;
    Buffer<Key> unsorted;
    Buffer<Key> keys;
    Buffer<std::uint32_t> values;
};

enum class MatrixKind : std::uint8_t { banded, uniform, power_law };

struct MatrixPattern {
    Buffer<std::int32_t> row_offsets;
    Buffer<std::int32_t> column_indices;
};

/// A square matrix of `segmented_items` entries: 16 a row around the diagonal, 32 a row at random, or rows as long as
/// the power law's segments.
MatrixPattern make_pattern(const Queue& queue, MatrixKind kind);

template <class T>
CsrMatrix<T> make_matrix(const Queue& queue, MatrixKind kind) {
    const MatrixPattern pattern = make_pattern(queue, kind);
    const std::size_t rows = pattern.row_offsets.size() - 1;
    return {rows, rows, pattern.row_offsets, pattern.column_indices, random_buffer<T>(queue, segmented_items)};
}

// Each calls `add_case(name, T{}, ...)` for every case.

template <class AddCase>
void for_each_sort_case(AddCase add_case) {
    for (const SortCase& sort : sort_cases()) {
        if (sort.key == ScalarType::uint32) add_case(sort.name, std::uint32_t{}, sort);
        if (sort.key == ScalarType::float32) add_case(sort.name, float{}, sort);
        if (sort.key == ScalarType::uint64) add_case(sort.name, std::uint64_t{}, sort);
    }
}

template <class AddCase>
void for_each_segmented_case(const std::string& algorithm, AddCase add_case) {
    const auto add_lengths = [&](const char* type, auto item) {
        for (const SegmentLengths& lengths : segment_lengths()) {
            add_case("algorithm/segmented-" + algorithm + "-" + type + "-" + lengths.name, item, lengths.length);
        }
    };
    add_lengths("u32", std::uint32_t{});
    add_lengths("f32", float{});
    add_lengths("u64", std::uint64_t{});
}

template <class AddCase>
void for_each_spmv_case(AddCase add_case) {
    const auto add_kinds = [&](const std::string& prefix, auto value) {
        add_case(prefix + "banded", value, MatrixKind::banded);
        add_case(prefix + "uniform", value, MatrixKind::uniform);
        add_case(prefix + "power-law", value, MatrixKind::power_law);
    };
    add_kinds("algorithm/spmv-f32-", float{});
    add_kinds("algorithm/spmv-f64-", double{});
}

}  // namespace rondo::bench
