#include "rondo/ffmpeg/nvdec.hpp"

#include "ffmpeg/frame_views.hpp"
#include "ffmpeg/read_tags.hpp"
#include "ffmpeg/versions.hpp"

#if RONDO_HAS_CUDA
#include <dlfcn.h>

#include "rondo/cuda.hpp"
extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}
#endif

namespace rondo::ffmpeg {

namespace {

[[noreturn]] void refuse_back_end(const char* action, const Device& device) {
    refuse<Unsupported>("{}: NVDEC needs the CUDA back end, but {} is open on {}; decode in software", action,
                        device.info().name, to_string(device.info().backend));
}

}  // namespace

video::ConstDeviceFrame device_frame(const Queue& queue, const AVFrame& frame) {
    const char* const action = "ffmpeg::device_frame";
    if (frame.format != AV_PIX_FMT_CUDA || frame.hw_frames_ctx == nullptr) {
        refuse("{}: the frame is {}, not cuda; use host_frame", action,
               pixel_format_name(static_cast<AVPixelFormat>(frame.format)));
    }
    const video::ConstDeviceFrame view = view_on_device(action, queue, frame);
    return view.described_as(described_by(tags_of(frame), view.format()));
}

#if RONDO_HAS_CUDA

namespace {

/// FFmpeg loads and unloads NVIDIA's library with each decoder, and the library leaks each time. If it is missing,
/// FFmpeg says so.
void keep_nvdec_loaded() {
    [[maybe_unused]] static const void* const library = dlopen("libnvcuvid.so.1", RTLD_LAZY);
}

/// Marks a hardware device as Rondo's: its `user_opaque` is the queue of its stream.
void drop_decoder_queue(AVHWDeviceContext* hardware) {
    delete static_cast<Queue*>(hardware->user_opaque);
}

Queue decoder_queue(const Device& device, const AVHWDeviceContext& hardware, std::shared_ptr<const void> owner) {
    if (hardware.free == drop_decoder_queue) return *static_cast<const Queue*>(hardware.user_opaque);
    return cuda::wrap_stream(device, static_cast<const AVCUDADeviceContext*>(hardware.hwctx)->stream, std::move(owner));
}

}  // namespace

void decode_on_device(AVCodecContext& decoder, const Device& device, std::size_t held_frames) {
    const char* const action = "ffmpeg::decode_on_device";
    constexpr std::size_t most_surfaces = 32;
    if (device.info().backend != Backend::cuda) refuse_back_end(action, device);
    if (avcodec_is_open(&decoder) != 0) refuse("{}: the decoder is open; call this before avcodec_open2", action);
    if (held_frames > most_surfaces) {
        refuse("{}: {} held frames are more than NVDEC's {} surfaces", action, held_frames, most_surfaces);
    }
    OwnedBuffer reference(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
    if (!reference) refuse<Unsupported>("{}: this FFmpeg was built without CUDA; decode in software", action);
    keep_nvdec_loaded();

    // FFmpeg's own way to the primary context insists on flags that it may not have.
    const Queue queue(device);
    auto& hardware = *reinterpret_cast<AVHWDeviceContext*>(reference->data);
    hardware.user_opaque = new Queue(queue);
    hardware.free = drop_decoder_queue;
    auto& native = *static_cast<AVCUDADeviceContext*>(hardware.hwctx);
    native.cuda_ctx = cuda::context(device);
    native.stream = cuda::stream(queue);
    check_status<Unsupported>(av_hwdevice_ctx_init(reference.get()), action);

    av_buffer_unref(&decoder.hw_device_ctx);
    decoder.hw_device_ctx = reference.release();
    decoder.extra_hw_frames = static_cast<int>(held_frames);
    share_surfaces(decoder);
}

video::ConstDeviceFrame view_on_device(const char* action, const Queue& queue, const AVFrame& frame) {
    const Device& device = queue.device();
    if (device.info().backend != Backend::cuda) refuse_back_end(action, device);
    const AVHWDeviceContext& hardware =
        *reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->device_ctx;
    if (static_cast<const AVCUDADeviceContext*>(hardware.hwctx)->cuda_ctx != cuda::context(device)) {
        refuse(
            "{}: the frame is of another CUDA context than the queue; set the decoder up with decode_on_device, or "
            "take the device from cuda::wrap_context",
            action);
    }

    const video::FrameFormat format = frame_format_of(action, picture_of(frame));
    const std::shared_ptr<const void> owner = reference_to(frame);
    std::array<video::Plane<Buffer<const std::uint8_t>>, video::max_planes> planes;
    for (std::size_t i = 0; i < format.plane_count() && !format.empty(); ++i) {
        const PlaneMemory memory = plane_memory(action, frame, format, i);
        planes[i] = {cuda::wrap_memory(device, memory.lowest, memory.size, owner), memory.pitch};
    }
    video::ConstDeviceFrame result = video::ConstDeviceFrame(format, std::span(planes).first(format.plane_count()))
                                         .crop(visible_part(action, frame));
    queue.wait(decoder_queue(device, hardware, owner).mark(Timing::off));
    return result;
}

#else

void decode_on_device(AVCodecContext&, const Device& device, std::size_t) {
    refuse_back_end("ffmpeg::decode_on_device", device);
}

video::ConstDeviceFrame view_on_device(const char* action, const Queue& queue, const AVFrame&) {
    refuse_back_end(action, queue.device());
}

#endif

}  // namespace rondo::ffmpeg
