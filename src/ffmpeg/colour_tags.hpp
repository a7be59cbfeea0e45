#pragma once

// Colours, between FFmpeg's tags and Rondo's names.

#include "ffmpeg/formats.hpp"

namespace rondo::ffmpeg {

// What a tag means for frames like `picture`, with its default if it says nothing.
video::ColourMatrix matrix_for(AVColorSpace tag, AVColorPrimaries primaries, const Picture& picture);
video::ColourRange range_for(AVColorRange tag, const Picture& picture);
video::ChromaSiting siting_for(AVChromaLocation tag, const Picture& picture);

// Unspecified for a tag that Rondo has no name for.
video::Primaries primaries_for(AVColorPrimaries tag);
video::Transfer transfer_for(AVColorTransferCharacteristic tag);

/// Unspecified for ColourMatrix::other.
AVColorSpace tag_for(video::ColourMatrix matrix);
AVColorRange tag_for(video::ColourRange range);
AVChromaLocation tag_for(video::ChromaSiting siting);
AVColorPrimaries tag_for(video::Primaries primaries);
AVColorTransferCharacteristic tag_for(video::Transfer transfer);

/// BT.601's, BT.709's or BT.2020's: those that swscale knows, and that a frame without a tag may have.
bool is_common(video::ColourMatrix matrix);
std::string matrix_name(video::ColourMatrix matrix);
bool is_hdr(AVColorTransferCharacteristic tag);

}  // namespace rondo::ffmpeg
