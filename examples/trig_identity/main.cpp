// Computes cos² + sin² with the kernel language's built-ins, through pinned memory and asynchronous transfers.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "example.hpp"

namespace {

void trig_identity(const rondo::Device& device) {
    constexpr std::size_t count = 50'000;
    const auto angles = rondo::allocate_host<float>(device, count);
    const auto results = rondo::allocate_host<float>(device, count);
    std::iota(angles.begin(), angles.end(), 0.0f);

    const rondo::Queue queue(device);
    const rondo::Program program(device, example::source("trig_identity/identity.cl"));
    const rondo::Buffer<float> in(device, count);
    const rondo::Buffer<float> out(device, count);
    queue.upload(angles, in);
    queue.launch(program.kernel("identity"), {count}, in, out);
    queue.download(out, results).wait();

    const auto is_one = [](float result) { return std::abs(result - 1) <= 1e-5f; };
    example::check(std::all_of(results.begin(), results.end(), is_one),
                   "cos² + sin² is within 1e-5 of 1 at 50,000 angles");
}

}  // namespace

int main() {
    return example::run(trig_identity);
}
