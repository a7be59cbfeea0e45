#include "backends/opencl/stream.hpp"

#include <array>
#include <utility>

#include "backends/opencl/memory.hpp"
#include "backends/opencl/module.hpp"

namespace rondo::backend::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;
constexpr Triple zero_origin{};

class ClEvent final : public Marker {
public:
    explicit ClEvent(cl::Event event) : event_(std::move(event)) {}

    cl_event handle() const { return event_(); }

    bool reached() const override {
        const cl_int status = property<CL_EVENT_COMMAND_EXECUTION_STATUS>(event_);
        if (status < 0) fail(status, "finish its work");
        return status == CL_COMPLETE;
    }

    void wait() const override { check(event_.wait(), "finish its work"); }

    double seconds_since(const Marker& start) const override {
        const auto nanoseconds = static_cast<std::int64_t>(end_time() - static_cast<const ClEvent&>(start).end_time());
        return static_cast<double>(nanoseconds) / 1e9;
    }

private:
    cl_ulong end_time() const {
        cl_ulong time = 0;
        check(event_.getProfilingInfo(CL_PROFILING_COMMAND_END, &time), "time an event, which needs a profiling queue");
        return time;
    }

    cl::Event event_;
};

Triple region_of(Box box) {
    return {box.row_bytes, box.rows, box.slices};
}

Triple origin_of(const Place& place) {
    return {place.offset, 0, 0};
}

/// An image as the calls that copy it take it.
struct ImageCopy {
    explicit ImageCopy(const Image& image, Pitch host = {}) {
        const auto& native = static_cast<const ClImage&>(image);
        const Extent& extent = native.description.extent;
        memory = native.memory();
        region = {extent[0], extent[1], extent[2]};
        row_pitch = host.row;
        if (native.description.shape == ImageShape::image1d_array) slice_pitch = host.row;
        if (extent.dimensions() == 3) slice_pitch = host.slice;
    }

    cl_mem memory;
    Triple region;
    std::size_t row_pitch;
    std::size_t slice_pitch = 0;
};

class ClStream final : public Stream {
public:
    ClStream(cl::CommandQueue queue, std::shared_ptr<Samplers> samplers)
        : queue_(std::move(queue)), samplers_(std::move(samplers)) {}

    cl_command_queue handle() const { return queue_(); }

    std::unique_ptr<Marker> upload(HostPlace from, Place to, Box box) override {
        const cl::Buffer& buffer = buffer_of(*to.memory);
        cl::Event event;
        start(box.linear()
                  ? queue_.enqueueWriteBuffer(buffer, CL_FALSE, to.offset, box.row_bytes, from.data, nullptr, &event)
                  : queue_.enqueueWriteBufferRect(buffer, CL_FALSE, origin_of(to), zero_origin, region_of(box),
                                                  to.pitch.row, to.pitch.slice, from.pitch.row, from.pitch.slice,
                                                  from.data, nullptr, &event),
              "upload");
        return make_marker(std::move(event));
    }

    std::unique_ptr<Marker> download(Place from, HostPlace to, Box box) override {
        const cl::Buffer& buffer = buffer_of(*from.memory);
        cl::Event event;
        start(box.linear()
                  ? queue_.enqueueReadBuffer(buffer, CL_FALSE, from.offset, box.row_bytes, to.data, nullptr, &event)
                  : queue_.enqueueReadBufferRect(buffer, CL_FALSE, origin_of(from), zero_origin, region_of(box),
                                                 from.pitch.row, from.pitch.slice, to.pitch.row, to.pitch.slice,
                                                 to.data, nullptr, &event),
              "download");
        return make_marker(std::move(event));
    }

    void copy(Place from, Place to, Box box) override {
        const cl::Buffer& source = buffer_of(*from.memory);
        const cl::Buffer& destination = buffer_of(*to.memory);
        if (box.linear()) {
            start(queue_.enqueueCopyBuffer(source, destination, from.offset, to.offset, box.row_bytes), "copy");
        } else if (source != destination || (from.pitch.row == to.pitch.row && from.pitch.slice == to.pitch.slice)) {
            start(queue_.enqueueCopyBufferRect(source, destination, origin_of(from), origin_of(to), region_of(box),
                                               from.pitch.row, from.pitch.slice, to.pitch.row, to.pitch.slice),
                  "copy");
        } else {  // OpenCL has no pitched copy within one buffer that changes the pitch
            for (std::size_t row = 0; row < box.rows * box.slices; ++row) {
                const auto row_of = [&](const Place& side) {
                    return Place{side.memory,
                                 side.offset + row % box.rows * side.pitch.row + row / box.rows * side.pitch.slice};
                };
                copy(row_of(from), row_of(to), {box.row_bytes});
            }
        }
    }

    void fill(Place to, std::size_t bytes, std::span<const std::byte> pattern) override {
        start(clEnqueueFillBuffer(queue_(), buffer_of(*to.memory)(), pattern.data(), pattern.size(), to.offset, bytes,
                                  0, nullptr, nullptr),
              "fill");
    }

