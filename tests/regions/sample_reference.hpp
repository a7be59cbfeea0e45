#pragma once

// Regions and warps of packed RGB in double precision, one tap at a time. Results are codes, not yet rounded.

#include <boost/test/unit_test.hpp>
#include <functional>
#include <vector>

#include "rondo/video.hpp"
#include "video/guarded_frame.hpp"

namespace rondo::test::reference {

struct RgbPicture {
    RgbPicture(std::size_t across, std::size_t down, std::uint32_t seed);

    video::FrameFormat format;
    FrameBytes bytes;
};

std::vector<double> region_resized(const RgbPicture& picture, const video::Region& region, std::size_t width,
                                   std::size_t height, const video::ResizeOptions& options = {},
                                   const video::RegionOptions& region_options = {});

/// `source` gives the indices in the picture for those of the result.
std::vector<double> warped(const RgbPicture& picture, std::size_t width, std::size_t height,
                           const std::function<video::Point(video::Point)>& source,
                           const video::WarpOptions& options = {});

/// The `source` of a matrix from the picture to the result.
std::function<video::Point(video::Point)> backwards(const video::Homography& matrix);

template <class Found>
boost::test_tools::assertion_result is_within(double tolerance, const Found& found,
                                              const std::vector<double>& expected) {
    boost::test_tools::assertion_result matches(found.size() == expected.size());
    if (!matches) matches.message() << found.size() << " samples, not " << expected.size();
    for (std::size_t i = 0; i < found.size() && matches; ++i) {
        if (std::abs(static_cast<double>(found[i]) - expected[i]) <= tolerance) continue;
        matches = false;
        matches.message() << "sample " << i << " is " << static_cast<double>(found[i]) << ", not " << expected[i];
    }
    return matches;
}

/// Half a code value for rounding, and some for places that are floats.
inline constexpr double rounded_code = 0.55;

}  // namespace rondo::test::reference
