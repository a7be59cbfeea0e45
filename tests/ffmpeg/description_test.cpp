// What a Reader puts into a frame's format.

#include "ffmpeg/video_files.hpp"

namespace rondo::test {
namespace {

std::string peaks_in(const Reading& reading) {
    std::string peaks;
    for (const FrameFormat& format : reading.formats) peaks += fmt::format("{} ", format.colour.peak_nits);
    return peaks;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(description)

RONDO_DEVICE_TEST_IF(it_comes_from_the_bitstream_or_else_the_container, has_ffmpeg) {
    const std::string tagged =
        test_picture(2) +
        " -vf setsar=32/27,setparams=field_mode=tff:color_primaries=smpte432:color_trc=iec61966-2-1:"
        "colorspace=bt709 -color_primaries smpte432 -color_trc iec61966-2-1 -colorspace bt709 "
        "-chroma_sample_location left";
    const VideoFolder folder;
    for (const auto& [name, coding] :
         {std::pair{"in.h264", " -flags +ildct"}, {"in.mkv", " -c:v ffvhuff -field_order tt"}}) {
        BOOST_TEST(to_string(Reading(queue, folder.make(name, tagged + coding)).formats.at(1)) ==
                   "64x48 yuv420p (bt709, limited, left, display_p3 primaries, srgb, top_first, pixels of 32:27)");
    }
}

RONDO_DEVICE_TEST_IF(what_the_file_does_not_say_is_unspecified, has_ffmpeg) {
    const VideoFolder folder;
    FrameFormat expected{PixelFormat::yuv420p, 64, 48, {ColourMatrix::bt601}};
    BOOST_TEST(
        (Reading(queue, folder.make("in.avi", test_picture(1) + ",setsar=0 -c:v rawvideo")).formats.at(0) == expected));
    expected.fields = Fields::progressive;
    BOOST_TEST((Reading(queue, folder.make("in.mp4", test_picture(1) + ",setsar=0")).formats.at(0) == expected));
    turn_mp4(folder, "in.mp4");
    expected.orientation = {false, 90};
    BOOST_TEST((Reading(queue, folder.path("in.mp4")).formats.at(0) == expected));
}

RONDO_DEVICE_TEST_IF(the_peak_is_the_first_value_that_makes_sense, has_ffmpeg) {
    const std::pair<std::string, const char*> cases[] = {
        {mastering_display(4000) + ":max-cll=700,100", "700 700 "},
        {mastering_display(4000) + ":max-cll=0,0", "4000 4000 "},
        {mastering_display(4000) + ":max-cll=65535,100", "4000 4000 "},
        {mastering_display(0.1) + ":max-cll=1,1", "1000 1000 "},
        {"transfer=arib-std-b67", "1000 1000 "},
        {mastering_display(4000) + ":transfer=bt709", "0 0 "},
    };
    const VideoFolder folder;
    for (const auto& [parameters, peaks] : cases) {
        BOOST_TEST_INFO_SCOPE(parameters);
        BOOST_TEST(peaks_in(Reading(queue, folder.make("in.hevc", test_picture(2) + hdr10_options(parameters)))) ==
                   peaks);
    }
}

RONDO_DEVICE_TEST_IF(the_peak_holds_until_the_stream_states_another, has_ffmpeg) {
    const VideoFolder folder;
    std::string joined;
    for (const char* parameters :
         {"max-cll=700,100", "no-cll=1", "max-cll=1,1", "max-cll=2000,100", "transfer=bt709"}) {
        folder.make("part.hevc", test_picture(2) + hdr10_options(parameters));
        joined += folder.read("part.hevc");
    }
    folder.write("in.hevc", joined);
    const Reading reading(queue, folder.path("in.hevc"));
    BOOST_TEST(peaks_in(reading) == "700 700 700 700 700 700 2000 2000 0 0 ");
    BOOST_TEST(!reading.properties.back().content_light.has_value());
}

RONDO_DEVICE_TEST_IF(the_containers_peak_counts_where_the_bitstream_has_none, has_ffmpeg) {
    const VideoFolder folder;
    const Properties hdr{.transfer = AVCOL_TRC_SMPTE2084, .content_light = AVContentLightMetadata{600, 100}};
    const FrameFormat format{PixelFormat::yuv420p10, 64, 64};
    write_noise_file(device, folder.path("in.mkv"), format, hdr, {.encoder = "ffv1"});
    BOOST_TEST(peaks_in(Reading(queue, folder.path("in.mkv"))) == "600 600 600 ");
    write_noise_file(device, folder.path("in.mkv"), format, hdr,
                     {.encoder_options = {{"x265-params", "max-cll=900,100"}}});
    BOOST_TEST(peaks_in(Reading(queue, folder.path("in.mkv"))) == "900 900 900 ");
}

RONDO_DEVICE_TEST_IF(real_clips_are_described, has_clips) {
    const std::pair<const char*, const char*> clips[] = {
        {"hdr10-video-with-sdr-container.mp4", "bt2020 primaries, pq, 1000 nits, progressive)"},
        {"hlg10-color-test.mp4", "bt2020 primaries, hlg, 1000 nits, progressive)"},
        {"portrait_4k60.mp4", "bt601_625 primaries, bt1886, progressive, shown turned by 90)"},
        {"sony_good_quality.dv", "bottom_first, pixels of 8:9)"},
        {"transparent.webm", "200x200 yuva420p"},
    };
    av_log_set_level(AV_LOG_QUIET);
    for (const auto& [name, words] : clips) {
        BOOST_TEST(mentions(to_string(Reader(queue, clip_path(name)).read().value().format()), words));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
