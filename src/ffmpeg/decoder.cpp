#include "ffmpeg/decoder.hpp"

#include "ffmpeg/container_crop.hpp"
#include "ffmpeg/formats.hpp"
#include "ffmpeg/read_tags.hpp"
#include "ffmpeg/versions.hpp"
#include "rondo/ffmpeg/nvdec.hpp"

namespace rondo::ffmpeg {

namespace {

/// A decoder that fails this often on one packet will not recover.
constexpr std::size_t most_decode_failures = 1000;

/// Null if there is none. It need not be the usual decoder: AV1's is a library in software.
const AVCodec* nvdec_decoder_for(AVCodecID id) {
    void* place = nullptr;
    while (const AVCodec* codec = av_codec_iterate(&place)) {
        if (codec->id != id || av_codec_is_decoder(codec) == 0 || codec->wrapper_name != nullptr) continue;
        for (int i = 0; const AVCodecHWConfig* config = avcodec_get_hw_config(codec, i); ++i) {
            if (config->device_type == AV_HWDEVICE_TYPE_CUDA) return codec;
        }
    }
    return nullptr;
}

/// Matroska has the alpha of VP8 and VP9 beside the frames, where only libvpx looks. Null for any other stream.
const AVCodec* alpha_decoder_for(const AVStream& stream) {
    const AVDictionaryEntry* mode = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
    if (mode == nullptr || std::string_view(mode->value) == "0") return nullptr;
    if (stream.codecpar->codec_id == AV_CODEC_ID_VP8) return avcodec_find_decoder_by_name("libvpx");
    if (stream.codecpar->codec_id == AV_CODEC_ID_VP9) return avcodec_find_decoder_by_name("libvpx-vp9");
    return nullptr;
}

const AVCodec* software_decoder_for(const AVStream& stream) {
    const AVCodec* with_alpha = alpha_decoder_for(stream);
    return with_alpha != nullptr ? with_alpha : avcodec_find_decoder(stream.codecpar->codec_id);
}

bool is_usable_surface(const AVFrame& frame, const AVStream& stream, const ReaderOptions& options) {
    // FFmpeg misplaces the chroma of a surface with an odd height.
    if (frame.format != AV_PIX_FMT_CUDA || frame.height % 2 != 0 || frame.width % 2 != 0) return false;
    const Picture picture = picture_of(frame);
    if (!is_given_as_stored(picture.pixels, options)) return false;
    video::FrameFormat format = frame_format_of("ffmpeg::Reader", picture);
    format.fields = fields_of(frame, stream);
    return is_viewable(format, shown_part(stream, format));
}

}  // namespace

Decoder::Decoder(Demuxer& demuxer, const Device& device, const ReaderOptions& options, std::optional<DecoderPool> pool)
    : demuxer_(demuxer),
      device_(device),
      options_(options),
      pool_(std::move(pool)),
      codec_(software_decoder_for(demuxer.video())) {
    const AVCodecID id = demuxer.video().codecpar->codec_id;
    if (codec_ == nullptr) {
        refuse<Unsupported>("ffmpeg::Reader: this FFmpeg has no decoder for the {} video of {}", avcodec_get_name(id),
                            demuxer.path().string());
    }
    const bool is_for_nvdec = nvdec_decoder_for(id) != nullptr && alpha_decoder_for(demuxer.video()) == nullptr;
    start(options.on_device && is_for_nvdec ? Mode::on_device : Mode::strict);
}

void Decoder::start(Mode mode) {
    const AVStream& stream = demuxer_.video();
    const AVCodec* codec = mode == Mode::on_device ? nvdec_decoder_for(codec_->id) : codec_;
    // Only a decoder that asks FFmpeg for its frames is sure to pass serial numbers on.
    if (mode == Mode::strict && (codec->capabilities & AV_CODEC_CAP_DR1) == 0) mode = Mode::forgiving;

    const std::string action =
        fmt::format("ffmpeg::Reader: cannot start decoding the {} video of {}", codec->name, demuxer_.path().string());
    OwnedCodec context(allocated(avcodec_alloc_context3(codec)));
    check_status(avcodec_parameters_to_context(context.get(), stream.codecpar), action);
    context->pkt_timebase = stream.time_base;
    context->flags |= AV_CODEC_FLAG_UNALIGNED;  // or a crop on the left is rounded
    enable_serials(*context);
    if (pool_) pool_->attach(*context);
    if (mode == Mode::on_device) {
        decode_on_device(*context, device_, options_.held_frames);
    } else {
        context->thread_count = static_cast<int>(options_.threads);
    }
    // The decoder's threads take this only at the start.
    if (mode != Mode::forgiving) context->err_recognition |= AV_EF_EXPLODE;
    const int status = avcodec_open2(context.get(), codec, nullptr);
    // A flaw in the stream's header need not spoil a frame.
    if (status < 0 && mode != Mode::forgiving) return start(Mode::forgiving);
    check_status<CorruptData>(status, action);

    context_ = std::move(context);
    mode_ = mode;
    history_.rewind();
}

OwnedFrame Decoder::next() {
    OwnedFrame frame = new_frame();
    while (failures_since_packet_ < most_decode_failures) {
        int status = avcodec_receive_frame(context_.get(), frame.get());
        if (status == AVERROR(EAGAIN)) {
            status = send_packet();
            if (status >= 0) continue;
        }
        if (status == AVERROR_EOF) break;
        if (status < 0) {
            take_failure(status);
        } else if (mode_ == Mode::on_device && !is_usable_surface(*frame, demuxer_.video(), options_)) {
            start(Mode::strict);
        } else if (history_.is_new_frame(serial_of(*frame))) {
            if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
                report("parts of a picture are missing");
            }
            ++frames_delivered_;
            return frame;
        }
    }
    return nullptr;
}

int Decoder::send_packet() {
    PacketHistory::Numbered next = history_.replay();
    if (next.packet == nullptr) {
        OwnedPacket packet = demuxer_.next();
        if (!packet) return avcodec_send_packet(context_.get(), nullptr);
        next = history_.add(std::move(packet));
    }
    failures_since_packet_ = 0;
    const int status = send_with_serial(*context_, *next.packet, next.serial);
    // Some decoders call a short packet the end.
    return status == AVERROR_EOF ? AVERROR_INVALIDDATA : status;
}

void Decoder::take_failure(int status) {
    if (mode_ == Mode::on_device) return start(Mode::strict);
    if (status == AVERROR(ENOMEM)) check_status(status, "ffmpeg::Reader: decoding " + demuxer_.path().string());
    // Many decoders fail with -1, which would read as "Operation not permitted".
    report(error_text(status == -1 ? AVERROR_INVALIDDATA : status));
    ++failures_since_packet_;
    if (mode_ == Mode::strict) start(Mode::forgiving);
}

void Decoder::report(std::string_view cause) {
    if (!damage_.empty()) return;
    damage_ =
        fmt::format("its {} data is damaged or cut off near frame {}: {}", codec_->name, frames_delivered_, cause);
}

}  // namespace rondo::ffmpeg
