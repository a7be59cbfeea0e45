#include "ffmpeg/encoder_choice.hpp"

#include "ffmpeg/converter.hpp"
#include "ffmpeg/encoder_settings.hpp"
#include "ffmpeg/tags.hpp"
#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

const AVCodec* named_encoder(const std::string& name) {
    if (const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str())) return codec;
    const AVCodecDescriptor* kind = avcodec_descriptor_get_by_name(name.c_str());
    return kind != nullptr ? avcodec_find_encoder(kind->id) : nullptr;
}

std::vector<const AVCodec*> fitting_encoders(const Container& container, const WriterOptions& options,
                                             const Picture& source) {
    if (!options.encoder.empty()) return {named_encoder(options.encoder)};
    std::vector<const AVCodec*> encoders;
    const auto consider = [&](const AVCodec* codec) {
        if (codec != nullptr && container.takes(codec->id)) encoders.push_back(codec);
    };
    if (!container.is_null()) {
        // Players take more than 8 bits in HEVC, but seldom in H.264.
        const bool is_deep = depth_of(source.pixels) > 8;
        // FFmpeg refuses x265 a smaller picture, and leaks each time.
        const bool fits_x265 = source.width >= 16 && source.height >= 16;
        if (is_deep && fits_x265 && container.name() != "avi") consider(named_encoder("libx265"));
        consider(named_encoder("libx264"));
        consider(named_encoder("libvpx-vp9"));
        consider(named_encoder("mpeg2video"));
        if (container.is_mp4() || container.is_matroska()) consider(named_encoder("mpeg4"));
    }
    consider(avcodec_find_encoder(container.format().video_codec));
    return encoders;
}

/// H.264 and HEVC have no half-covered chroma samples.
bool fits_size(const AVCodec& codec, AVPixelFormat format, const Picture& source, const Properties& properties) {
    if (!is_one_of(codec.id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC})) return true;
    const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(format);
    const int fields = codec.id == AV_CODEC_ID_H264 && properties.field_order != FieldOrder::progressive ? 2 : 1;
    return source.width % (1 << descriptor.log2_chroma_w) == 0 &&
           source.height % (fields << descriptor.log2_chroma_h) == 0;
}

std::vector<AVPixelFormat> offered_pixel_formats(const Container& container, const AVCodec& codec,
                                                 const Picture& source) {
    std::vector<AVPixelFormat> formats = pixel_formats_of(codec);
    if (!formats.empty()) return formats;
    if (!container.is_y4m()) return {source.pixels};
    for (const video::PixelInfo& info : video::pixel_formats()) {
        const bool is_planar = info.model != video::ColourModel::rgb && info.plane_count == info.component_count;
        if (is_planar) formats.push_back(av_pixel_format(info.format));
    }
    return formats;
}

/// Those that lose least come first.
std::vector<AVPixelFormat> fitting_pixel_formats(const Container& container, const AVCodec& codec,
                                                 const Picture& source, const Properties& properties) {
    const std::vector<AVPixelFormat> offered = offered_pixel_formats(container, codec, source);
    std::vector<AVPixelFormat> left;
    for (const AVPixelFormat format : offered) {
        const AVPixelFormat plain = without_range(format);
        const bool has_plain_twin = plain != format && std::ranges::count(offered, plain) != 0;
        const bool can_be_made = plain == source.pixels || sws_isSupportedOutput(plain) != 0;
        if (!has_plain_twin && can_be_made && fits_size(codec, format, source, properties)) left.push_back(format);
    }

    std::vector<AVPixelFormat> ranked;
    while (!left.empty()) {
        AVPixelFormat best = left.front();
        for (const AVPixelFormat format : left) {
            best = av_find_best_pix_fmt_of_2(best, format, source.pixels, /*has_alpha=*/0, nullptr);
        }
        if (std::ranges::count(left, source.pixels) != 0) best = source.pixels;
        ranked.push_back(best);
        std::erase(left, best);
    }
    // Grey would go to RGB, which few players take.
    if (model_of(source.pixels) != video::ColourModel::rgb) {
        std::ranges::stable_partition(ranked, [](auto format) { return model_of(format) != video::ColourModel::rgb; });
    }
    return ranked;
}

bool signals_range(const Container& container, AVCodecID codec) {
    const bool is_lossless = (avcodec_descriptor_get(codec)->props & AV_CODEC_PROP_LOSSY) == 0;
    return is_lossless || container.is_matroska() ||
           is_one_of(codec, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1});
}

