#pragma once

// Small video files for the tests, and what FFmpeg's own programs say of them.

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

#include "rondo/ffmpeg.hpp"
#include "support/clips.hpp"
#include "support/device_test.hpp"
#include "support/refusal.hpp"
#include "support/work_folder.hpp"

namespace rondo::test {

using rondo::ffmpeg::DecodedFrame;
using rondo::ffmpeg::FieldOrder;
using rondo::ffmpeg::Pipeline;
using rondo::ffmpeg::PipelineFrame;
using rondo::ffmpeg::Properties;
using rondo::ffmpeg::Reader;
using rondo::ffmpeg::ReaderOptions;
using rondo::ffmpeg::Report;
using rondo::ffmpeg::Writer;
using rondo::ffmpeg::WriterOptions;
using rondo::video::ColourMatrix;
using rondo::video::Fields;
using rondo::video::FrameFormat;
using rondo::video::PixelFormat;
using rondo::video::Primaries;
using rondo::video::Transfer;

/// FFmpeg's input options for its moving test picture.
std::string test_picture(int frames, const std::string& size = "64x48");
/// Noise makes every packet long enough to be cut in the middle.
std::string noisy_picture(int frames);
/// `command`, with the variables that make it open `device`.
std::string on_device(const Device& device, const std::string& command);
/// FFmpeg's output options for HEVC that is tagged as HDR10 in its bitstream.
std::string hdr10_options(const std::string& x265_parameters);
/// x265's parameter for a display of that peak.
std::string mastering_display(double nits);

class VideoFolder : public WorkFolder {
public:
    VideoFolder();

    /// The output of a command that must succeed.
    std::string output_of(const std::string& command) const;
    /// Runs `ffmpeg ARGUMENTS file:NAME`, and returns the path.
    std::filesystem::path make(const std::string& name, const std::string& arguments) const;
    /// The values of `entries`, such as "frame=pts", a line for each section.
    std::string probe(const std::string& name, const std::string& entries, const std::string& streams = "V:0") const;
    /// All frames as FFmpeg decodes them, packed and not turned.
    std::string decoded(const std::string& name, const std::string& pixel_format) const;
    /// How many there are, even in a damaged file.
    std::size_t frames_in(const std::string& name) const;
    /// The names of the files here, less those of `run`.
    std::string listing() const;
};

/// Where each packet starts, and its size.
std::vector<std::pair<std::size_t, std::size_t>> packets_of(const VideoFolder& folder, const std::string& name,
                                                            const std::string& streams = "V:0");
std::vector<double> numbers_in(const std::string& lines);

std::string packed_bytes(const rondo::video::ConstHostFrame& frame);
/// One of NVDEC's frames, packed, and planar as a software decoder gives it.
std::string as_software_gives(const Queue& queue, const rondo::video::ConstDeviceFrame& frame, PixelFormat pixels);
std::string has_nvdec(const DeviceInfo& info);

/// All that a Reader gives.
struct Reading {
    Reading(const Queue& queue, const std::filesystem::path& path, const rondo::ffmpeg::ReaderOptions& options = {});
    explicit Reading(Reader reader);

    std::string all_pixels() const;

    std::vector<std::string> frames;
    std::vector<rondo::video::FrameFormat> formats;
    std::vector<Properties> properties;
    std::string damage;
};

std::string notes_of(const Writer& writer);
/// The timestamp is the noise's seed.
void write_noise(Writer& writer, const FrameFormat& format, const Properties& properties);
/// Writes three frames of noise, and returns the notes.
std::string write_noise_file(const Device& device, const std::filesystem::path& path, const FrameFormat& format,
                             Properties properties = {}, const WriterOptions& options = {});
/// Encodes a file anew with all that it has, and returns the notes.
std::string transcode(const Queue& queue, const std::filesystem::path& from, const std::filesystem::path& to,
                      const WriterOptions& options = {});
/// Gives an MP4 file a quarter turn clockwise.
void turn_mp4(const VideoFolder& folder, const std::string& name);

boost::test_tools::assertion_result mentions(const std::string& text, const std::string& words);

}  // namespace rondo::test
