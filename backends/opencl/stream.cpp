#include "backends/opencl/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "backends/opencl/memory.hpp"
#include "backends/opencl/module.hpp"
#include "backends/opencl/rewrite.hpp"
#include "rondo/error.hpp"

namespace rondo::backend::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;
constexpr Triple zero_origin{};

/// Calls `enqueue` with the offset and size of each chunk of `bytes`, until one fails. NVIDIA's driver counts in 32
/// bits: it cuts a larger fill short, and may never end one of 2 GiB.
template <class Enqueue>
cl_int enqueue_chunks(std::size_t bytes, Enqueue enqueue) {
    constexpr std::size_t chunk = std::size_t{1} << 30;
    cl_int status = CL_SUCCESS;
    for (std::size_t done = 0; done < bytes && status == CL_SUCCESS; done += chunk)
        status = enqueue(done, std::min(bytes - done, chunk));
    return status;
}

Triple region_of(Box box) {
    return {box.row_bytes, box.rows, box.slices};
}

Triple origin_of(const Place& place) {
    return {place.offset, 0, 0};
}

template <class Side>
Side advanced(Side side, std::size_t bytes) {
    if constexpr (std::is_same_v<Side, Place>) {
        side.offset += bytes;
    } else {
        side.data += bytes;
    }
    return side;
}

/// Has `enqueue` copy a box. Drivers refuse some sound ones: between two pitches of one buffer, or with a last row that
/// lacks its padding. Those are halved until they are taken, or are single rows.
template <class From, class To, class Enqueue>
cl_int enqueue_box(From from, To to, Box box, Enqueue enqueue) {
    const cl_int status = enqueue(from, to, box);
    if (box.linear() || (status != CL_INVALID_VALUE && status != CL_MEM_COPY_OVERLAP)) return status;
    const auto count = box.slices > 1 ? &Box::slices : &Box::rows;
    const auto step = box.slices > 1 ? &Pitch::slice : &Pitch::row;
    Box rest = box;
    box.*count /= 2;
    rest.*count -= box.*count;
    const cl_int first = enqueue_box(from, to, box, enqueue);
    if (first != CL_SUCCESS) return first;
    return enqueue_box(advanced(from, box.*count * from.pitch.*step), advanced(to, box.*count * to.pitch.*step), rest,
                       enqueue);
}

