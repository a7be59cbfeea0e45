#include "ffmpeg/write/encoder_choice.hpp"

#include "ffmpeg/colour_tags.hpp"
#include "ffmpeg/converter.hpp"
#include "ffmpeg/tag_choice.hpp"
#include "ffmpeg/versions.hpp"
#include "ffmpeg/write/encoder_settings.hpp"
#include "ffmpeg/write/hardware_frames.hpp"
#include "ffmpeg/write/tags.hpp"

namespace rondo::ffmpeg {

namespace {

const AVCodec* named_encoder(const std::string& name) {
    if (const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str())) return codec;
    const AVCodecDescriptor* kind = avcodec_descriptor_get_by_name(name.c_str());
    return kind != nullptr ? avcodec_find_encoder(kind->id) : nullptr;
}

/// The one for frames with alpha, which H.264 and most builds of HEVC lack. Null if the container has none that plays.
const AVCodec* alpha_encoder(const Container& container, const WriterOptions& options, const Picture& source) {
    if (!options.encoder.empty() || !has_alpha(source.pixels)) return nullptr;
    if (!options.pixel_format.empty() && !has_alpha(av_get_pix_fmt(options.pixel_format.c_str()))) return nullptr;
    if (container.name() == "mov") return named_encoder("prores_ks");
    const bool is_deep = depth_of(source.pixels) > 8;
    if (container.name() == "webm" || (container.is_matroska() && !is_deep)) {
        if (const AVCodec* vp9 = named_encoder("libvpx-vp9")) return vp9;
    }
    return is_one_of(container.name(), {"matroska", "avi", "nut"}) ? named_encoder("ffv1") : nullptr;
}

std::vector<const AVCodec*> fitting_encoders(const Container& container, const WriterOptions& options,
                                             const Picture& source) {
    if (!options.encoder.empty()) return {named_encoder(options.encoder)};
    std::vector<const AVCodec*> encoders;
    const auto consider = [&](const AVCodec* codec) {
        if (codec != nullptr && container.takes(codec->id)) encoders.push_back(codec);
    };
    if (container.usual_codec() == AV_CODEC_ID_WEBP && container.is_picture()) consider(named_encoder("libwebp"));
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
    consider(avcodec_find_encoder(container.usual_codec()));
    return encoders;
}

/// H.264 and HEVC have no half-covered chroma samples, so they take only multiples of these.
std::pair<int, int> size_units(const AVCodec& codec, AVPixelFormat format, const Picture& source) {
    if (!is_one_of(codec.id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC})) return {1, 1};
    const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(format);
    const int fields = codec.id == AV_CODEC_ID_H264 && source.is_interlaced ? 2 : 1;
    return {1 << descriptor.log2_chroma_w, fields << descriptor.log2_chroma_h};
}

bool fits_size(const Container& container, const AVCodec& codec, AVPixelFormat format, const Picture& source) {
    // FFmpeg leaves out a byte of each such row of chroma.
    if (container.is_y4m() && depth_of(format) > 8)
        return source.width % (1 << av_pix_fmt_desc_get(format)->log2_chroma_w) == 0;
    const auto [across, down] = size_units(codec, format, source);
    return source.width % across == 0 && source.height % down == 0;
}

/// Whether the file is for players, which all take 4:2:0 of these codecs and often nothing else.
bool is_for_players(const AVCodec& codec, const WriterOptions& options) {
    const auto has = [&](const char* key, std::string_view value) {
        return options.encoder_options.contains(key) && options.encoder_options.at(key) == value;
    };
    const bool is_lossless = has("lossless", "1") || has("qp", "0") || has("crf", "0");
    return !options.keeps_pixel_format && !is_lossless &&
           is_one_of(codec.id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1,
                                AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MJPEG});
}

bool plays_everywhere(AVPixelFormat format, const Picture& source) {
    const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(format);
    return descriptor.log2_chroma_w == 1 && descriptor.log2_chroma_h == 1 &&
           depth_of(format) <= (depth_of(source.pixels) > 8 ? 10 : 8);
}

std::vector<AVPixelFormat> offered_pixel_formats(const Container& container, const AVCodec& codec,
                                                 const Picture& source) {
    if (needs_hardware_frames(codec)) return {AV_PIX_FMT_NV12, AV_PIX_FMT_P010};
    std::vector<AVPixelFormat> formats = pixel_formats_of(codec);
    std::erase_if(formats, is_hardware_format);
    if (!formats.empty()) return formats;
    if (!container.is_y4m()) return {source.pixels};
    for (const video::PixelInfo& info : video::pixel_formats()) {
        const bool is_planar = is_one_of(info.model, {video::ColourModel::yuv, video::ColourModel::grey}) &&
                               info.plane_count == info.component_count;
        // Few programs read Y4M's one form of alpha.
        if (is_planar && !info.has_alpha()) formats.push_back(av_pixel_format(info.format));
    }
    return formats;
}

