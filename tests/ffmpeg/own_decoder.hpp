#pragma once

#include <functional>

#include "ffmpeg/demuxer.hpp"

namespace rondo::test {

/// A program's own decoder for a file. `prepare` sees it before it is opened.
class OwnDecoder {
public:
    OwnDecoder(const std::filesystem::path& path, const std::function<void(AVCodecContext&)>& prepare) : file_(path) {
        const AVCodecParameters* parameters = file_.video().codecpar;
        const AVCodec* codec = avcodec_find_decoder(parameters->codec_id);
        context_.reset(avcodec_alloc_context3(codec));
        rondo::ffmpeg::check_status(avcodec_parameters_to_context(context_.get(), parameters), "set up");
        prepare(*context_);
        rondo::ffmpeg::check_status(avcodec_open2(context_.get(), codec, nullptr), "open");
    }

    /// Null at the end. The AVFrame is the same each time.
    const AVFrame* next() {
        int status = 0;
        while ((status = avcodec_receive_frame(context_.get(), frame_.get())) == AVERROR(EAGAIN)) {
            rondo::ffmpeg::check_status(avcodec_send_packet(context_.get(), file_.next().get()), "send");
        }
        if (status == AVERROR_EOF) return nullptr;
        rondo::ffmpeg::check_status(status, "receive");
        return frame_.get();
    }

private:
    rondo::ffmpeg::Demuxer file_;
    rondo::ffmpeg::OwnedCodec context_;
    rondo::ffmpeg::OwnedFrame frame_ = rondo::ffmpeg::new_frame();
};

}  // namespace rondo::test
