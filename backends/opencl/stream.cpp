#include "backends/opencl/stream.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/container/small_vector.hpp>
#include <cstring>
#include <utility>

#include "backends/opencl/buffer_commands.hpp"
#include "backends/opencl/host_memory.hpp"
#include "backends/opencl/memory.hpp"
#include "backends/opencl/module.hpp"
#include "backends/opencl/rewrite.hpp"
#include "rondo/error.hpp"

namespace rondo::backend::opencl {
namespace {

/// An image as the calls that copy it take it.
struct ImageCopy {
    explicit ImageCopy(const Image& image, Pitch host = {}) {
        const auto& native = static_cast<const ClImage&>(image);
        const Extent& extent = native.description.extent;
        memory = native.memory();
        region = {extent[0], extent[1], extent[2]};
        row_pitch = host.row;
        bytes = extent[0] * extent[1] * extent[2] * native.description.format.texel_bytes();
        is_1d_array = native.description.shape == ImageShape::image1d_array;
        if (is_1d_array) slice_pitch = host.row;
        if (extent.dimensions() == 3) slice_pitch = host.slice;
    }

    /// Gives back the status of a copy with a buffer.
    cl_int explained(cl_int status) const {
        if (status == CL_INVALID_VALUE && is_1d_array) {  // NVIDIA's, whatever the region
            throw Unsupported(
                "Queue::copy: this driver cannot copy between a buffer and an array of 1D images; upload or download "
                "it, or copy it with a kernel");
        }
        return status;
    }

    cl_mem memory;
    Triple region;
    std::size_t bytes;
    bool is_1d_array;
    std::size_t row_pitch;
    std::size_t slice_pitch = 0;
};

using HiddenArgument = boost::container::small_vector<cl_ulong, 48>;

/// As `rewrite` declares it.
HiddenArgument hidden_argument(const Launch& launch) {
    HiddenArgument words(sizeof(RangePiece) / sizeof(cl_ulong), boost::container::default_init);
    std::memcpy(words.data(), launch.piece, sizeof(RangePiece));
    for (const Argument& argument : launch.arguments) {
        if (argument.kind == ParameterKind::global_pointer) words.push_back(argument.offset);
    }
    return words;
}

class ClStream final : public Stream {
public:
    ClStream(std::unique_ptr<CommandQueue> queue, std::shared_ptr<Samplers> samplers)
        : queue_(std::move(queue)), samplers_(std::move(samplers)) {}

    cl_command_queue lasting_handle() { return queue_->lasting_handle(); }

    std::unique_ptr<Marker> upload(HostPlace from, Place to, Box box) override {
        cl::Event event;
        start(enqueue_write(*queue_, from, to, box, event), "upload");
        return queue_->marker_of(std::move(event));
    }

    std::unique_ptr<Marker> download(Place from, HostPlace to, Box box) override {
        cl::Event event;
        start(enqueue_read(*queue_, from, to, box, event), "download");
        return queue_->marker_of(std::move(event));
    }

    void copy(Place from, Place to, Box box) override { start(enqueue_copy(*queue_, from, to, box), "copy"); }

    void fill(Place to, std::size_t bytes, std::span<const std::byte> pattern) override {
        start(enqueue_fill(*queue_, to, bytes, pattern), "fill");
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
        const Window from(*queue_, packed, image.bytes);
        start(image.explained(clEnqueueCopyBufferToImage(queue_->handle(), from.buffer(), image.memory, from.offset,
                                                         zero_origin.data(), image.region.data(), 0, nullptr, nullptr)),
              "copy to an image");
    }

    void copy_from_image(const Image& from, Place packed) override {
        const ImageCopy image(from);
        if (packed.offset != 0 && queue_->misplaces_image_copies()) return copy_by_stage(image, packed);
        const Window to(*queue_, packed, image.bytes);
        start(
            image.explained(clEnqueueCopyImageToBuffer(queue_->handle(), image.memory, to.buffer(), zero_origin.data(),
                                                       image.region.data(), to.offset, 0, nullptr, nullptr)),
            "copy from an image");
    }

    void* map(const Memory& shared, std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        void* const data = native().enqueueMapBuffer(buffer_of(shared), CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                                     nullptr, nullptr, &status);
        start(status, "map shared memory");
        return data;
    }

    std::unique_ptr<Marker> unmap(const Memory& shared, void* data) override {
        cl::Event event;
        start(native().enqueueUnmapMemObject(buffer_of(shared), data, nullptr, &event), "unmap shared memory");
        return queue_->marker_of(std::move(event));
    }

    void lend(HostMemory& host) override { start(static_cast<ClHostMemory&>(host).unmap(native()), "unmap a frame"); }

    bool take_back(HostMemory& host) override {
        auto& memory = static_cast<ClHostMemory&>(host);
        start(memory.map(native(), CL_FALSE), "map a frame");
        return !memory.has_moved();
    }

