#pragma once

#include <functional>

#include "ffmpeg/av.hpp"

namespace rondo::test {

/// The packets of a file's video.
class OwnDemuxer {
public:
    explicit OwnDemuxer(const std::filesystem::path& path) {
        AVFormatContext* file = nullptr;
        rondo::ffmpeg::check_status(avformat_open_input(&file, path.c_str(), nullptr, nullptr), "open");
        file_.reset(file);
        rondo::ffmpeg::check_status(avformat_find_stream_info(file, nullptr), "probe");
        video_ = file->streams[av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0)];
    }

    AVStream& video() const { return *video_; }

    /// Null at the end.
    rondo::ffmpeg::OwnedPacket next() {
        while (true) {
            rondo::ffmpeg::OwnedPacket packet = rondo::ffmpeg::new_packet();
            if (av_read_frame(file_.get(), packet.get()) < 0) return nullptr;
            if (packet->stream_index == video_->index) return packet;
        }
    }

private:
    std::unique_ptr<AVFormatContext, rondo::ffmpeg::FreeWith<avformat_close_input>> file_;
    AVStream* video_ = nullptr;
};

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
    OwnDemuxer file_;
    rondo::ffmpeg::OwnedCodec context_;
    rondo::ffmpeg::OwnedFrame frame_ = rondo::ffmpeg::new_frame();
};

}  // namespace rondo::test
