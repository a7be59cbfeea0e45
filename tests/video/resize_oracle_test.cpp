// The options that give what OpenCV, Pillow and torchvision give, through resize_oracle.py.

#include <fmt/ranges.h>

#include <algorithm>

#include "embedded_files.hpp"
#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "support/python.hpp"
#include "support/work_folder.hpp"
#include "video/chain_support.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(resize_oracles)

using namespace rondo;
using namespace rondo::video;

namespace {

using test::python_with;
using test::with_opencv;
using test::with_torchvision;

std::string with_pillow(const DeviceInfo&) {
    return test::unless(!python_with("PIL").empty() && !python_with("numpy").empty(), "Python has no Pillow and NumPy");
}

enum class Noise : bool { any, never_clipped };

/// Shrinking by whole and by other factors, and enlarging.
void check_against(const Queue& queue, const std::string& method, std::string_view options, Noise noise = Noise::any) {
    const FrameFormat format{PixelFormat::rgb, 192, 108};
    test::FrameBytes bytes = test::random_frame_bytes(format, 1);
    for (std::uint8_t& byte : bytes) byte = noise == Noise::any ? byte : 64 + byte / 2;
    const test::WorkFolder folder;
    folder.write("in", std::string(bytes.begin(), bytes.end()));
    folder.write("oracle.py", test::embedded_files().at("video/resize_oracle.py"));
    const std::array sizes{"96x54", "64x36", "23x22", "131x101", "300x224"};
    const test::CommandResult theirs = folder.run(fmt::format(
        "{} oracle.py {} 192x108 {}", python_with(method.substr(0, method.find('.'))), method, fmt::join(sizes, " ")));

    test::FrameBytes ours;
    for (const char* size : sizes) {
        const test::FrameBytes one =
            test::run_chain(queue, Chain::parse(fmt::format("resize={}{}", size, options)), format, bytes);
        ours.insert(ours.end(), one.begin(), one.end());
    }
    BOOST_TEST_REQUIRE(theirs.out.size() == ours.size(), theirs.err);
    int largest = 0;
    for (std::size_t i = 0; i < ours.size(); ++i)
        largest = std::max(largest, std::abs(ours[i] - static_cast<std::uint8_t>(theirs.out[i])));
    BOOST_TEST(largest <= 1, method << " differs by " << largest);
}

}  // namespace

RONDO_DEVICE_TEST_IF(opencv_is_matched_within_a_code_value, with_opencv) {
    check_against(queue, "cv2.INTER_LINEAR", ":antialias=false");
    check_against(queue, "cv2.INTER_AREA", ":filter=area");
    check_against(queue, "cv2.INTER_CUBIC", ":filter=bicubic_sharp:antialias=false:edges=repeated");
}

// Pillow clips to bytes between its two axes, where a cubic overshoots.
RONDO_DEVICE_TEST_IF(pillow_is_matched_within_a_code_value, with_pillow) {
    check_against(queue, "PIL.BILINEAR", ":edges=ignored");
    check_against(queue, "PIL.BICUBIC", ":filter=bicubic:edges=ignored", Noise::never_clipped);
    check_against(queue, "PIL.LANCZOS", ":filter=lanczos:edges=ignored", Noise::never_clipped);
}

RONDO_DEVICE_TEST_IF(torchvision_is_matched_within_a_code_value, with_torchvision) {
    check_against(queue, "torchvision.BILINEAR", ":edges=ignored");
    check_against(queue, "torchvision.BICUBIC", ":filter=bicubic:edges=ignored");
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