    void launch(const Launch& launch) override {
        const auto& function = static_cast<const ClFunction&>(*launch.function);
        std::unique_lock lock(function.arguments);
        set_arguments(function, launch);
        const cl_int status = enqueue_kernel(function, launch);
        lock.unlock();
        const std::size_t group = launch.group_size[0] * launch.group_size[1] * launch.group_size[2];
        if (group > function.max_group_size &&
            (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE)) {
            throw InvalidArgument(
                fmt::format("Queue::launch: kernel \"{}\" has too many registers for a group of {}; use {} or fewer",
                            function.signature.name, group, function.max_group_size));
        }
        queue_->note_command();
        check(status, "launch a kernel");
        if (!launch.may_wait) start_waiting();
    }

    void start_waiting() override { check(native().flush(), "launch a kernel"); }

    std::unique_ptr<Marker> mark(Timing timing) override { return queue_->mark(timing); }

    void wait(const Marker& marker) override {
        cl_event event = handle_of(marker);
        // A barrier needs no flush of its own: the command after it is flushed.
        check(clEnqueueBarrierWithWaitList(queue_->handle(), 1, &event, nullptr), "wait for an event");
        queue_->note_command();
    }

    void finish() override { check(native().finish(), "finish its work"); }

private:
    /// A driver may hold a command back until it is flushed.
    void start(cl_int enqueued, const char* action) const {
        queue_->note_command();
        check(enqueued, action);
        check(native().flush(), action);
    }

    void copy_by_stage(const ImageCopy& image, Place packed) {
        const char* const action = "copy from an image";
        cl_int status = CL_SUCCESS;
        const cl::Buffer stage(property<CL_QUEUE_CONTEXT>(native()), CL_MEM_READ_WRITE, image.bytes, nullptr, &status);
        check(status, action);
        start(clEnqueueCopyImageToBuffer(queue_->handle(), image.memory, stage(), zero_origin.data(),
                                         image.region.data(), 0, 0, nullptr, nullptr),
              action);
        start(native().enqueueCopyBuffer(stage, buffer_of(*packed.memory), 0, packed.offset, image.bytes), action);
    }

    cl_int enqueue_kernel(const ClFunction& function, const Launch& launch) const {
        LaunchOrder::Shape shape{{}, launch.piece->is_padded != 0};
        Triple& items = shape.items;
        for (std::size_t d = 0; d < items.size(); ++d) items[d] = launch.groups[d] * launch.group_size[d];
        const auto enqueue = [&](std::span<const cl_event> earlier, cl_event* end) {
            return clEnqueueNDRangeKernel(queue_->handle(), function.kernel(), std::tuple_size_v<Triple>,
                                          shape.has_offset ? padded_offset.data() : nullptr, items.data(),
                                          launch.group_size.data(), static_cast<cl_uint>(earlier.size()),
                                          earlier.empty() ? nullptr : earlier.data(), end);
        };
        if (!function.order) return enqueue({}, nullptr);
        cl::Event end;
        const cl_int status = enqueue(function.order->conflicts(queue_->handle(), shape), &end());
        if (status == CL_SUCCESS) function.order->note(queue_->handle(), shape, std::move(end));
        return status;
    }

    void set_arguments(const ClFunction& function, const Launch& launch) const {
        cl_uint index = 0;
        const auto tell_driver = [&](std::size_t bytes, const void* value) {
            function.last_set[index].word.reset();
            function.last_set[index].value.clear();
            check(clSetKernelArg(function.kernel(), index, bytes, value), "set a kernel's argument");
        };
        // `word` tells the argument from any other that this parameter may get.
        const auto set = [&](std::uint64_t word, std::size_t bytes, const void* value) {
            if (std::optional<std::uint64_t>& last = function.last_set[index].word; last != word) {
                tell_driver(bytes, value);
                last = word;
            }
            ++index;
        };
        const auto set_handle = [&](std::uint64_t serial, const void* handle) { set(serial, sizeof(handle), &handle); };
        const auto set_value = [&](std::span<const std::byte> value) {
            std::vector<std::byte>& last = function.last_set[index].value;
            if (last.size() != value.size() || std::memcmp(last.data(), value.data(), last.size()) != 0) {
                tell_driver(value.size(), value.data());
                last.assign(value.begin(), value.end());
            }
            ++index;
        };

        for (const Argument& argument : launch.arguments) {
            if (argument.memory != nullptr) {
                set_handle(argument.memory->serial, buffer_of(*argument.memory)());
            } else if (argument.image != nullptr) {
                set_handle(argument.image->serial, static_cast<const ClImage*>(argument.image)->memory());
            } else if (argument.kind == ParameterKind::global_pointer) {
                set_handle(0, nullptr);
            } else if (argument.kind == ParameterKind::sampler) {
                const std::uint32_t bits = *static_cast<const std::uint32_t*>(argument.value);
                set_handle(bits, samplers_->find(bits));
            } else if (argument.kind == ParameterKind::local_pointer) {
                set(argument.bytes, argument.bytes, nullptr);
            } else {
                set_value({static_cast<const std::byte*>(argument.value), argument.bytes});
            }
        }
        const HiddenArgument hidden = hidden_argument(launch);
        set_value(std::as_bytes(std::span(hidden.data(), hidden.size())));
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
