#pragma once

#include <list>

#include "ffmpeg/write/encoder.hpp"
#include "ffmpeg/write/output_file.hpp"
#include "ffmpeg/write/sink.hpp"

namespace rondo::ffmpeg {

/// One picture file, or a numbered one for each frame. A numbered picture takes its name at once if that is free, and
/// otherwise at the end.
class PictureSink : public Sink {
public:
    /// `notes` must outlive it.
    PictureSink(const Device& device, const Container& container, const std::filesystem::path& path,
                WriterOptions options, Notes& notes);

    bool is_one_picture() const override { return !pattern_; }

    Shaping shaping_for(const ChosenTags& frame, bool is_on_device) override;
    void write(const video::ConstHostFrame& frame, const Properties& tags) override;
    void end() override;
    std::filesystem::path commit(bool is_complete) override;

private:
    struct Waiting {
        Waiting(std::size_t own_number, const std::filesystem::path& path) : number(own_number), file({path}) {}

        std::size_t number;
        OutputFile file;
    };

    ChosenEncoder encoder_for(const video::FrameFormat& format, const Properties& tags) const;
    void write_packets();

    Device device_;
    Container container_;
    std::filesystem::path path_;
    WriterOptions options_;
    Notes& notes_;
    std::optional<NumberedPath> pattern_;

    bool has_tried_encoder_ = false;
    std::optional<Encoder> encoder_;
    video::FrameFormat format_;
    std::list<Waiting> waiting_;  ///< The last is the one that is written next.
    std::size_t pictures_ = 0;
};

}  // namespace rondo::ffmpeg
