#include "ffmpeg/write/container.hpp"

#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

/// Only the extension, so that FFmpeg takes nothing else in the path for a pattern.
std::string plain_file_name(const std::filesystem::path& path) {
    return "video" + path.extension().string();
}

const AVOutputFormat* named_output_format(const std::string& name) {
    const AVOutputFormat* named = av_guess_format(name.c_str(), nullptr, nullptr);
    if (named == nullptr) refuse("ffmpeg::Writer: FFmpeg has no container {}; see `ffmpeg -muxers`", name);
    return named;
}

const AVOutputFormat* find_output_format(const Target& target, const WriterOptions& options) {
    if (!options.container.empty()) return named_output_format(options.container);
    if (options.numbered) return named_output_format("image2");
    if (target.path == "/dev/null") return named_output_format("null");
    const std::string scheme = target.scheme();
    if (scheme.starts_with("rtsp")) return named_output_format("rtsp");
    if (scheme.starts_with("rtmp")) return named_output_format("flv");
    if (scheme == "rtp") return named_output_format("rtp_mpegts");
    const std::string name = target.url.empty() ? target.path.string() : target.url.substr(0, target.url.find('?'));
    const AVOutputFormat* guessed = av_guess_format(nullptr, plain_file_name(name).c_str(), nullptr);
    if (guessed == nullptr && !target.url.empty()) return named_output_format("mpegts");
    if (guessed == nullptr) {
        refuse("ffmpeg::Writer: the extension of {} names no container; use .mp4 or .mkv, or name one", name);
    }
    return guessed;
}

}  // namespace

AVCodecID picture_codec_for(const std::filesystem::path& path) {
    const AVOutputFormat* pictures = av_guess_format("image2", nullptr, nullptr);
    const std::string name = plain_file_name(path);
    if (in_lower_case(path.extension()) == ".webp") return AV_CODEC_ID_WEBP;
    if (pictures == nullptr || av_match_ext(name.c_str(), pictures->extensions) == 0) return AV_CODEC_ID_NONE;
    const AVCodecID codec = av_guess_codec(pictures, nullptr, name.c_str(), nullptr, AVMEDIA_TYPE_VIDEO);
    // Its packet is not yet a file.
    return codec == AV_CODEC_ID_AV1 ? AV_CODEC_ID_NONE : codec;
}

bool is_pcm(AVCodecID codec) {
    return std::string_view(avcodec_get_name(codec)).starts_with("pcm_") && av_get_exact_bits_per_sample(codec) > 0;
}

Container::Container(const Target& target, const WriterOptions& options)
    : format_(find_output_format(target, options)),
      usual_codec_(format_->video_codec),
      is_streamed_(!target.url.empty()) {
    const std::string path = target.path.string();
    if (is_picture()) usual_codec_ = picture_codec_for(target.path);
    if (options.numbered && (!is_picture() || usual_codec_ == AV_CODEC_ID_NONE)) {
        refuse("ffmpeg::Writer: only pictures are numbered, and {} is none; use .png or .jpg", path);
    }
    // Audio files name PNG, for their cover art.
    const bool holds_video = usual_codec_ != AV_CODEC_ID_NONE && (is_picture() || usual_codec_ != AV_CODEC_ID_PNG);
    const bool is_one_file = (format_->flags & AVFMT_NOFILE) == 0 || (is_streamed_ ? name() == "rtsp" : is_picture());
    if (!is_null() && (!holds_video || !is_one_file)) {
        refuse<Unsupported>("ffmpeg::Writer: {} would be {}, which is not one file of video; use .mp4 or .mkv", path,
                            format_->name);
    }
}

bool Container::is_mp4() const {
    return is_one_of(name(), {"mp4", "mov", "ipod", "3gp", "3g2", "psp", "f4v", "ismv"});
}

bool Container::is_matroska() const {
    return is_one_of(name(), {"matroska", "webm"});
}

bool Container::takes(AVCodecID codec) const {
    if (is_null()) return true;
    if (is_picture()) return codec == usual_codec_;
    // Some versions of FFmpeg put these there, and few players look for them.
    if (is_mp4() && name() != "mov" && (is_pcm(codec) || codec == AV_CODEC_ID_VORBIS)) return false;
    if (name() == "mpegts" || is_rtp()) {
        // It would take any other as private data, which nothing plays.
        return is_one_of(
            codec, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO,
                    AV_CODEC_ID_MPEG4, AV_CODEC_ID_AAC, AV_CODEC_ID_AAC_LATM, AV_CODEC_ID_MP2, AV_CODEC_ID_MP3,
                    AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_DTS, AV_CODEC_ID_OPUS, AV_CODEC_ID_DVB_SUBTITLE});
    }
    if (is_one_of(name(), {"mpeg", "vob", "dvd"}) &&
        is_one_of(codec, {AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3})) {
        return true;
    }
    if (name().starts_with("og") && is_one_of(codec, {AV_CODEC_ID_OPUS, AV_CODEC_ID_FLAC})) return true;
    // Its muxer drops each frame for which there is not enough audio.
    if (name() == "dv") return codec == AV_CODEC_ID_DVVIDEO;
    // Matroska takes any video under a Windows codec's name, if asked loosely.
    const bool is_loose = name() == "matroska" && avcodec_get_type(codec) == AVMEDIA_TYPE_VIDEO;
    return avformat_query_codec(format_, codec, is_loose ? FF_COMPLIANCE_UNOFFICIAL : FF_COMPLIANCE_NORMAL) == 1;
}

bool Container::stores_alpha(AVCodecID codec) const {
    // Theirs is a second stream, beside the packets.
    if (is_one_of(codec, {AV_CODEC_ID_VP8, AV_CODEC_ID_VP9})) return is_matroska();
    // FFmpeg's encoder needs a palette that swscale does not make, and players show no alpha in HEVC.
    return !is_one_of(codec, {AV_CODEC_ID_GIF, AV_CODEC_ID_HEVC});
}

bool Container::stores_orientation() const {
    return is_null() || is_mp4() || (is_matroska() && matroska_stores_orientation);
}

bool Container::has_no_timestamps() const {
    return !is_null() && ((format_->flags & AVFMT_NOTIMESTAMPS) != 0 || is_y4m() || is_one_of(name(), {"dv", "mxf"}));
}

std::int64_t Container::longest_gap() const {
    constexpr std::int64_t most_frames_skipped_in_avi = 60000;
    if (name() == "avi") return most_frames_skipped_in_avi;
    return is_mp4() ? INT_MAX - 1 : latest_time;
}

bool Container::has_fixed_rate() const {
    return has_no_timestamps() || is_one_of(name(), {"avi", "ogg", "ogv"});
}

}  // namespace rondo::ffmpeg
