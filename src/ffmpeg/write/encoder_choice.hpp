#pragma once

#include <vector>

#include "ffmpeg/formats.hpp"
#include "ffmpeg/write/container.hpp"
#include "rondo/ffmpeg/writer.hpp"

namespace rondo::ffmpeg {

/// An open encoder. Its timestamps count frames.
struct ChosenEncoder {
    OwnedCodec context;
    Picture picture;  ///< What it takes, but for the size: that of the context may be a pixel more, or less.
    Properties tags;
};

/// Refuses the names in `options` that cannot work, whatever the frames. Throws as Writer's constructor.
void check_writer_options(const Container& container, const WriterOptions& options);

/// Opens the first of the fitting encoders that works, with the pixel format that plays best or loses least of
/// `source`.
///
/// @throws Unsupported if none does.
/// @throws InvalidArgument for an option that the encoder lacks.
ChosenEncoder choose_encoder(const Container& container, const WriterOptions& options, const Picture& source,
                             const Properties& properties);

}  // namespace rondo::ffmpeg
