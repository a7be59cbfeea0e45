#include "launch/cases.hpp"
#include "rondo/rondo.hpp"
#include "support/bench.hpp"
#include "support/raw_opencl.hpp"

namespace rondo::bench::empty_launch {
namespace {

Work rondo_launches(const Device& device) {
    const Queue queue(device);
    const Kernel kernel = Program(device, source("launch/kernels/empty.cl")).kernel("empty");
    const Buffer<float> in(device, items);
    const Buffer<float> out(device, items);

    const auto run = [=] {
        for (std::size_t i = 0; i < launches; ++i) queue.launch(kernel, {items}, in, out, static_cast<int>(i), 0.5f);
        queue.finish();
    };
    return {.run = run, .amount = launches};
}

Work raw_opencl_launches() {
    const auto queue = raw_opencl::make_queue();
    const auto kernel = raw_opencl::build(source("launch/kernels/empty.cl"), "empty");
    const auto in = raw_opencl::device_memory(items * sizeof(float));
    const auto out = raw_opencl::device_memory(items * sizeof(float));

    const auto run = [=] {
        const std::size_t size = items;
        for (std::size_t i = 0; i < launches; ++i) {
            raw_opencl::set_arguments(kernel, in.get(), out.get(), static_cast<int>(i), 0.5f);
            RONDO_BENCH_CL(clEnqueueNDRangeKernel, queue.get(), kernel.get(), 1, nullptr, &size, &size, 0, nullptr,
                           nullptr);
            // Like Rondo's, this queue starts its work without a further call.
            RONDO_BENCH_CL(clFlush, queue.get());
        }
        RONDO_BENCH_CL(clFinish, queue.get());
    };
    return {.run = run, .amount = launches};
}

const Registration registration([] {
    add_rondo(name, rondo_launches);
    add(name, "raw-opencl", raw_opencl_launches);
});

}  // namespace
}  // namespace rondo::bench::empty_launch