/// Those that play everywhere come first, and then those that lose least.
std::vector<AVPixelFormat> fitting_pixel_formats(const Container& container, const AVCodec& codec,
                                                 const WriterOptions& options, const Picture& source) {
    const auto plays = [&](AVPixelFormat format) {
        return is_for_players(codec, options) && plays_everywhere(format, source);
    };
    const std::vector<AVPixelFormat> offered = offered_pixel_formats(container, codec, source);
    std::vector<AVPixelFormat> left;
    for (const AVPixelFormat format : offered) {
        const AVPixelFormat plain = without_range(format);
        const bool has_plain_twin = plain != format && std::ranges::count(offered, plain) != 0;
        const bool can_be_made = plain == source.pixels || sws_isSupportedOutput(plain) != 0;
        if (!has_plain_twin && can_be_made && (plays(format) || fits_size(container, codec, format, source)))
            left.push_back(format);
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
    if (model_of(source.pixels) != video::ColourModel::grey) {
        std::ranges::stable_partition(ranked, [](auto format) { return model_of(format) != video::ColourModel::grey; });
    }
    std::ranges::stable_partition(ranked, plays);
    if (has_alpha(source.pixels)) {
        const bool can_keep = container.stores_alpha(codec.id);
        std::ranges::stable_partition(ranked, [&](auto format) { return has_alpha(format) == can_keep; });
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
                         const WriterOptions& options, const Picture& source, bool is_first_choice) {
    encoder.context.reset(allocated(avcodec_alloc_context3(&codec)));
    AVCodecContext& context = *encoder.context;
    const auto [across, down] = size_units(codec, encoder.picture.pixels, source);
    const auto nearest = [](int length, int unit) { return std::max((length + unit / 2) / unit, 1) * unit; };
    context.width = nearest(encoder.picture.width, across);
    context.height = nearest(encoder.picture.height, down);
    context.pix_fmt = encoder.picture.pixels;
    context.framerate = frame_rate_for(codec, encoder.tags);
    context.time_base = av_inv_q(context.framerate);
    if ((container.format().flags & AVFMT_GLOBALHEADER) != 0) context.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    // A receiver that joins waits for a key frame.
    if (container.is_streamed()) context.gop_size = std::max(static_cast<int>(2 * av_q2d(context.framerate)), 1);
    tag_encoder(context, encoder.tags);

    Dictionary settings;
    for (const auto& [key, value] : encoder_settings(codec, context.pix_fmt, encoder.tags, options.encoder_options)) {
        settings.set(key, value);
    }
    int status = needs_hardware_frames(codec) ? give_hardware_frames(context) : 0;
    if (status >= 0) status = avcodec_open2(&context, &codec, settings.address());
    if (status < 0 && (codec.capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID)) != 0) {
        return fmt::format("{} does not open, and this machine may lack its hardware or driver", codec.name);
    }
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

struct Attempt {
    std::optional<ChosenEncoder> encoder;
    std::string failure;  ///< The first.
};

/// With each fitting pixel format in turn.
Attempt try_encoder(const AVCodec& codec, const Container& container, const WriterOptions& options,
                    const Picture& source, const Properties& properties, bool is_first_choice) {
    const std::vector<AVPixelFormat> formats = options.pixel_format.empty()
                                                   ? fitting_pixel_formats(container, codec, options, source)
                                                   : std::vector{av_get_pix_fmt(options.pixel_format.c_str())};
    std::string first_failure;
    for (const AVPixelFormat format : formats) {
        ChosenEncoder encoder{.picture = picture_for(container, codec, format, source, properties)};
        const std::string obstacle = obstacle_to_converting(source, encoder.picture);
        // Only grey would get round it.
        if (!obstacle.empty()) return {.failure = first_failure.empty() ? obstacle : first_failure};
        encoder.tags = with_tags_for(encoder.picture, properties);
        if (!container.is_picture()) name_usual_light(encoder.tags);
        std::string failure =
            open_encoder(encoder, codec, container, options, source, is_first_choice && first_failure.empty());
        if (failure.empty()) return {.encoder = std::move(encoder)};
        if (first_failure.empty()) first_failure = std::move(failure);
    }
    return {.failure = first_failure};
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
    // Options that the encoder for alpha lacks are meant for the usual one.
    if (const AVCodec* codec = alpha_encoder(container, options, source)) {
        Attempt attempt = try_encoder(*codec, container, options, source, properties, /*is_first_choice=*/false);
        if (attempt.encoder) return std::move(*attempt.encoder);
    }
    std::string first_failure;
    for (const AVCodec* codec : fitting_encoders(container, options, source)) {
        Attempt attempt = try_encoder(*codec, container, options, source, properties, first_failure.empty());
        if (attempt.encoder) return std::move(*attempt.encoder);
        if (first_failure.empty() && !attempt.failure.empty()) first_failure = " (" + attempt.failure + ")";
    }
    refuse<Unsupported>("ffmpeg::Writer: cannot encode {} for {}{}; use another container, encoder or size",
                        to_string(source), container.name(), first_failure);
}

}  // namespace rondo::ffmpeg
