#include "support/raw_cuda.hpp"
#include "transfer/cases.hpp"

namespace rondo::bench {
namespace {

Work raw_cuda_transfer(const TransferCase& transfer) {
    const std::size_t bytes = transfer.bytes;
    require_room(device_for(Backend::cuda), bytes);
    const auto stream = raw_cuda::make_stream();
    const auto buffer = raw_cuda::device_memory(bytes);
    const auto host = raw_cuda::pinned_memory(bytes);

    const auto run = [=, direction = transfer.direction] {
        const raw_cuda::Current current;
        if (direction == Direction::upload) {
            RONDO_BENCH_CU(cuMemcpyHtoDAsync, raw_cuda::address(buffer), host.get(), bytes, stream.get());
        } else {
            RONDO_BENCH_CU(cuMemcpyDtoHAsync, host.get(), raw_cuda::address(buffer), bytes, stream.get());
        }
        RONDO_BENCH_CU(cuStreamSynchronize, stream.get());
    };
    return {.run = run, .amount = bytes, .unit = "B"};
}

const Registration raw_cuda_transfers([] {
    for (const TransferCase& transfer : transfer_cases()) {
        add(transfer.name, "raw-cuda", [=] { return raw_cuda_transfer(transfer); });
    }
});

}  // namespace
}  // namespace rondo::bench
