// Rondo's sorts, segmented algorithms and SpMV.

#include "rondo/algorithm/sort.hpp"

#include "algorithm/sort_cases.hpp"
#include "rondo/algorithm/segmented_reduce.hpp"

namespace rondo::bench {
namespace {

template <class Key>
Work sort_work(const Device& device, std::size_t count, bool has_values) {
    const SortInput<Key> input(device, count, has_values);
    const auto run = [=] {
        if (has_values) {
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
    const SortInput<Key> input(device, segmented_items, false);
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
    for_each_sort_case([]<class Key>(const std::string& name, Key, std::size_t count, bool has_values) {
        add_rondo(name, [=](const Device& device) { return sort_work<Key>(device, count, has_values); });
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
