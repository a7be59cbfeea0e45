#include <algorithm>

#include "rondo/rondo.hpp"
#include "support/bench.hpp"
#include "support/raw_opencl.hpp"
#include "transfer/cases.hpp"

namespace rondo::bench {
namespace {

Work rondo_transfer(const Device& device, const TransferCase& transfer) {
    require_room(device, transfer.bytes, 2);
    const Queue queue(device);
    const Buffer<std::uint8_t> buffer(device, transfer.bytes);
    const auto view = allocate_host<std::uint8_t>(device, transfer.bytes);
    std::fill(view.begin(), view.end(), 0x5A);
    queue.upload(view, buffer).wait();

    const auto run = [=, direction = transfer.direction] {
        if (direction == Direction::upload) {
            queue.upload(view, buffer).wait();
        } else {
            queue.download(buffer, view).wait();
        }
    };
    return {.run = run, .amount = transfer.bytes, .unit = "B"};
}

Work raw_opencl_transfer(const TransferCase& transfer) {
    const std::size_t bytes = transfer.bytes;
    require_room(device_for(Backend::opencl), bytes, 2);
    const auto queue = raw_opencl::make_queue();
    const auto buffer = raw_opencl::device_memory(bytes);
    const auto host = raw_opencl::pinned_memory(bytes);

    const auto upload = [=] {
        RONDO_BENCH_CL(clEnqueueWriteBuffer, queue.get(), buffer.get(), CL_TRUE, 0, bytes, host.get(), 0, nullptr,
                       nullptr);
        // A blocking write promises only that the host's memory is free again.
        RONDO_BENCH_CL(clFinish, queue.get());
    };
    const auto download = [=] {
        RONDO_BENCH_CL(clEnqueueReadBuffer, queue.get(), buffer.get(), CL_TRUE, 0, bytes, host.get(), 0, nullptr,
                       nullptr);
    };
    upload();
    if (transfer.direction == Direction::upload) return {.run = upload, .amount = bytes, .unit = "B"};
    return {.run = download, .amount = bytes, .unit = "B"};
}

const Registration transfers([] {
    for (const TransferCase& transfer : transfer_cases()) {
        add_rondo(transfer.name, [=](const Device& device) { return rondo_transfer(device, transfer); });
        add(transfer.name, "raw-opencl", [=] { return raw_opencl_transfer(transfer); });
    }
});

}  // namespace
}  // namespace rondo::bench
