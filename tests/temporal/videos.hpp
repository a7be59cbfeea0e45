#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "rondo/video.hpp"
#include "support/clips.hpp"
#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "support/work_folder.hpp"
#include "video/guarded_frame.hpp"

namespace rondo::test::over_time {

using namespace rondo::video;

/// A packed frame.
using Bytes = std::vector<std::uint8_t>;

struct Video {
    FrameFormat format;
    std::vector<Bytes> frames;

    /// The frame at `index`, or the nearest that exists.
    const Bytes& clamped(std::ptrdiff_t index) const;
};

/// The values of one component.
struct Samples {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<double> values;

    double at(std::size_t x, std::size_t y) const { return values[y * width + x]; }
};

Samples samples_of(const FrameFormat& format, const Bytes& frame, std::size_t component);

/// A frame of `value(component, x, y)`. For integer samples that is rounded to even and kept within the depth.
using Painter = std::function<double(std::size_t component, std::size_t x, std::size_t y)>;
Bytes paint(const FrameFormat& format, const Painter& value);
Bytes flat_frame(const FrameFormat& format, double value);

Video random_video(const FrameFormat& format, std::size_t frames, std::uint32_t seed);
/// `sigma` counts code values of 8 bits. The noise is near to Gaussian, and the same with any standard library.
Video with_noise(const Video& clean, double sigma);
/// The formats with integer samples.
std::vector<PixelFormat> integer_formats();

void for_each_window(const Queue& queue, const Video& video, WindowShape shape,
                     const std::function<void(const FrameWindow&)>& use);
/// What `operation` writes for each window. Its output lies in turn at several alignments, among guard bytes.
Video filtered(const Queue& queue, const Video& video, WindowShape shape,
               const std::function<void(const FrameWindow&, const DeviceFrame&)>& operation);

/// A frame that ends with its buffer. `skew` chooses how the planes and their rows are aligned.
GuardedFrame skewed_frame(const Queue& queue, const FrameFormat& format, std::size_t skew, const Bytes& contents = {});

double host_psnr(const Video& a, const Video& b);
std::uint32_t checksum(const Video& video);

// FFmpeg as the oracle.

/// The options that read `video`, which is written to the file `name`.
std::string raw_input(const WorkFolder& folder, const std::string& name, const Video& video);
Video through_ffmpeg(const Video& video, const std::string& filters);
/// The first frames that `filters` give of a clip in RONDO_CLIPS_DIR, which must have the size of `format`.
Video read_clip(const std::string& name, const std::string& filters, std::size_t frames, const FrameFormat& format);

}  // namespace rondo::test::over_time
