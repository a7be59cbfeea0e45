#include "backends/cuda/stream.hpp"

#include <cstring>

#include "backends/cuda/event.hpp"
#include "backends/cuda/image.hpp"
#include "backends/cuda/launch.hpp"

namespace rondo::backend::cuda {
namespace {

/// One side of a pitched copy.
struct CopySide {
    CUmemorytype type;
    void* host = nullptr;
    CUdeviceptr device = 0;
    CUarray array = nullptr;
    Pitch pitch;

    std::size_t rows_per_slice() const { return array != nullptr ? 0 : pitch.slice / pitch.row; }
};

CopySide side_of(HostPlace place) {
    return {.type = CU_MEMORYTYPE_HOST, .host = place.data, .pitch = place.pitch};
}

CopySide side_of(Place place) {
    return {.type = CU_MEMORYTYPE_DEVICE, .device = address_of(place), .pitch = place.pitch};
}

CopySide side_of(const Image& image) {
    return {.type = CU_MEMORYTYPE_ARRAY, .array = static_cast<const ArrayImage&>(image).array()};
}

class CudaStream final : public Stream {
public:
    CudaStream(CUcontext context, CUstream handle, Ownership ownership)
        : context_(context), handle_(handle), ownership_(ownership), events_(std::make_shared<EventPool>(context)) {}
    ~CudaStream() override {
        if (ownership_ == Ownership::borrowed) return;
        const Current current(context_);
        driver().cuStreamDestroy(handle_);
    }

    CUstream handle() const { return handle_; }

    std::unique_ptr<Marker> upload(HostPlace from, Place to, Box box) override {
        const Current current(context_);
        check(box.linear() ? driver().cuMemcpyHtoDAsync(address_of(to), from.data, box.row_bytes, handle_)
                           : copy_box(side_of(from), side_of(to), box),
              "upload");
        return mark(transfer_timing_);
    }

    std::unique_ptr<Marker> download(Place from, HostPlace to, Box box) override {
        const Current current(context_);
        check(box.linear() ? driver().cuMemcpyDtoHAsync(to.data, address_of(from), box.row_bytes, handle_)
                           : copy_box(side_of(from), side_of(to), box),
              "download");
        return mark(transfer_timing_);
    }

    void copy(Place from, Place to, Box box) override {
        const Current current(context_);
        check(box.linear() ? driver().cuMemcpyDtoDAsync(address_of(to), address_of(from), box.row_bytes, handle_)
                           : copy_box(side_of(from), side_of(to), box),
              "copy");
    }

    void fill(Place to, std::size_t bytes, std::span<const std::byte> pattern) override {
        const Current current(context_);
        const auto fill_with = [&]<class Word>(CUresult (*set)(CUdeviceptr, Word, std::size_t, CUstream)) {
            Word word = 0;
            std::memcpy(&word, pattern.data(), sizeof(word));
            return set(address_of(to), word, bytes / sizeof(word), handle_);
        };
        check(pattern.size() == 1   ? fill_with(driver().cuMemsetD8Async)
              : pattern.size() == 2 ? fill_with(driver().cuMemsetD16Async)
                                    : fill_with(driver().cuMemsetD32Async),
              "fill");
    }

    std::unique_ptr<Marker> upload_image(HostPlace from, const Image& to) override {
        copy_texels(side_of(from), side_of(to), to);
        return mark(transfer_timing_);
    }
    std::unique_ptr<Marker> download_image(const Image& from, HostPlace to) override {
        copy_texels(side_of(from), side_of(to), from);
        return mark(transfer_timing_);
    }
    void copy_to_image(Place packed, const Image& to) override { copy_texels(side_of(packed), side_of(to), to); }
    void copy_from_image(const Image& from, Place packed) override {
        copy_texels(side_of(from), side_of(packed), from);
    }

    // Managed memory is always mapped.
    void* map(const Memory& shared, std::size_t /*bytes*/) override {
        return reinterpret_cast<void*>(shared.address);  // NOLINT(performance-no-int-to-ptr)
    }
    std::unique_ptr<Marker> unmap(const Memory& /*shared*/, void* /*data*/) override { return nullptr; }

    void launch(const Launch& launch) override {
        const Current current(context_);
        check(NativeLaunch(launch).queue_on(handle_), "launch a kernel");
    }

    bool has_graphs() const override { return true; }
    std::unique_ptr<Graph> make_graph(std::span<const Launch> launches) override {
        return cuda::make_graph(context_, launches);
    }
    void launch_graph(const Graph& graph) override {
        const Current current(context_);
        check(driver().cuGraphLaunch(handle_of(graph), handle_), "launch a graph");
    }

    std::unique_ptr<Marker> mark(Timing timing) override {
        if (timing == Timing::on) transfer_timing_ = timing;
        return events_->record(handle_, timing);
    }

    void wait(const Marker& marker) override {
        const Current current(context_);
        check(driver().cuStreamWaitEvent(handle_, handle_of(marker), CU_EVENT_WAIT_DEFAULT), "wait for an event");
    }

    void finish() override {
        const Current current(context_);
        check(driver().cuStreamSynchronize(handle_), "finish its work");
    }

private:
    CUresult copy_box(const CopySide& from, const CopySide& to, Box box) const {
        CUDA_MEMCPY3D copy{};
        copy.srcMemoryType = from.type;
        copy.srcHost = from.host;
        copy.srcDevice = from.device;
        copy.srcArray = from.array;
        copy.srcPitch = from.pitch.row;
        copy.srcHeight = from.rows_per_slice();
        copy.dstMemoryType = to.type;
        copy.dstHost = to.host;
        copy.dstDevice = to.device;
        copy.dstArray = to.array;
        copy.dstPitch = to.pitch.row;
        copy.dstHeight = to.rows_per_slice();
        copy.WidthInBytes = box.row_bytes;
        copy.Height = box.rows;
        copy.Depth = box.slices;
        return driver().cuMemcpy3DAsync(&copy, handle_);
    }

    void copy_texels(CopySide from, CopySide to, const Image& image) const {
        const auto& [format, shape, extent] = static_cast<const ArrayImage&>(image).description();
        Box box{extent[0] * format.texel_bytes(), extent[1], extent[2]};
        if (shape == ImageShape::image1d_array) {  // its layers are rows to the core, and slices to CUDA
            std::swap(box.rows, box.slices);
            from.pitch.slice = from.pitch.row;
            to.pitch.slice = to.pitch.row;
        }
        const Current current(context_);
        check(copy_box(from, to, box), "copy an image");
    }

    CUcontext context_;
    CUstream handle_;
    Ownership ownership_;
    std::shared_ptr<EventPool> events_;
    Timing transfer_timing_ = Timing::off;
};

}  // namespace

std::unique_ptr<Stream> make_stream(CUcontext context, CUstream stream, Ownership ownership) {
    return std::make_unique<CudaStream>(context, stream, ownership);
}

CUstream handle_of(const Stream& stream) {
    return static_cast<const CudaStream&>(stream).handle();
}

}  // namespace rondo::backend::cuda
