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

/// FFmpeg's input options for one frame of these samples in 4:4:4.
std::string flat_yuv(int y, int u, int v) {
    return fmt::format("-f lavfi -i color=size=64x48,trim=end_frame=1,format=yuv444p,geq=lum={}:cb={}:cr={}", y, u, v);
}

/// The first pixel of a file as FFmpeg shows it.
Rgb played_colour(const VideoFolder& folder, const std::string& name) {
    const std::string rgb = folder.output_of(
        "ffmpeg -v error -i " + name + " -vf scale=flags=accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -");
    return {static_cast<std::uint8_t>(rgb.at(0)), static_cast<std::uint8_t>(rgb.at(1)),
            static_cast<std::uint8_t>(rgb.at(2))};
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

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
