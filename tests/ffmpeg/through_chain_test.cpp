// From a file through a Chain to a file, with the Reader's Properties passed on unchanged.

#include <array>
#include <cstdlib>

#include "ffmpeg/video_files.hpp"
#include "support/frames.hpp"

namespace rondo::test {
namespace {

using rondo::video::Chain;
using Rgb = std::array<int, 3>;

rondo::video::HostFrame run_on_host(const Queue& queue, const Chain& chain, const rondo::video::ConstHostFrame& frame) {
    const auto input = rondo::video::allocate_frame(queue.device(), frame.format());
    const auto output = rondo::video::allocate_frame(queue.device(), chain.output_format(frame.format()));
    const auto result = rondo::video::allocate_host_frame(queue.device(), output.format());
    upload(queue, frame, input);
    chain.run(queue, input, output);
    download(queue, output, result).wait();
    return result;
}

void filter_file(const Queue& queue, const std::filesystem::path& from, const Chain& chain,
                 const std::filesystem::path& to) {
    Reader reader(queue, from);
    Writer writer(queue.device(), to);
    writer.carry_over(reader);
    while (const auto frame = reader.read()) writer.write(run_on_host(queue, chain, frame->host), frame->properties);
    writer.finish();
}

/// FFmpeg's input options for one frame of these samples.
std::string flat_yuv(int y, int u, int v, const char* pixels = "yuv444p") {
    return fmt::format("-f lavfi -i color=size=64x48,trim=end_frame=1,format={},geq=lum={}:cb={}:cr={}", pixels, y, u,
                       v);
}

/// The first pixel of a file as FFmpeg shows it.
Rgb played_colour(const VideoFolder& folder, const std::string& name) {
    const std::string rgb = folder.output_of(
        "ffmpeg -v error -i " + name + " -vf scale=flags=accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -");
    return {static_cast<std::uint8_t>(rgb.at(0)), static_cast<std::uint8_t>(rgb.at(1)),
            static_cast<std::uint8_t>(rgb.at(2))};
}

/// The first pixel of a file as a Chain makes RGB of it.
Rgb converted_colour(const Queue& queue, const std::filesystem::path& path) {
    const auto frame = run_on_host(queue, Chain().convert(PixelFormat::rgb), Reader(queue, path).read().value().host);
    const std::uint8_t* const pixel = frame.row(0, 0).data();
    return {pixel[0], pixel[1], pixel[2]};
}

boost::test_tools::assertion_result is_within(int tolerance, const Rgb& colour, const Rgb& expected) {
    boost::test_tools::assertion_result result(
        std::ranges::equal(colour, expected, [&](int a, int b) { return std::abs(a - b) <= tolerance; }));
    result.message() << "the colour is " << colour[0] << ", " << colour[1] << ", " << colour[2];
    return result;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(through_chain)

RONDO_DEVICE_TEST_IF(an_untagged_bt601_patch_made_bt709_plays_as_it_did, has_ffmpeg) {
    const VideoFolder folder;
    const auto input = folder.make("in.mp4", flat_yuv(122, 81, 69) + " -qp 0");
    BOOST_TEST_REQUIRE(is_within(1, played_colour(folder, "in.mp4"), {30, 190, 30}));
    const Chain chain =
        Chain().resize(1280, 720).convert(PixelFormat::yuv420p, rondo::video::Colour{ColourMatrix::bt709});
    filter_file(queue, input, chain, folder.path("out.mp4"));
    BOOST_TEST(is_within(3, played_colour(folder, "out.mp4"), {30, 190, 30}));
}

RONDO_DEVICE_TEST_IF(a_red_patch_in_hdr_comes_out_a_saturated_red, has_ffmpeg) {
    // sRGB's (200, 40, 40) with white at 203 nits, in BT.2020's primaries and 10 bits.
    const std::pair<const char*, Rgb> cases[] = {{"smpte2084", {375, 468, 588}}, {"arib-std-b67", {367, 434, 675}}};
    const VideoFolder folder;
    for (const auto& [transfer, yuv] : cases) {
        BOOST_TEST_INFO_SCOPE(transfer);
        const auto input = folder.make("in.mp4", flat_yuv(yuv[0], yuv[1], yuv[2], "yuv420p10le") +
                                                     hdr10_options(std::string("transfer=") + transfer));
        filter_file(queue, input, Chain().convert(PixelFormat::nv12), folder.path("out.mp4"));
        for (const auto& [red, green, blue] : {converted_colour(queue, input), played_colour(folder, "out.mp4")}) {
            BOOST_TEST((red > 170 && green < 60 && blue < 60), red << ", " << green << ", " << blue);
        }
    }
}

RONDO_DEVICE_TEST_IF(hdr10_made_8_bits_is_tagged_bt709_throughout, has_ffmpeg) {
    const VideoFolder folder;
    const auto input =
        folder.make("in.mp4", test_picture(2) + hdr10_options(mastering_display(4000) + ":max-cll=700,100"));
    for (const char* name : {"out.mp4", "out.mkv"}) {
        filter_file(queue, input, Chain().convert(PixelFormat::nv12), folder.path(name));
        BOOST_TEST(folder.probe(name, "stream=color_space,color_transfer,color_primaries") == "bt709,bt709,bt709\n");
        const std::string all = folder.output_of(fmt::format("ffprobe -v error -show_streams -show_frames {}", name));
        BOOST_TEST((!mentions(all, "Mastering") && !mentions(all, "Content light")));
    }
    filter_file(queue, input, Chain().convert(PixelFormat::p010), folder.path("deep.mp4"));
    BOOST_TEST(mentions(to_string(Reading(queue, folder.path("deep.mp4")).formats.at(0)), "pq, 700 nits"));
}

RONDO_DEVICE_TEST_IF(wide_pixels_keep_their_shape_and_become_square, has_ffmpeg) {
    const VideoFolder folder;
    const auto input = folder.make("in.mp4", "-f lavfi -i color=white:size=720x480 -frames 1 -vf setsar=32/27");
    filter_file(queue, input, Chain().resize(1280, 720), folder.path("out.mp4"));
    BOOST_TEST(folder.probe("out.mp4", "stream=width,height,sample_aspect_ratio") == "1280,720,1:1\n");

    filter_file(queue, input, Chain().letterbox(640, 640), folder.path("out.y4m"));
    BOOST_TEST(folder.probe("out.y4m", "stream=sample_aspect_ratio") == "1:1\n");
    const auto is_white = [](char luma) { return static_cast<std::uint8_t>(luma) > 200; };
    BOOST_TEST(std::ranges::count_if(folder.decoded("out.y4m", "gray"), is_white) == 640 * 360);
}

RONDO_DEVICE_TEST_IF(a_clip_turned_upright_has_no_rotation_tag, has_ffmpeg) {
    const VideoFolder folder;
    const auto input = folder.make("in.mp4", test_picture(2) + ",setsar=2");
    turn_mp4(folder, "in.mp4");
    const char* const entries = "stream=width,height,sample_aspect_ratio:stream_side_data=rotation";
    for (const Chain& chain : {Chain().upright(), Chain().turn(1)}) {
        filter_file(queue, input, chain, folder.path("out.mp4"));
        BOOST_TEST(folder.probe("out.mp4", entries) == "48,64,1:2\n");
    }
    filter_file(queue, input, Chain().blur(1), folder.path("out.mp4"));
    BOOST_TEST(folder.probe("out.mp4", entries) == folder.probe("in.mp4", entries));
}

RONDO_DEVICE_TEST_IF(ycgco_is_converted_rightly_and_ictcp_is_refused, has_ffmpeg) {
    const VideoFolder folder;
    // Y is (R + 2 G + B) / 4, Cg is (2 G - R - B) / 4, and Co is (R - B) / 2.
    const std::string patch = flat_yuv(90, 128 - 30, 128 + 80) + " -qp 0 -x264-params fullrange=on:colormatrix=";
    const auto input = folder.make("in.mp4", patch + "ycgco");
    BOOST_TEST(is_within(1, converted_colour(queue, input), {200, 60, 40}));
    const Chain to_bt709 = Chain().convert(PixelFormat::yuv420p, rondo::video::Colour{ColourMatrix::bt709});
    filter_file(queue, input, to_bt709, folder.path("out.mp4"));
    BOOST_TEST(is_within(3, played_colour(folder, "out.mp4"), {200, 60, 40}));

    folder.make("in.mp4", patch + "ictcp");
    BOOST_TEST(refused<Error>([&] { converted_colour(queue, input); }, {"ictcp"}));
    filter_file(queue, input, Chain().blur(1), folder.path("out.mp4"));
    BOOST_TEST(folder.probe("out.mp4", "stream=color_space") == "ictcp\n");
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
