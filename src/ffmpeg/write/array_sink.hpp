#pragma once

#include "ffmpeg/write/output_file.hpp"
#include "ffmpeg/write/sink.hpp"
#include "rondo/ffmpeg/writer.hpp"

namespace rondo::ffmpeg {

/// All frames as one NumPy array: (frames, 3, height, width) of planes, (frames, height, width, components) of packed
/// pixels, or (frames, height, width) of grey.
class ArraySink : public Sink {
public:
    /// `notes` must outlive it.
    ArraySink(const Target& target, const WriterOptions& options, Notes& notes);

    Shaping shaping_for(const ChosenTags& frame, bool is_on_device) override;
    void write(const video::ConstHostFrame& frame, const Properties& tags) override;
    void end() override;
    std::filesystem::path commit(bool is_complete) override { return file_->commit(is_complete); }

private:
    void write_header();

    Notes& notes_;
    bool keeps_pixel_format_;
    std::optional<video::PixelFormat> named_pixels_;
    std::optional<OutputFile> file_;
    std::optional<video::FrameFormat> format_;
    std::size_t frames_ = 0;
};

}  // namespace rondo::ffmpeg