    std::unique_ptr<Marker> upload_image(HostPlace from, const Image& to) override {
        const ImageCopy image(to, from.pitch);
        cl::Event event;
        start(clEnqueueWriteImage(queue_(), image.memory, CL_FALSE, zero_origin.data(), image.region.data(),
                                  image.row_pitch, image.slice_pitch, from.data, 0, nullptr, &event()),
              "upload an image");
        return make_marker(std::move(event));
    }

    std::unique_ptr<Marker> download_image(const Image& from, HostPlace to) override {
        const ImageCopy image(from, to.pitch);
        cl::Event event;
        start(clEnqueueReadImage(queue_(), image.memory, CL_FALSE, zero_origin.data(), image.region.data(),
                                 image.row_pitch, image.slice_pitch, to.data, 0, nullptr, &event()),
              "download an image");
        return make_marker(std::move(event));
    }

    void copy_to_image(Place packed, const Image& to) override {
        const ImageCopy image(to);
        start(clEnqueueCopyBufferToImage(queue_(), buffer_of(*packed.memory)(), image.memory, packed.offset,
                                         zero_origin.data(), image.region.data(), 0, nullptr, nullptr),
              "copy to an image");
    }

    void copy_from_image(const Image& from, Place packed) override {
        const ImageCopy image(from);
        start(clEnqueueCopyImageToBuffer(queue_(), image.memory, buffer_of(*packed.memory)(), zero_origin.data(),
                                         image.region.data(), packed.offset, 0, nullptr, nullptr),
              "copy from an image");
    }

    void* map(const Memory& shared, std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        void* const data = queue_.enqueueMapBuffer(buffer_of(shared), CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                                   nullptr, nullptr, &status);
        start(status, "map shared memory");
        return data;
    }

    void unmap(const Memory& shared, void* data) override {
        start(queue_.enqueueUnmapMemObject(buffer_of(shared), data), "unmap shared memory");
    }

    void launch(const Launch& launch) override {
        const auto& function = static_cast<const ClFunction&>(*launch.function);
        Triple items{};
        for (std::size_t d = 0; d < items.size(); ++d) items[d] = launch.groups[d] * launch.group_size[d];
        std::unique_lock lock(function.arguments);
        set_arguments(function.kernel(), launch);
        const cl_int status = clEnqueueNDRangeKernel(queue_(), function.kernel(), items.size(), nullptr, items.data(),
                                                     launch.group_size.data(), 0, nullptr, nullptr);
        lock.unlock();
        start(status, "launch a kernel");
    }

    std::unique_ptr<Marker> mark() override {
        cl::Event event;
        start(queue_.enqueueMarkerWithWaitList(nullptr, &event), "mark its queue");
        return make_marker(std::move(event));
    }

    void wait(const Marker& marker) override {
        cl_event event = handle_of(marker);
        start(clEnqueueBarrierWithWaitList(queue_(), 1, &event, nullptr), "wait for an event");
    }

    void finish() override { check(queue_.finish(), "finish its work"); }

private:
    /// A driver may hold a command back until it is flushed.
    void start(cl_int enqueued, const char* action) const {
        check(enqueued, action);
        check(queue_.flush(), action);
    }

    void set_arguments(cl_kernel kernel, const Launch& launch) const {
        cl_uint index = 0;
        const auto set = [&](std::size_t bytes, const void* value) {
            check(clSetKernelArg(kernel, index++, bytes, value), "set a kernel's argument");
        };
        const auto set_handle = [&](const void* handle) { set(sizeof(handle), &handle); };
        for (const Argument& argument : launch.arguments) {
            switch (argument.kind) {
                case ParameterKind::global_pointer:
                    set_handle(argument.memory != nullptr ? buffer_of(*argument.memory)() : nullptr);
                    break;
                case ParameterKind::image:
                    set_handle(static_cast<const ClImage*>(argument.image)->memory());
                    break;
                case ParameterKind::sampler:
                    set_handle(samplers_->find(*static_cast<const std::uint32_t*>(argument.value)));
                    break;
                default:  // `local` memory has no value
                    set(argument.bytes, argument.value);
            }
        }
        for (const Argument& argument : launch.arguments) {
            const cl_ulong offset = argument.offset;
            if (argument.kind == ParameterKind::global_pointer) set(sizeof(offset), &offset);
        }
        set(sizeof(RangePiece), launch.piece);
    }

    cl::CommandQueue queue_;
    std::shared_ptr<Samplers> samplers_;
};

}  // namespace

std::unique_ptr<Stream> make_stream(cl::CommandQueue queue, std::shared_ptr<Samplers> samplers) {
    return std::make_unique<ClStream>(std::move(queue), std::move(samplers));
}

std::unique_ptr<Marker> make_marker(cl::Event event) {
    return std::make_unique<ClEvent>(std::move(event));
}

cl_command_queue handle_of(const Stream& stream) {
    return static_cast<const ClStream&>(stream).handle();
}

cl_event handle_of(const Marker& marker) {
    return static_cast<const ClEvent&>(marker).handle();
}

}  // namespace rondo::backend::opencl
