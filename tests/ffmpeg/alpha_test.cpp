// Alpha, from a Reader to a Writer.

#include <cstdlib>

#include "ffmpeg/video_files.hpp"

namespace rondo::test {
namespace {

constexpr std::size_t fade_width = 64;
constexpr std::size_t fade_size = fade_width * 48;

/// FFmpeg's input options for three frames whose alpha is 4 times the column.
std::string fading_picture() {
    return test_picture(3) + " -vf " + shell_word("format=yuva444p,geq=lum='lum(X,Y)':cb='cb(X,Y)':cr='cr(X,Y)':a=4*X");
}

/// How far the alpha that FFmpeg finds in a file is from `fading_picture`'s, at most.
int error_in_fade(const VideoFolder& folder, const std::string& name) {
    const std::string codec = folder.probe(name, "stream=codec_name");
    const char* decoder = "";
    if (codec == "vp8\n") decoder = "-c:v libvpx";
    if (codec == "vp9\n") decoder = "-c:v libvpx-vp9";
    const std::string rgba =
        folder.output_of(fmt::format("ffmpeg -v error {} -i {} -pix_fmt rgba -f rawvideo -", decoder, name));
    BOOST_TEST_REQUIRE(rgba.size() == 3 * 4 * fade_size);
    int error = 0;
    for (std::size_t i = 0; i < 3 * fade_size; ++i) {
        error = std::max(
            error, std::abs(static_cast<unsigned char>(rgba[4 * i + 3]) - static_cast<int>(4 * (i % fade_width))));
    }
    return error;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(alpha)

RONDO_DEVICE_TEST_IF(it_is_kept_by_default_where_the_container_holds_it, has_ffmpeg) {
    const std::tuple<const char*, const char*, PixelFormat, const char*> inputs[] = {
        {"vp9.webm", "libvpx-vp9 -lossless 1 -pix_fmt yuva420p", PixelFormat::yuva420p, "vp9"},
        {"vp8.webm", "libvpx -auto-alt-ref 0 -crf 4 -b:v 10M -pix_fmt yuva420p", PixelFormat::yuva420p, "vp9"},
        {"prores.mov", "prores_ks -profile:v 4444 -pix_fmt yuva444p10le", PixelFormat::yuva444p16, "ffv1"},
        {"png.mov", "png -pix_fmt rgba", PixelFormat::rgba, "vp9"},
    };
    const VideoFolder folder;
    for (const auto& [name, coding, pixels, in_matroska] : inputs) {
        BOOST_TEST_INFO_SCOPE(name);
        const auto input = folder.make(name, fading_picture() + " -c:v " + coding);
        BOOST_TEST((Reading(queue, input).formats.at(2).pixels == pixels));
        for (const auto& [output, codec] :
             {std::pair{"out.webm", "vp9"}, {"out.mkv", in_matroska}, {"out.mov", "prores"}, {"out.avi", "ffv1"}}) {
            BOOST_TEST_INFO_SCOPE(output);
            BOOST_TEST(!mentions(transcode(queue, input, folder.path(output)), "alpha"));
            BOOST_TEST(folder.probe(output, "stream=codec_name") == codec + std::string("\n"));
            BOOST_TEST(error_in_fade(folder, output) <= 6);
        }
    }
}

RONDO_DEVICE_TEST_IF(a_named_encoder_keeps_it_if_it_can, has_ffmpeg) {
    const VideoFolder folder;
    const auto input = folder.make("in.mkv", fading_picture() + " -c:v ffv1");
    for (const auto& [name, encoder] : {std::pair{"out.webm", "libvpx"}, {"out.mov", "qtrle"}, {"out.mov", "png"}}) {
        BOOST_TEST_INFO_SCOPE(encoder);
        BOOST_TEST(!mentions(transcode(queue, input, folder.path(name), {.encoder = encoder}), "alpha"));
        BOOST_TEST(error_in_fade(folder, name) <= 6);
    }
}

RONDO_DEVICE_TEST_IF(its_loss_is_named_and_the_file_is_an_ordinary_one, has_ffmpeg) {
    const std::tuple<const char*, WriterOptions, const char*> cases[] = {
        {"out.mp4", {}, "h264"},
        {"out.ts", {}, "h264"},
        {"out.y4m", {}, "rawvideo"},
        {"out.mp4", {.encoder = "vp9"}, "vp9"},
        {"out.mp4", {.encoder = "vp9", .pixel_format = "yuva420p"}, "vp9"},
        {"out.webm", {.pixel_format = "yuv420p"}, "vp9"},
        {"out.mov", {.encoder_options = {{"preset", "ultrafast"}}}, "h264"},
    };
    const VideoFolder folder;
    const auto input = folder.make("in.webm", fading_picture() + " -pix_fmt yuva420p");
    for (const auto& [name, options, codec] : cases) {
        BOOST_TEST_INFO_SCOPE(name << " " << options.encoder);
        BOOST_TEST(mentions(transcode(queue, input, folder.path(name), options), "alpha was dropped"));
        BOOST_TEST(folder.probe(name, "stream=codec_name,pix_fmt:stream_tags=alpha_mode")
                       .ends_with(codec + std::string(",yuv420p\n")));
    }
}

RONDO_DEVICE_TEST_IF(grey_with_alpha_keeps_every_sample, has_ffmpeg) {
    const VideoFolder folder;
    std::string pairs;
    std::string grey;
    std::string alpha;
    for (int i = 0; i < 256; ++i) {
        grey += static_cast<char>(i);
        alpha += static_cast<char>(255 - i);
        pairs += {grey.back(), alpha.back()};
    }
    folder.write("in.raw", pairs);
    const Reading reading(queue, folder.make("in.png", "-f rawvideo -pix_fmt ya8 -s 16x16 -i in.raw"));
    BOOST_TEST(mentions(to_string(reading.formats.at(0)), "yuva420p (bt601, full"));
    BOOST_TEST((reading.frames.at(0) == grey + std::string(128, '\x80') + alpha));
}

RONDO_DEVICE_TEST_IF(opaque_prores_stays_opaque_in_16_bits, has_ffmpeg) {
    const VideoFolder folder;
    const Reading reading(queue, folder.make("in.mov", test_picture(1) + " -c:v prores_ks -pix_fmt yuva444p10le"));
    const std::string alpha = reading.frames.at(0).substr(3 * 2 * fade_size);
    BOOST_TEST((alpha == std::string(2 * fade_size, '\xFF')));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
