#include "ffmpeg/own_decoder.hpp"
#include "ffmpeg/video_files.hpp"

namespace rondo::test {
namespace {

using rondo::ffmpeg::DecoderPool;

/// Streams a file through a ring, and checks that the counters stand still from frame `warm_up` on.
void check_steady_state(const Queue& queue, const std::filesystem::path& path, std::size_t warm_up,
                        const rondo::ffmpeg::ReaderOptions& options = {}) {
    BOOST_TEST_INFO_SCOPE(path.filename());
    const Counters start = queue.device().counters();
    Counters warm;
    Reader reader(queue, path, options);
    rondo::video::FrameRing ring(queue, {.before = 1});
    std::size_t frames = 0;
    while (const auto frame = reader.read()) {
        BOOST_TEST(ring.push(frame->host).size() == 1U);
        if (++frames == warm_up) warm = queue.device().counters();
    }
    queue.finish();
    const Counters end = queue.device().counters();
    BOOST_TEST(end.uploaded_bytes > warm.uploaded_bytes);
    BOOST_TEST(end.host_allocations == warm.host_allocations);
    BOOST_TEST(end.device_allocations == warm.device_allocations);
    BOOST_TEST(end.host_copied_bytes == start.host_copied_bytes);
    BOOST_TEST(end.pageable_bytes == start.pageable_bytes);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(decoder_pool)

RONDO_DEVICE_TEST_IF(decoders_write_into_it_with_nothing_allocated_or_copied, has_ffmpeg) {
    const VideoFolder folder;
    for (const char* encoder : {"libx264 -refs 16", "libx265 -x265-params log-level=none", "libvpx-vp9 -cpu-used 8"}) {
        const auto path = folder.make("in.mkv", test_picture(60, "98x66") + " -c:v " + encoder);
        check_steady_state(queue, path, 2);

        const DecoderPool pool(device);
        OwnDecoder decoder(path, [&](AVCodecContext& context) {
            context.thread_count = 4;
            pool.attach(context);
        });
        std::string pixels;
        while (const AVFrame* frame = decoder.next()) pixels += packed_bytes(rondo::ffmpeg::host_frame(*frame));
        BOOST_TEST((pixels == folder.decoded("in.mkv", "yuv420p")), encoder);
        BOOST_TEST(pool.allocated() > 0U);
    }
}

RONDO_DEVICE_TEST_IF(formats_given_as_stored_are_decoded_into_it_too, has_ffmpeg) {
    const VideoFolder folder;
    for (const char* coding :
         {"ffv1 -pix_fmt yuva420p", "ffv1 -pix_fmt yuv422p12le", "ffv1 -pix_fmt bgr0", "utvideo -pix_fmt gbrp"}) {
        BOOST_TEST_INFO_SCOPE(coding);
        check_steady_state(queue, folder.make("in.mkv", test_picture(20) + " -c:v " + coding), 2, {.as_stored = true});
    }
}

RONDO_DEVICE_TEST_IF(real_clips_stream_with_nothing_allocated_or_copied, has_clips) {
    for (const char* name :
         {"car-detection.mp4", "hdr10-video-with-sdr-container.mp4", "bear-vp9-odd-dimensions.webm"}) {
        check_steady_state(queue, clip_path(name), 2);
    }
}

RONDO_DEVICE_TEST_IF(pool_decoder_and_frames_are_dropped_in_any_order, has_ffmpeg) {
    const VideoFolder folder;
    // This decoder fails if the line size changes.
    const auto path = folder.make("in.avi", test_picture(20, "70x50") + " -c:v mpeg4");
    std::vector<rondo::video::ConstHostFrame> frames;
    {
        std::optional<DecoderPool> pool(device);
        OwnDecoder decoder(path, [&](AVCodecContext& context) { pool->attach(context); });
        while (const AVFrame* frame = decoder.next()) {
            frames.push_back(rondo::ffmpeg::host_frame(*frame));
            if (frames.size() != 15) continue;
            BOOST_TEST(pool->allocated() >= 15U);
            pool.reset();
        }
    }
    std::string pixels;
    for (const auto& frame : frames) pixels += packed_bytes(frame);
    BOOST_TEST((pixels == folder.decoded("in.avi", "yuv420p")));
}

RONDO_DEVICE_TEST_IF(a_decoder_with_memory_of_its_own_is_left_alone, has_ffmpeg) {
    const VideoFolder folder;
    const DecoderPool pool(device);
    OwnDecoder decoder(folder.make("in.y4m", test_picture(1)), [&](AVCodecContext& context) { pool.attach(context); });
    BOOST_TEST((packed_bytes(rondo::ffmpeg::host_frame(*decoder.next())) == folder.decoded("in.y4m", "yuv420p")));
    BOOST_TEST(pool.allocated() == 0U);
}

RONDO_DEVICE_TEST_IF(a_programs_own_callback_can_call_it, has_ffmpeg) {
    const VideoFolder folder;
    DecoderPool pool(device);
    OwnDecoder decoder(folder.make("in.mp4", test_picture(1)), [&](AVCodecContext& context) {
        context.opaque = &pool;
        BOOST_TEST(refused([&] { pool.attach(context); }, {"opaque", "get_buffer"}));
        context.get_buffer2 = [](AVCodecContext* caller, AVFrame* frame, int flags) {
            return static_cast<DecoderPool*>(caller->opaque)->get_buffer(*caller, *frame, flags);
        };
    });
    BOOST_TEST(decoder.next() != nullptr);
    BOOST_TEST(pool.allocated() > 0U);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
