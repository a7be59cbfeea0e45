#pragma once

extern "C" {
#include <libavcodec/bsf.h>
}

#include <vector>

#include "ffmpeg/read/demuxer.hpp"

namespace rondo::ffmpeg {

/// What a stream says only once, and a decoder that starts in its middle has to be told.
struct DecoderSetup {
    using Bytes = std::vector<std::uint8_t>;

    SharedStream stream;
    int connection = 0;
    /// The first key frame, if the decoder learns from it which encoder's faults to allow for.
    std::shared_ptr<const AVPacket> primer;
    std::int64_t primer_serial = 0;

    // The latest of each; empty if there has been none.
    Bytes extradata;
    Bytes palette;
    Bytes headers;  ///< Those inside the packets.

    /// Whether a decoder that has had one needs nothing of the other.
    bool is_like(const DecoderSetup& other) const;
    /// Whether a decoder that goes on from `before` to this would fail, or drop the frames that it holds.
    bool needs_new_decoder_after(const DecoderSetup& before) const;
    /// `packet` with all of this in it, for a new decoder.
    OwnedPacket added_to(const AVPacket& packet) const;
};

using SharedSetup = std::shared_ptr<const DecoderSetup>;

/// Follows a video's setup from packet to packet.
class SetupTracker {
public:
    /// The setup with what `item` brings. It is the same object while nothing changes.
    const SharedSetup& follow(const Demuxed& item, std::int64_t serial);
    /// Goes on from another place.
    void set(SharedSetup setup) { setup_ = std::move(setup); }

private:
    DecoderSetup::Bytes headers_in(const AVPacket& packet);

    SharedSetup setup_;
    std::unique_ptr<AVBSFContext, FreeWith<av_bsf_free>> header_filter_;
};

/// Whether a packet of H.264 holds an IDR picture, after which nothing refers to what came before.
bool has_idr_picture(const AVPacket& packet, const AVCodecParameters& codec);

}  // namespace rondo::ffmpeg
