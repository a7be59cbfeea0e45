// Eight host threads share a device and a kernel. Each has its own queue and pinned memory, and a callback checks it.

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "example.hpp"

namespace {

void add_on_own_queue(const rondo::Kernel& add, int id, std::atomic<int>& right_results) {
    constexpr std::size_t count = 100'000;
    const rondo::Queue queue(add.device());
    const rondo::Buffer<int> buffer(add.device(), count);
    const auto values = rondo::allocate_host<int>(add.device(), count);
    std::fill(values.begin(), values.end(), 100 * id);

    queue.upload(values, buffer);
    queue.launch(add, {count}, buffer, id);
    queue.download(buffer, values);
    queue.on_done([values, id, &right_results] {
        if (std::all_of(values.begin(), values.end(), [&](int value) { return value == 101 * id; })) ++right_results;
    });
    queue.finish();  // Waits for the callback too.
}

void host_threads(const rondo::Device& device) {
    constexpr int thread_count = 8;
    const rondo::Kernel add = rondo::Program(device, example::source("host_threads/add.cl")).kernel("add");
    std::atomic<int> right_results = 0;
    std::vector<std::future<void>> threads;
    for (int id = 1; id <= thread_count; ++id) {
        threads.push_back(std::async(std::launch::async, [&, id] { add_on_own_queue(add, id, right_results); }));
    }
    for (std::future<void>& thread : threads) thread.get();
    example::check(right_results == thread_count, "the callbacks of 8 threads each saw their own result");
}

}  // namespace

int main() {
    return example::run(host_threads);
}