Picture picture_for(const Container& container, const AVCodec& codec, AVPixelFormat format, const Picture& source,
                    const Properties& properties) {
    Picture picture{format, source.width, source.height, source.colour};
    if (model_of(format) == video::ColourModel::rgb) {
        picture.colour = {.range = video::ColourRange::full};
        return picture;
    }
    if (model_of(source.pixels) == video::ColourModel::rgb) {
        picture.colour = {.matrix = matrix_for(AVCOL_SPC_UNSPECIFIED, properties.primaries, picture)};
    }
    if (without_range(format) != format || codec.id == AV_CODEC_ID_MJPEG) {
        picture.colour = {video::ColourMatrix::bt601, video::ColourRange::full, video::ChromaSiting::centre};
    } else if (!signals_range(container, codec.id)) {
        picture.colour.range = video::ColourRange::limited;
    }
    return picture;
}

AVRational frame_rate_for(const AVCodec& codec, const Properties& properties) {
    constexpr int largest_term = 65535;  // MPEG-4's
    AVRational rate = properties.frame_rate;
    av_reduce(&rate.num, &rate.den, rate.num, rate.den, largest_term);
    if (!is_positive(rate)) rate = {1, largest_term};
    std::vector<AVRational> rates = frame_rates_of(codec);
    if (rates.empty()) return rate;
    rates.push_back({0, 0});
    return rates[av_find_nearest_q_idx(rate, rates.data())];
}

/// Why the encoder does not open; empty if it does. The user's options are meant for the first choice.
std::string open_encoder(ChosenEncoder& encoder, const AVCodec& codec, const Container& container,
                         const WriterOptions& options, bool is_first_choice) {
    encoder.context.reset(allocated(avcodec_alloc_context3(&codec)));
    AVCodecContext& context = *encoder.context;
    context.width = encoder.picture.width;
    context.height = encoder.picture.height;
    context.pix_fmt = encoder.picture.pixels;
    context.framerate = frame_rate_for(codec, encoder.tags);
    context.time_base = av_inv_q(context.framerate);
    if ((container.format().flags & AVFMT_GLOBALHEADER) != 0) context.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    tag_encoder(context, encoder.tags);

    Dictionary settings;
    for (const auto& [key, value] : encoder_settings(codec, encoder.tags, options.encoder_options)) {
        settings.set(key, value);
    }
    const int status = avcodec_open2(&context, &codec, settings.address());
    if (status < 0) {
        return fmt::format("{} refuses {}{}: {}", codec.name, to_string(encoder.picture),
                           options.encoder_options.empty() ? "" : " with these options",
                           error_text(status == -1 ? AVERROR(EINVAL) : status));
    }
    if (settings.first_key() == nullptr) return {};
    std::string cause =
        fmt::format("{0} has no option {1}; see `ffmpeg -h encoder={0}`", codec.name, settings.first_key());
    if (is_first_choice) refuse("ffmpeg::Writer: {}", cause);
    return cause;
}

}  // namespace

void check_writer_options(const Container& container, const WriterOptions& options) {
    if (!options.pixel_format.empty() && av_get_pix_fmt(options.pixel_format.c_str()) == AV_PIX_FMT_NONE) {
        refuse("ffmpeg::Writer: FFmpeg has no pixel format {}; see `ffmpeg -pix_fmts`", options.pixel_format);
    }
    if (options.encoder.empty()) return;
    const AVCodec* codec = named_encoder(options.encoder);
    if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) {
        refuse("ffmpeg::Writer: this FFmpeg has no video encoder {}; see `ffmpeg -encoders`", options.encoder);
    }
    if (!container.takes(codec->id)) {
        refuse<Unsupported>("ffmpeg::Writer: {} does not hold {} video; use .mkv, or another encoder", container.name(),
                            avcodec_get_name(codec->id));
    }
}

ChosenEncoder choose_encoder(const Container& container, const WriterOptions& options, const Picture& source,
                             const Properties& properties) {
    std::string first_failure;
    for (const AVCodec* codec : fitting_encoders(container, options, source)) {
        const std::vector<AVPixelFormat> formats = options.pixel_format.empty()
                                                       ? fitting_pixel_formats(container, *codec, source, properties)
                                                       : std::vector{av_get_pix_fmt(options.pixel_format.c_str())};
        for (const AVPixelFormat format : formats) {
            ChosenEncoder encoder{.picture = picture_for(container, *codec, format, source, properties)};
            encoder.tags = with_tags_for(encoder.picture, properties);
            const std::string failure = open_encoder(encoder, *codec, container, options, first_failure.empty());
            if (failure.empty()) return encoder;
            if (first_failure.empty()) first_failure = " (" + failure + ")";
        }
    }
    refuse<Unsupported>("ffmpeg::Writer: cannot encode {} for {}{}; use another container, encoder or size",
                        to_string(source), container.name(), first_failure);
}

}  // namespace rondo::ffmpeg
