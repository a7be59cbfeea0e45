// Rondo's sorts, segmented algorithms and SpMV.

#include "rondo/algorithm/sort.hpp"

#include "algorithm/sort_cases.hpp"
#include "rondo/algorithm/segmented_reduce.hpp"

namespace rondo::bench {
namespace {

template <class Key>
Work sort_work(const Device& device, const SortCase& sort_case) {
    const SortInput<Key> input(device, sort_case);
    const auto run = [=] {
        if (sort_case.value_bytes == 8) {
            sort_by_key(input.queue, input.keys, input.values.template as<std::uint64_t>());
        } else if (sort_case.value_bytes == 4) {
            sort_by_key(input.queue, input.keys, input.values);
        } else {
            sort(input.queue, input.keys);
        }
        input.queue.finish();
    };
    return {.run = run, .reset = [=] { input.reset(); }};
}

template <class Key>
Work segmented_sort_work(const Device& device, std::size_t length) {
    const SortInput<Key> input(device, segmented_items);
    const auto run = [input, offsets = make_offsets(input.queue, length)] {
        segmented_sort(input.queue, input.keys, offsets);
        input.queue.finish();
    };
    return {.run = run, .reset = [=] { input.reset(); }};
}

template <class T>
Work segmented_reduce_work(const Device& device, std::size_t length) {
    const Queue queue(device);
    const auto in = random_buffer<T>(queue, segmented_items);
    const auto offsets = make_offsets(queue, length);
    const Buffer<T> out(device, offsets.size() - 1);
    return {.run = [=] {
        segmented_reduce(queue, in, offsets, out);
        queue.finish();
    }};
}

template <class T>
Work spmv_work(const Device& device, MatrixKind kind) {
    const Queue queue(device);
    const CsrMatrix<T> matrix = make_matrix<T>(queue, kind);
    const auto x = random_buffer<T>(queue, matrix.columns);
    const Buffer<T> y(device, matrix.rows);
    return {.run = [=] {
        spmv(queue, matrix, x, y);
        queue.finish();
    }};
}

const Registration rondo_sorts([] {
    for_each_sort_case([]<class Key>(const std::string& name, Key, const SortCase& sort_case) {
        add_rondo(name, [=](const Device& device) { return sort_work<Key>(device, sort_case); });
    });
    for_each_segmented_case("reduce", []<class T>(const std::string& name, T, std::size_t length) {
        add_rondo(name, [=](const Device& device) { return segmented_reduce_work<T>(device, length); });
    });
    for_each_segmented_case("sort", []<class Key>(const std::string& name, Key, std::size_t length) {
        add_rondo(name, [=](const Device& device) { return segmented_sort_work<Key>(device, length); });
    });
    for_each_spmv_case([]<class T>(const std::string& name, T, MatrixKind kind) {
        add_rondo(name, [=](const Device& device) { return spmv_work<T>(device, kind); });
    });
});

}  // namespace
}  // namespace rondo::bench
