// The reference against zimg, through the `ffmpeg` command's zscale filter.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/frames.hpp"
#include "support/work_folder.hpp"
#include "video/chain_support.hpp"

namespace {

boost::test_tools::assertion_result has_zscale(boost::unit_test::test_unit_id) {
    static const bool found = rondo::test::WorkFolder().run("ffmpeg -hide_banner -filters | grep zscale").status == 0;
    boost::test_tools::assertion_result result(found);
    result.message() << "there is no ffmpeg command with the zscale filter";
    return result;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(chain_zimg, *boost::unit_test::precondition(has_zscale))

using namespace rondo;
using namespace rondo::video;
namespace reference = test::reference;
using test::FrameBytes;

namespace {

std::string ffmpeg_name(PixelFormat pixels) {
    return pixels == PixelFormat::rgb_planar_float ? "gbrpf32" : std::string(pixel_info(pixels).name);
}

/// `side` is "in" or "".
std::string zscale_colour(const FrameFormat& format, std::string_view side) {
    if (pixel_info(format.pixels).model == ColourModel::rgb) return fmt::format(":matrix{0}=gbr:range{0}=full", side);
    constexpr std::array matrices{"170m", "709", "2020_ncl"};
    constexpr std::array sitings{"left", "center", "topleft", "top", "bottomleft", "bottom"};
    const Colour& colour = format.colour;
    return fmt::format(":matrix{0}={1}:range{0}={2}:chromal{0}={3}", side, matrices.at(static_cast<int>(colour.matrix)),
                       colour.range == ColourRange::full ? "full" : "limited",
                       sitings.at(static_cast<int>(colour.siting)));
}

/// Moves `planes` planes from the front of planar RGB to its back: FFmpeg's order is G, B, R.
void rotate_rgb_planes(PixelFormat pixels, FrameBytes& bytes, std::ptrdiff_t planes) {
    if (pixels != PixelFormat::rgb_planar_float) return;
    std::rotate(bytes.begin(), bytes.begin() + planes * std::ssize(bytes) / 3, bytes.end());
}

FrameBytes zscale(const FrameFormat& from, FrameBytes bytes, const FrameFormat& to, ResizeFilter filter) {
    constexpr std::array filters{"point", "bilinear", "bicubic:param_a=0:param_b=0.5", "lanczos:param_a=3"};
    const test::WorkFolder folder;
    rotate_rgb_planes(from.pixels, bytes, 1);
    folder.write("in", std::string(bytes.begin(), bytes.end()));
    const test::CommandResult result = folder.run(fmt::format(
        "ffmpeg -v error -filter_threads 1 -f rawvideo -pix_fmt {} -s {}x{} -i in "
        "-vf zscale=w={}:h={}:filter={}{}{},format={} -f rawvideo out",
        ffmpeg_name(from.pixels), from.width, from.height, to.width, to.height, filters.at(static_cast<int>(filter)),
        zscale_colour(from, "in"), zscale_colour(to, ""), ffmpeg_name(to.pixels)));
    BOOST_TEST_REQUIRE(result.status == 0, result.err);
    const std::string text = folder.read("out");
    FrameBytes made(text.begin(), text.end());
    rotate_rgb_planes(to.pixels, made, 2);
    return made;
}

/// `limit` is in code values, or for floats in those of 16 bits. zimg clips integers between its two axes, so the
/// noise keeps clear of both ends.
void check_against_zimg(const FrameFormat& from, const FrameFormat& to, ResizeFilter filter, double limit) {
    BOOST_TEST_INFO_SCOPE(to_string(from) << " to " << to_string(to) << ", filter " << static_cast<int>(filter));
    FrameBytes bytes = test::random_frame_bytes(from, 3);
    const PixelInfo& info = pixel_info(from.pixels);
    if (info.model == ColourModel::yuv) {
        const unsigned top_codes = 1U << (info.bits - 8 * (info.sample_bytes - 1));
        for (std::size_t i = info.sample_bytes - 1; i < bytes.size(); i += info.sample_bytes) {
            bytes[i] = static_cast<std::uint8_t>(top_codes / 4 + bytes[i] / 2);
        }
    }
    const reference::Recipe recipe{
        {reference::Resize{to.width, to.height, {filter}}, reference::Convert{to.pixels, to.colour}}};
    const std::vector<double> ours = reference::run(recipe, from, bytes);
    const std::vector<double> theirs = reference::samples_of(to, zscale(from, bytes, to, filter));
    BOOST_TEST_REQUIRE(ours.size() == theirs.size());
    const bool is_float = to.pixels == PixelFormat::rgb_planar_float;
    double largest = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        const double other = is_float && info.model == ColourModel::yuv ? std::clamp(theirs[i], 0.0, 1.0) : theirs[i];
        largest = std::max(largest, std::abs(ours[i] - other) * (is_float ? 65535 : 1));
    }
    BOOST_TEST(largest <= limit);
}

}  // namespace

BOOST_AUTO_TEST_CASE(resizing_filters_agree) {
    using enum ResizeFilter;
    constexpr PixelFormat floats = PixelFormat::rgb_planar_float;
    for (const ResizeFilter filter : {nearest, bilinear, bicubic, lanczos}) {
        check_against_zimg({floats, 96, 32}, {floats, 34, 90}, filter, 0.1);
    }
    check_against_zimg({PixelFormat::yuv420p, 96, 64}, {PixelFormat::yuv420p, 64, 100}, lanczos, 1);
    check_against_zimg({PixelFormat::yuv422p10, 96, 64}, {PixelFormat::yuv420p10, 150, 40}, bicubic, 1.5);
}

BOOST_AUTO_TEST_CASE(matrices_ranges_and_sitings_agree) {
    constexpr PixelFormat floats = PixelFormat::rgb_planar_float;
    constexpr std::array formats{PixelFormat::yuv420p,   PixelFormat::yuv420p10, PixelFormat::yuv420p16,
                                 PixelFormat::yuv420p10, PixelFormat::yuv420p,   PixelFormat::yuv420p16};
    for (std::size_t i = 0; i < formats.size(); ++i) {
        const Colour colour{static_cast<ColourMatrix>(i % 3), static_cast<ColourRange>(i % 2),
                            static_cast<ChromaSiting>(i)};
        check_against_zimg({formats[i], 64, 32, colour}, {floats, 64, 32}, ResizeFilter::bilinear, 0.1);
        check_against_zimg({floats, 64, 32}, {formats[i], 64, 32, colour}, ResizeFilter::bilinear, 0.6);
    }
    check_against_zimg({PixelFormat::yuv420p, 192, 108}, {floats, 64, 36}, ResizeFilter::bicubic, 0.1);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
