// Does one thing that needs a process of its own, and prints what it saw.

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <iostream>
#include <map>
#include <rondo/rondo.hpp>
#include <string>
#include <vector>

namespace {

/// Prints a kernel's result, 42, and the compilations that it took.
void run_answer() {
    const rondo::Device device = rondo::Device::open();
    const rondo::Queue queue(device);
    const rondo::Program program(device, "kernel void answer(global int* out) { *out = 42; }");
    const rondo::Buffer<int> out(device, 1);
    std::vector<int> result(1);
    queue.launch(program.kernel("answer"), {1}, out);
    queue.read(out, result);
    std::cout << result[0] << ' ' << device.counters().compilations << '\n' << std::flush;
}

void print_error(const std::function<void()>& call) {
    try {
        call();
    } catch (const rondo::Error& error) {
        std::cout << error.what() << '\n' << std::flush;
    }
}

/// Whether this is the child; the parent has waited for it.
bool fork_and_wait() {
    const pid_t child = fork();
    int status = 0;
    if (child != 0 && (waitpid(child, &status, 0) != child || status != 0)) std::cout << "the child failed\n";
    return child == 0;
}

void fork_before() {
    fork_and_wait();
    run_answer();
}

void fork_after() {
    const rondo::Device device = rondo::Device::open();
    const rondo::Queue queue(device);
    const rondo::HostPool<int> pool(device, 16);
    rondo::Ring<int> ring(queue, 2, 16);
    ring.push(pool.acquire());
    if (!fork_and_wait()) return run_answer();
    print_error([] { rondo::Device::open(); });
    print_error([&] { queue.finish(); });
    print_error([&] { ring.push(pool.acquire()); });
    print_error([&] { rondo::Buffer<int>(device, 1); });
}

void list_and_open() {
    std::cout << rondo::devices().size() << '\n';
    print_error([] { rondo::Device::open(); });
}

void fault() {
    const rondo::Device device = rondo::Device::open();
    const rondo::Queue queue(device);
    const rondo::Program program(device, "kernel void store(global int* out) { *out = 1; }");
    const rondo::Buffer<int> buffer(device, 1);
    static std::atomic<int> releases = 0;
    const auto memory = rondo::allocate_host<int>(device, 1);
    queue.launch(program.kernel("store"), {1}, nullptr);
    try {
        queue.upload(rondo::HostView<int>::wrap(memory.data(), 1, {memory.data(), [](const void*) { ++releases; }}),
                     buffer);
    } catch (const rondo::DeviceError&) {  // the driver may have seen the fault by now
    }
    print_error([&] { queue.finish(); });
    print_error([&] { queue.fill(buffer, 1); });
    std::cout << "released " << releases << '\n';
}

}  // namespace

int main(int /*argc*/, char** argv) {
    const std::map<std::string, void (*)()> probes{{"answer", run_answer},
                                                   {"fork-before", fork_before},
                                                   {"fork-after", fork_after},
                                                   {"list-and-open", list_and_open},
                                                   {"fault", fault}};
    probes.at(argv[1])();
}
