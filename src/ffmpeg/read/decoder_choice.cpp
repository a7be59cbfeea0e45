#include "ffmpeg/read/decoder_choice.hpp"

namespace rondo::ffmpeg {

namespace {

/// Matroska has the alpha of VP8 and VP9 beside the frames, where only libvpx looks.
bool has_alpha_beside_frames(const AVStream& stream) {
    const AVDictionaryEntry* mode = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
    return mode != nullptr && std::string_view(mode->value) != "0" &&
           is_one_of(stream.codecpar->codec_id, {AV_CODEC_ID_VP8, AV_CODEC_ID_VP9});
}

/// It need not be the usual decoder: AV1's is a library in software.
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

}  // namespace

const AVCodec& software_decoder_for(const AVStream& stream, const Source& source) {
    const AVCodecID id = stream.codecpar->codec_id;
    if (const std::string name = in_lower_case(source.options.decoder); !name.empty()) {
        const AVCodec* named = avcodec_find_decoder_by_name(name.c_str());
        if (named != nullptr && named->id == id) return *named;
        refuse("ffmpeg::Reader: this FFmpeg has no decoder {} for the {} video of {}; see `ffmpeg -decoders`", name,
               avcodec_get_name(id), source.name);
    }
    const AVCodec* codec = nullptr;
    if (has_alpha_beside_frames(stream))
        codec = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    if (codec == nullptr) codec = avcodec_find_decoder(id);
    if (codec != nullptr) return *codec;
    refuse<Unsupported>("ffmpeg::Reader: this FFmpeg has no decoder for the {} video of {}", avcodec_get_name(id),
                        source.name);
}

const AVCodec* device_decoder_for(const AVStream& stream, const ReaderOptions& options, const Device& device) {
    const AVCodecID id = stream.codecpar->codec_id;
    const bool is_exact =
        is_one_of(id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP8, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1});
    const bool is_preferred =
        options.prefers_device && is_exact && device.info().backend == Backend::cuda && options.decoder_options.empty();
    if ((!options.on_device && !is_preferred) || !options.decoder.empty() || has_alpha_beside_frames(stream))
        return nullptr;
    return nvdec_decoder_for(id);
}

bool misses_alpha(const AVStream& stream, const AVCodec& decoder) {
    return has_alpha_beside_frames(stream) && !std::string_view(decoder.name).starts_with("libvpx");
}

bool is_common_predictive(AVCodecID id) {
    return is_one_of(
        id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG4, AV_CODEC_ID_VP8, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1});
}

// MPEG-1 and MPEG-2 mark the frames that they patch up, but when they are strict their threads lose some errors.
bool hides_damage(const AVCodec& decoder) {
    return decoder.wrapper_name == nullptr &&
           is_one_of(decoder.id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG4, AV_CODEC_ID_MJPEG,
                                  AV_CODEC_ID_H263, AV_CODEC_ID_FLV1, AV_CODEC_ID_VC1, AV_CODEC_ID_WMV3});
}

bool stops_unsafely_with_frame_threads(AVCodecID id) {
    return !is_one_of(id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC});
}

}  // namespace rondo::ffmpeg
