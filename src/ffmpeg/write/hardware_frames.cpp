#include "ffmpeg/write/hardware_frames.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

bool is_hardware_format(AVPixelFormat format) {
    return (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0;
}

bool needs_hardware_frames(const AVCodec& encoder) {
    const std::vector<AVPixelFormat> formats = pixel_formats_of(encoder);
    return !formats.empty() && std::ranges::all_of(formats, is_hardware_format);
}

int give_hardware_frames(AVCodecContext& encoder) {
    constexpr int surfaces = 20;
    const AVCodecHWConfig* config = avcodec_get_hw_config(encoder.codec, 0);
    if (config == nullptr) return AVERROR(ENOSYS);
    AVBufferRef* created = nullptr;
    if (const int status = av_hwdevice_ctx_create(&created, config->device_type, nullptr, nullptr, 0); status < 0)
        return status;
    const OwnedBuffer device(created);
    encoder.hw_frames_ctx = allocated(av_hwframe_ctx_alloc(device.get()));
    auto& frames = *reinterpret_cast<AVHWFramesContext*>(encoder.hw_frames_ctx->data);
    frames.format = config->pix_fmt;
    frames.sw_format = std::exchange(encoder.pix_fmt, config->pix_fmt);
    frames.width = encoder.width;
    frames.height = encoder.height;
    frames.initial_pool_size = surfaces;
    return av_hwframe_ctx_init(encoder.hw_frames_ctx);
}

OwnedFrame in_hardware_frame(const AVCodecContext& encoder, const AVFrame& frame) {
    const std::string action = fmt::format("ffmpeg::Writer: giving {} a frame", encoder.codec->name);
    OwnedFrame surface = new_frame();
    check_status(av_hwframe_get_buffer(encoder.hw_frames_ctx, surface.get(), 0), action);
    check_status(av_hwframe_transfer_data(surface.get(), &frame, 0), action);
    return surface;
}

}  // namespace rondo::ffmpeg
