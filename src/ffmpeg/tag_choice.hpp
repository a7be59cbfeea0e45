#pragma once

// Whose word a Writer takes for each tag: the program's, the frame's or the Reader's.

#include "ffmpeg/formats.hpp"
#include "rondo/ffmpeg/properties.hpp"

namespace rondo::ffmpeg {

/// `properties` as a Reader gives them with a frame of `format`.
Properties marked_as_read(Properties properties, const video::FrameFormat& format);

struct ChosenTags {
    video::FrameFormat format;  ///< Described as the properties say.
    Properties properties;
};

/// Each tag from what the program set or changed in `given`, else from the frame, else from the Reader.
///
/// @throws InvalidArgument for ColourMatrix::other, unless `given` says which it is.
ChosenTags choose_tags(const video::FrameFormat& format, const Properties& given);

/// `before`, for what a chain has made of the frame.
ChosenTags with_format(const ChosenTags& before, const video::FrameFormat& after);

/// Gives unspecified primaries and an unspecified transfer the values that Rondo and players take them for.
void name_usual_light(Properties& properties);

/// `properties` with a matrix, range and siting that are true of `picture`.
Properties with_tags_for(const Picture& picture, Properties properties);

}  // namespace rondo::ffmpeg