/// Zero, for the driver to work out, where there is one slice.
std::size_t slice_pitch(Pitch pitch, Box box) {
    return box.slices > 1 ? pitch.slice : 0;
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
    ClStream(std::unique_ptr<CommandQueue> queue, std::shared_ptr<Samplers> samplers)
        : queue_(std::move(queue)), samplers_(std::move(samplers)) {}

    cl_command_queue lasting_handle() { return queue_->lasting_handle(); }

    std::unique_ptr<Marker> upload(HostPlace source, Place destination, Box whole) override {
        const cl::Buffer& buffer = buffer_of(*destination.memory);
        cl::Event event;
        const auto write = [&](HostPlace from, Place to, Box box) {
            if (box.linear())
                return native().enqueueWriteBuffer(buffer, CL_FALSE, to.offset, box.row_bytes, from.data, nullptr,
                                                   &event);
            return native().enqueueWriteBufferRect(buffer, CL_FALSE, origin_of(to), zero_origin, region_of(box),
                                                   to.pitch.row, slice_pitch(to.pitch, box), from.pitch.row,
                                                   slice_pitch(from.pitch, box), from.data, nullptr, &event);
        };
        start(enqueue_box(source, destination, whole, write), "upload");
        return queue_->marker_of(std::move(event));
    }

    std::unique_ptr<Marker> download(Place source, HostPlace destination, Box whole) override {
        const cl::Buffer& buffer = buffer_of(*source.memory);
        cl::Event event;
        const auto read = [&](Place from, HostPlace to, Box box) {
            if (box.linear())
                return native().enqueueReadBuffer(buffer, CL_FALSE, from.offset, box.row_bytes, to.data, nullptr,
                                                  &event);
            return native().enqueueReadBufferRect(buffer, CL_FALSE, origin_of(from), zero_origin, region_of(box),
                                                  from.pitch.row, slice_pitch(from.pitch, box), to.pitch.row,
                                                  slice_pitch(to.pitch, box), to.data, nullptr, &event);
        };
        start(enqueue_box(source, destination, whole, read), "download");
        return queue_->marker_of(std::move(event));
    }

    void copy(Place source, Place destination, Box whole) override {
        const cl::Buffer& read = buffer_of(*source.memory);
        const cl::Buffer& written = buffer_of(*destination.memory);
        const auto copy_part = [&](Place from, Place to, Box box) {
            if (!box.linear()) {
                return native().enqueueCopyBufferRect(read, written, origin_of(from), origin_of(to), region_of(box),
                                                      from.pitch.row, slice_pitch(from.pitch, box), to.pitch.row,
                                                      slice_pitch(to.pitch, box));
            }
            return enqueue_chunks(box.row_bytes, [&](std::size_t done, std::size_t bytes) {
                return native().enqueueCopyBuffer(read, written, from.offset + done, to.offset + done, bytes);
            });
        };
        start(enqueue_box(source, destination, whole, copy_part), "copy");
    }

    void fill(Place to, std::size_t bytes, std::span<const std::byte> pattern) override {
        const auto fill_chunk = [&](std::size_t done, std::size_t chunk) {
            return clEnqueueFillBuffer(queue_->handle(), buffer_of(*to.memory)(), pattern.data(), pattern.size(),
                                       to.offset + done, chunk, 0, nullptr, nullptr);
        };
        start(enqueue_chunks(bytes, fill_chunk), "fill");
    }

    std::unique_ptr<Marker> upload_image(HostPlace from, const Image& to) override {
        const ImageCopy image(to, from.pitch);
        cl::Event event;
        start(clEnqueueWriteImage(queue_->handle(), image.memory, CL_FALSE, zero_origin.data(), image.region.data(),
                                  image.row_pitch, image.slice_pitch, from.data, 0, nullptr, &event()),
              "upload an image");
        return queue_->marker_of(std::move(event));
    }

    std::unique_ptr<Marker> download_image(const Image& from, HostPlace to) override {
        const ImageCopy image(from, to.pitch);
        cl::Event event;
        start(clEnqueueReadImage(queue_->handle(), image.memory, CL_FALSE, zero_origin.data(), image.region.data(),
                                 image.row_pitch, image.slice_pitch, to.data, 0, nullptr, &event()),
              "download an image");
        return queue_->marker_of(std::move(event));
    }

    void copy_to_image(Place packed, const Image& to) override {
        const ImageCopy image(to);
        start(clEnqueueCopyBufferToImage(queue_->handle(), buffer_of(*packed.memory)(), image.memory, packed.offset,
                                         zero_origin.data(), image.region.data(), 0, nullptr, nullptr),
              "copy to an image");
    }

    void copy_from_image(const Image& from, Place packed) override {
        const ImageCopy image(from);
        start(clEnqueueCopyImageToBuffer(queue_->handle(), image.memory, buffer_of(*packed.memory)(),
                                         zero_origin.data(), image.region.data(), packed.offset, 0, nullptr, nullptr),
              "copy from an image");
    }

    void* map(const Memory& shared, std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        void* const data = native().enqueueMapBuffer(buffer_of(shared), CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                                     nullptr, nullptr, &status);
        start(status, "map shared memory");
        return data;
    }

    void unmap(const Memory& shared, void* data) override {
        start(native().enqueueUnmapMemObject(buffer_of(shared), data), "unmap shared memory");
    }

    void launch(const Launch& launch) override {
        const auto& function = static_cast<const ClFunction&>(*launch.function);
        Triple items{};
        for (std::size_t d = 0; d < items.size(); ++d) items[d] = launch.groups[d] * launch.group_size[d];
        std::unique_lock lock(function.arguments);
        set_arguments(function, launch);
        const cl_int status = clEnqueueNDRangeKernel(queue_->handle(), function.kernel(), items.size(),
                                                     launch.piece->is_padded != 0 ? padded_offset.data() : nullptr,
                                                     items.data(), launch.group_size.data(), 0, nullptr, nullptr);
        lock.unlock();
        const std::size_t group = launch.group_size[0] * launch.group_size[1] * launch.group_size[2];
        if (group > function.max_group_size &&
            (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE)) {
            throw InvalidArgument(
                fmt::format("Queue::launch: kernel \"{}\" has too many registers for a group of {}; use {} or fewer",
                            function.signature.name, group, function.max_group_size));
        }
        start(status, "launch a kernel");
    }

    std::unique_ptr<Marker> mark(Timing timing) override { return queue_->mark(timing); }

    void wait(const Marker& marker) override {
        cl_event event = handle_of(marker);
        start(clEnqueueBarrierWithWaitList(queue_->handle(), 1, &event, nullptr), "wait for an event");
    }

    void finish() override { check(native().finish(), "finish its work"); }

private:
    /// A driver may hold a command back until it is flushed.
    void start(cl_int enqueued, const char* action) const {
        check(enqueued, action);
        check(native().flush(), action);
    }

    void set_arguments(const ClFunction& function, const Launch& launch) const {
        cl_uint index = 0;
        const auto set = [&](std::size_t bytes, const void* value) {
            check(clSetKernelArg(function.kernel(), index++, bytes, value), "set a kernel's argument");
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
        const auto set_hidden = [&](auto& last, const auto& value) {
            if (last == value) {
                ++index;
            } else {
                set(sizeof(value), &value);
                last = value;
            }
        };
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            const Argument& argument = launch.arguments[i];
            if (argument.kind == ParameterKind::global_pointer)
                set_hidden(function.offsets[i], cl_ulong{argument.offset});
        }
        set_hidden(function.piece, *launch.piece);
    }

    const cl::CommandQueue& native() const { return queue_->native(); }

    std::unique_ptr<CommandQueue> queue_;
    std::shared_ptr<Samplers> samplers_;
};

}  // namespace

std::unique_ptr<Stream> make_stream(std::unique_ptr<CommandQueue> queue, std::shared_ptr<Samplers> samplers) {
    return std::make_unique<ClStream>(std::move(queue), std::move(samplers));
}

cl_command_queue lasting_handle_of(Stream& stream) {
    return static_cast<ClStream&>(stream).lasting_handle();
}

}  // namespace rondo::backend::opencl
