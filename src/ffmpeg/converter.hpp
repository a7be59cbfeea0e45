#pragma once

extern "C" {
#include <libswscale/swscale.h>
}

#include <vector>

#include "ffmpeg/formats.hpp"
#include "rondo/device.hpp"

namespace rondo::ffmpeg {

/// The room that swscale may read or write past a plane.
inline constexpr std::size_t swscale_padding = 64;

/// Leaves `frame` with padded memory for `picture` that nothing else refers to.
AVFrame& make_ready(OwnedFrame& frame, const Picture& picture);

/// Whether the same samples are the same picture in both.
bool has_same_samples(const Picture& a, const Picture& b);
/// Whether swscale would mix the fields of `source`, which it cannot part into whole rows of chroma.
bool mixes_fields(const Picture& source, const Picture& target);
/// Why a Converter cannot make `target` of `source`; empty if it can.
std::string obstacle_to_converting(const Picture& source, const Picture& target);

/// Copies and converts pixels on the host, and counts every copy.
class Converter {
public:
    explicit Converter(const Device& device) : device_(device) {}

    /// Both frames have their memory, with padding. The fields of an interlaced `source` stay apart where each has
    /// whole rows of chroma on both sides.
    ///
    /// @throws Unsupported if swscale cannot do it.
    void convert(const AVFrame& from, const Picture& source, AVFrame& to, const Picture& target);
    /// Between frames of one format and size. It needs no padding.
    void copy(const AVFrame& from, AVFrame& to) const;
    /// Between frames of one format of YUV whose sizes differ a little: the last column and row are repeated or cut
    /// off.
    void copy_to_other_size(const AVFrame& from, AVFrame& to, bool is_interlaced) const;

private:
    using Scaler = std::unique_ptr<SwsContext, FreeWith<sws_freeContext>>;

    static Scaler new_scaler(const Picture& source, const Picture& target, int field, int fields);
    void prepare(const Picture& source, const Picture& target);
    void count(const AVFrame& written) const;

    Device device_;
    std::vector<Scaler> scalers_;  ///< One for the frame, or one for each field.
    Picture source_;
    Picture target_;
    OwnedFrame planar_;
};

}  // namespace rondo::ffmpeg
