#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include "rondo/rondo.hpp"
#include "stream/cases.hpp"
#include "support/bench.hpp"
#include "support/raw_opencl.hpp"

namespace rondo::bench::stream {
namespace {

class Pipeline {
public:
    Pipeline(const Device& device, std::size_t frame_bytes)
        : queue_(device),
          mean_(Program(device, source("stream/kernels/mean.cl")).kernel("mean_of_3")),
          pool_(device, frame_bytes),
          ring_(queue_, depth, frame_bytes),
          results_(queue_, depth, frame_bytes) {}

    void check() {
        for (const int value : {10, 20, 62}) {
            const auto frame = pool_.acquire();
            std::fill(frame.begin(), frame.end(), value);
            process(frame);
        }
        const HostView<std::uint8_t> last = drain();
        if (!std::all_of(last.begin(), last.end(), [](std::uint8_t mean) { return mean == 31; })) {
            throw std::runtime_error("the mean of 10, 20 and 62 is not 31");
        }
    }

    void run() {
        for (std::size_t i = 0; i < frames; ++i) process(pool_.acquire());
        drain();
    }

private:
    void process(const HostView<std::uint8_t>& frame) {
        ring_.push(frame);
        if (results_.full()) results_.pop();
        queue_.launch(mean_, {frame.size() / bytes_per_item}, ring_[0], ring_.clamped(1), ring_.clamped(2),
                      results_.next());
        results_.submit();
    }

    HostView<std::uint8_t> drain() {
        while (results_.size() > 1) results_.pop();
        return results_.pop();
    }

    Queue queue_;
    Kernel mean_;
    HostPool<std::uint8_t> pool_;
    Ring<std::uint8_t> ring_;
    Readback<std::uint8_t> results_;
};

Work rondo_stream(const Device& device, std::size_t bytes) {
    const auto pipeline = std::make_shared<Pipeline>(device, bytes);
    pipeline->check();
    return {.run = [pipeline] { pipeline->run(); }, .amount = frames, .unit = "frames"};
}

struct OpenClSlot {
    explicit OpenClSlot(std::size_t bytes)
        : host(raw_opencl::pinned_memory(bytes)), buffer(raw_opencl::device_memory(bytes)) {}

    std::shared_ptr<void> host;
    raw_opencl::DeviceMemory buffer;
};

Work raw_opencl_stream(std::size_t bytes) {
    const auto up = raw_opencl::make_queue();
    const auto down = raw_opencl::make_queue();
    std::vector<OpenClSlot> slots;
    for (std::size_t i = 0; i < 2 * raw_slots; ++i) {
        const OpenClSlot& slot = slots.emplace_back(bytes);
        RONDO_BENCH_CL(clEnqueueWriteBuffer, up.get(), slot.buffer.get(), CL_TRUE, 0, bytes, slot.host.get(), 0,
                       nullptr, nullptr);
    }

    const auto run = [=] {
        for (std::size_t i = 0; i < frames; ++i) {
            const OpenClSlot& in = slots[i % raw_slots];
            const OpenClSlot& out = slots[raw_slots + i % raw_slots];
            RONDO_BENCH_CL(clEnqueueWriteBuffer, up.get(), in.buffer.get(), CL_FALSE, 0, bytes, in.host.get(), 0,
                           nullptr, nullptr);
            RONDO_BENCH_CL(clEnqueueReadBuffer, down.get(), out.buffer.get(), CL_FALSE, 0, bytes, out.host.get(), 0,
                           nullptr, nullptr);
            RONDO_BENCH_CL(clFlush, up.get());
            RONDO_BENCH_CL(clFlush, down.get());
        }
        RONDO_BENCH_CL(clFinish, up.get());
        RONDO_BENCH_CL(clFinish, down.get());
    };
    return {.run = run, .amount = frames, .unit = "frames"};
}

Work naive_opencl_stream(std::size_t bytes) {
    const auto queue = raw_opencl::make_queue();
    const auto kernel = raw_opencl::build(source("stream/kernels/mean.cl"), "mean_of_3");

    auto run = [=, frame = std::vector<std::uint8_t>(bytes, 0x5A), mean = std::vector<std::uint8_t>(bytes)]() mutable {
        const std::size_t items = bytes / bytes_per_item;
        std::vector<raw_opencl::DeviceMemory> history;
        for (std::size_t i = 0; i < naive_frames; ++i) {
            const auto in = raw_opencl::device_memory(bytes);
            const auto out = raw_opencl::device_memory(bytes);
            history.insert(history.begin(), in);
            history.resize(depth, in);
            RONDO_BENCH_CL(clEnqueueWriteBuffer, queue.get(), in.get(), CL_TRUE, 0, bytes, frame.data(), 0, nullptr,
                           nullptr);
            raw_opencl::set_arguments(kernel, history[0].get(), history[1].get(), history[2].get(), out.get());
            RONDO_BENCH_CL(clEnqueueNDRangeKernel, queue.get(), kernel.get(), 1, nullptr, &items, nullptr, 0, nullptr,
                           nullptr);
            RONDO_BENCH_CL(clEnqueueReadBuffer, queue.get(), out.get(), CL_TRUE, 0, bytes, mean.data(), 0, nullptr,
                           nullptr);
        }
    };
    return {.run = run, .amount = naive_frames, .unit = "frames"};
}

const Registration registration([] {
    for (const StreamCase& video : stream_cases) {
        add_rondo(video.name, [=](const Device& device) { return rondo_stream(device, video.frame_bytes); });
        add(video.name, "raw-opencl", [=] { return raw_opencl_stream(video.frame_bytes); });
        add(video.name, "naive-opencl", [=] { return naive_opencl_stream(video.frame_bytes); });
    }
});

}  // namespace
}  // namespace rondo::bench::stream
