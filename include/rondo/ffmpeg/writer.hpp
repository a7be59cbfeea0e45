#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "rondo/ffmpeg/properties.hpp"
#include "rondo/ffmpeg/reader.hpp"
#include "rondo/video/frame.hpp"

namespace rondo::ffmpeg {

/// The names are FFmpeg's. The Writer chooses what is left empty.
struct WriterOptions {
    std::string container;     ///< "matroska". By default the path's extension says.
    std::string encoder;       ///< "libx264"
    std::string pixel_format;  ///< "yuv420p". By default the encoder's nearest to the first frame's.
    std::map<std::string, std::string> encoder_options;  ///< {{"crf", "23"}}
};

/// Encodes frames into a file. One thread uses it at a time.
///
/// The file gets its name in `finish`: a Writer that fails, or is dropped before, leaves the path as it was. A pipe or
/// a device is written directly. A failure to write is an Error, after which every call is refused.
class RONDO_API Writer {
public:
    /// `path` names a file, whatever its characters. Host copies are counted on `device`.
    ///
    /// @throws InvalidArgument for an unknown name, or a path that cannot be written.
    /// @throws Unsupported for a container that is not one file of video, or does not take the encoder.
    Writer(const Device& device, const std::filesystem::path& path, const WriterOptions& options = {});

    // No move: a handle is never empty.
    Writer(const Writer&) = default;
    Writer& operator=(const Writer&) = default;

    /// Takes over the metadata and chapters of `source`'s file, and the audio and subtitles that the container holds,
    /// unchanged, as `source` reads past them. Call it before the first frame is read or written.
    void carry_over(Reader& source);

    /// Whether the container stores an Orientation. Where it does not, turn the pixels.
    bool stores_orientation() const;

    /// Encodes `frame`, whose memory is free on return. The first frame sets the file's size, pixel format and tags,
    /// and later ones are converted to its size, pixel format, matrix and range. See Properties for whose tags count.
    ///
    /// @throws Unsupported if no encoder takes such frames, or they would have to be converted under a matrix other
    /// than BT.601's, BT.709's or BT.2020's.
    /// @throws InvalidArgument for ColourMatrix::other, unless `properties.matrix` says which it is.
    void write(const video::ConstHostFrame& frame, const Properties& properties);

    /// Completes the file, and puts it in place.
    ///
    /// @throws InvalidArgument if no frame was written.
    void finish();

    /// A sentence for each thing that the file does not hold as it was given: a stream left out, frames converted,
    /// timestamps rounded, alpha or a tag lost. Complete after `finish`.
    const std::vector<std::string>& notes() const;

private:
    class State;
    std::shared_ptr<State> state_;
};

}  // namespace rondo::ffmpeg
