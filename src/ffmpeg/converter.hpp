#pragma once

extern "C" {
#include <libswscale/swscale.h>
}

#include "ffmpeg/formats.hpp"
#include "rondo/device.hpp"

namespace rondo::ffmpeg {

/// The room that swscale may read or write past a plane.
inline constexpr std::size_t swscale_padding = 64;

/// The adapter's only way to copy pixels on the host, so that every copy is counted.
class Converter {
public:
    explicit Converter(const Device& device) : device_(device) {}

    /// Both frames have their memory, with padding. @throws Unsupported if swscale cannot do it.
    void convert(const AVFrame& from, const Picture& source, AVFrame& to, const Picture& target);
    /// Between frames of one format and size. It needs no padding.
    void copy(const AVFrame& from, AVFrame& to) const;

private:
    void prepare(const Picture& source, const Picture& target);
    void count(const AVFrame& written) const;

    Device device_;
    std::unique_ptr<SwsContext, FreeWith<sws_freeContext>> scaler_;
    Picture source_;
    Picture target_;
};

}  // namespace rondo::ffmpeg
