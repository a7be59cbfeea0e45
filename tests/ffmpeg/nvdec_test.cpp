#include <dlfcn.h>

#include "ffmpeg/own_decoder.hpp"
#include "ffmpeg/video_files.hpp"
#include "support/frames.hpp"
#include "support/gate.hpp"

#if RONDO_HAS_CUDA
#include "rondo/cuda.hpp"
extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}
#endif

namespace rondo::test {
namespace {

using rondo::ffmpeg::OwnedBuffer;

std::string is_not_on_cuda(const DeviceInfo& info) {
    return unless(info.backend != Backend::cuda, "the back end is CUDA");
}

std::string has_nvdec_and_clips(const DeviceInfo& info) {
    const std::string reason = has_nvdec(info);
    return reason.empty() ? has_clips(info) : reason;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(nvdec)

RONDO_DEVICE_TEST_IF(the_other_back_end_is_refused, is_not_on_cuda) {
    const rondo::ffmpeg::OwnedCodec decoder(avcodec_alloc_context3(nullptr));
    BOOST_TEST(refused<Unsupported>([&] { rondo::ffmpeg::decode_on_device(*decoder, device); }, {"CUDA", "opencl"}));
    BOOST_TEST(refused<Unsupported>([&] { Reader(queue, "any.mp4", {.on_device = true}); }, {"CUDA", "opencl"}));
}

RONDO_DEVICE_TEST_IF(a_reader_gives_the_software_decoders_pixels, has_nvdec_and_clips) {
    const std::pair<const char*, bool> clips[] = {
        {"car-detection.mp4", true}, {"hdr10-video-with-sdr-container.mp4", true}, {"portrait_4k60.mp4", true},
        {"cockatoo.mp4", false},     {"bear-vp9-odd-dimensions.webm", false},      {"sony_good_quality.dv", false}};
    av_log_set_level(AV_LOG_QUIET);
    for (const auto& [name, is_for_nvdec] : clips) {
        BOOST_TEST_INFO_SCOPE(name);
        const Counters before = device.counters();
        Reader software(queue, clip_path(name));
        Reader hardware(queue, clip_path(name), {.on_device = true});
        for (int i = 0; i < 40; ++i) {
            const auto expected = software.read();
            const auto frame = hardware.read();
            BOOST_TEST_REQUIRE(frame.has_value() == expected.has_value());
            if (!frame) break;
            BOOST_TEST_REQUIRE((frame->on_device() || !is_for_nvdec));
            BOOST_TEST(frame->properties.timestamp == expected->properties.timestamp);
            BOOST_TEST((frame->format().colour == expected->format().colour));
            const std::string pixels = frame->on_device()
                                           ? as_software_gives(queue, frame->device, expected->format().pixels)
                                           : packed_bytes(frame->host);
            BOOST_TEST_REQUIRE((pixels == packed_bytes(expected->host)));
        }
        BOOST_TEST(device.counters().host_copied_bytes == before.host_copied_bytes);
    }
}

RONDO_DEVICE_TEST_IF(vp9_with_alpha_is_left_to_software, has_nvdec_and_clips) {
    const DecodedFrame frame = Reader(queue, clip_path("transparent.webm"), {.on_device = true}).read().value();
    BOOST_TEST(!frame.on_device());
    BOOST_TEST((frame.format().pixels == PixelFormat::yuva420p));
}

RONDO_DEVICE_TEST_IF(software_takes_over_when_the_program_holds_every_surface, has_nvdec_and_clips) {
    av_log_set_level(AV_LOG_QUIET);
    Reader software(queue, clip_path("car-detection.mp4"));
    Reader hardware(queue, clip_path("car-detection.mp4"), {.on_device = true});
    std::vector<DecodedFrame> held;
    while (held.size() < 60) held.push_back(hardware.read().value());
    BOOST_TEST((held.front().on_device() && !held.back().on_device()));
    for (const DecodedFrame& frame : held) {
        const std::string pixels =
            frame.on_device() ? as_software_gives(queue, frame.device, PixelFormat::yuv420p) : packed_bytes(frame.host);
        BOOST_TEST((pixels == packed_bytes(software.read().value().host)));
    }
}

RONDO_DEVICE_TEST_IF(nvidias_library_stays_loaded_between_readers, has_nvdec_and_clips) {
    BOOST_TEST_REQUIRE(Reader(queue, clip_path("car-detection.mp4"), {.on_device = true}).read().value().on_device());
    void* const library = dlopen("libnvcuvid.so.1", RTLD_LAZY | RTLD_NOLOAD);
    BOOST_TEST_REQUIRE(library != nullptr);
    dlclose(library);
}

RONDO_DEVICE_TEST_IF(a_programs_own_decoder_stays_on_the_device, has_nvdec_and_clips) {
    Reader software(queue, clip_path("car-detection.mp4"));
    rondo::video::ConstDeviceFrame last;
    {
        OwnDecoder decoder(clip_path("car-detection.mp4"),
                           [&](AVCodecContext& context) { rondo::ffmpeg::decode_on_device(context, device); });
        for (int i = 0; i < 40; ++i) {
            const AVFrame& frame = *decoder.next();
            BOOST_TEST(refused([&] { rondo::ffmpeg::host_frame(frame); }, {"cuda", "device_frame"}));
            last = rondo::ffmpeg::device_frame(queue, frame);
            if (i > 0) BOOST_TEST(software.read().has_value());
        }
    }
    BOOST_TEST((as_software_gives(queue, last, PixelFormat::yuv420p) == packed_bytes(software.read().value().host)));
}

#if RONDO_HAS_CUDA

namespace {

/// A frame of 64x4 in 4:4:4 on a hardware device that has been set up.
rondo::ffmpeg::OwnedFrame surface_on(const OwnedBuffer& hardware) {
    const OwnedBuffer surfaces(av_hwframe_ctx_alloc(hardware.get()));
    auto& description = *reinterpret_cast<AVHWFramesContext*>(surfaces->data);
    description.format = AV_PIX_FMT_CUDA;
    description.sw_format = AV_PIX_FMT_YUV444P;
    description.width = 64;
    description.height = 4;
    BOOST_TEST_REQUIRE(av_hwframe_ctx_init(surfaces.get()) == 0);
    rondo::ffmpeg::OwnedFrame frame = rondo::ffmpeg::new_frame();
    BOOST_TEST_REQUIRE(av_hwframe_get_buffer(surfaces.get(), frame.get(), 0) == 0);
    return frame;
}

}  // namespace

RONDO_DEVICE_TEST_IF(a_frame_that_the_decoders_stream_is_still_writing_is_seen_finished, has_nvdec) {
    const Queue decoder_stream(device);
    const OwnedBuffer hardware(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
    auto& native = *static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(hardware->data)->hwctx);
    native.cuda_ctx = cuda::context(device);
    native.stream = cuda::stream(decoder_stream);
    BOOST_TEST_REQUIRE(av_hwdevice_ctx_init(hardware.get()) == 0);
    rondo::ffmpeg::OwnedFrame frame = surface_on(hardware);
    const OwnedBuffer surface(av_buffer_ref(frame->buf[0]));
    const auto memory = cuda::wrap_memory(device, surface->data, surface->size);
    const auto format = rondo::ffmpeg::device_frame(queue, *frame).format();
    const auto result = rondo::video::allocate_host_frame(device, format);
    decoder_stream.fill(memory, 0x11);
    decoder_stream.finish();

    Gate slow_decoder(decoder_stream);
    decoder_stream.fill(memory, 0xEE);
    const Event done = download(queue, rondo::ffmpeg::device_frame(queue, *frame), result);
    frame.reset();
    BOOST_TEST(!done.wait_for(std::chrono::milliseconds(50)));
    BOOST_TEST(av_buffer_get_ref_count(surface.get()) == 2);
    slow_decoder.open();
    queue.finish();
    BOOST_TEST((packed_bytes(result) == std::string(3 * 64 * 4, '\xEE')));
    BOOST_TEST(eventually([&] { return av_buffer_get_ref_count(surface.get()) == 1; }));
}

RONDO_DEVICE_TEST_IF(a_frame_of_ffmpegs_own_context_needs_that_device, has_nvdec) {
    AVBufferRef* created = nullptr;
    BOOST_TEST_REQUIRE(av_hwdevice_ctx_create(&created, AV_HWDEVICE_TYPE_CUDA, nullptr, nullptr, 0) == 0);
    OwnedBuffer hardware(created);
    const rondo::ffmpeg::OwnedFrame frame = surface_on(hardware);
    BOOST_TEST(refused([&] { rondo::ffmpeg::device_frame(queue, *frame); }, {"another CUDA context", "wrap_context"}));

    const auto& native = *static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(created->data)->hwctx);
    const Queue theirs(cuda::wrap_context(native.cuda_ctx, std::move(hardware)));
    theirs.fill(cuda::wrap_memory(theirs.device(), frame->buf[0]->data, frame->buf[0]->size), 7);
    BOOST_TEST(frame_to_host(theirs, rondo::ffmpeg::device_frame(theirs, *frame)) ==
               std::vector<std::uint8_t>(3 * 64 * 4, 7));
}

#endif

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
