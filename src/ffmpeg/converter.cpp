#include "ffmpeg/converter.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include "rondo/detail/host_copies.hpp"

namespace rondo::ffmpeg {

namespace {

int is_full_range(const Picture& picture) {
    return picture.colour.range == video::ColourRange::full ? 1 : 0;
}

/// `side` is swscale's "src" or "dst".
void describe_side(SwsContext* scaler, const std::string& side, const Picture& picture) {
    const auto set = [&](const char* option, int value) {
        check_status(av_opt_set_int(scaler, (side + option).c_str(), value, 0), "setting up swscale");
    };
    set("w", picture.width);
    set("h", picture.height);
    set("_format", without_range(picture.pixels));
    set("_range", is_full_range(picture));
    if (model_of(picture.pixels) == video::ColourModel::yuv) {
        const ChromaPosition position = chroma_position(picture.pixels, picture.colour.siting);
        set("_h_chr_pos", position.x);
        set("_v_chr_pos", position.y);
    }
}

}  // namespace

void Converter::convert(const AVFrame& from, const Picture& source, AVFrame& to, const Picture& target) {
    if (!scaler_ || source != source_ || target != target_) prepare(source, target);
    check_status(sws_scale(scaler_.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize),
                 "converting a frame");
    count(to);
}

void Converter::copy(const AVFrame& from, AVFrame& to) const {
    check_status(av_frame_copy(&to, &from), "copying a frame");
    count(to);
}

void Converter::prepare(const Picture& source, const Picture& target) {
    const std::string action = fmt::format("converting {} to {}", to_string(source), to_string(target));
    decltype(scaler_) scaler(allocated(sws_alloc_context()));
    describe_side(scaler.get(), "src", source);
    describe_side(scaler.get(), "dst", target);
    check_status(av_opt_set(scaler.get(), "sws_flags", "bicubic+accurate_rnd+full_chroma_int+full_chroma_inp", 0),
                 action);
    check_status<Unsupported>(sws_init_context(scaler.get(), nullptr, nullptr), action);

    // swscale takes two matrices for a request to go from one to the other.
    const auto is_yuv = [](const Picture& picture) { return model_of(picture.pixels) == video::ColourModel::yuv; };
    const int* from = sws_getCoefficients(tag_for((is_yuv(source) ? source : target).colour.matrix));
    const int* to = is_yuv(target) ? sws_getCoefficients(tag_for(target.colour.matrix)) : from;
    constexpr int unchanged = 1 << 16;
    sws_setColorspaceDetails(scaler.get(), from, is_full_range(source), to, is_full_range(target), 0, unchanged,
                             unchanged);
    scaler_ = std::move(scaler);
    source_ = source;
    target_ = target;
}

void Converter::count(const AVFrame& written) const {
    const int bytes =
        av_image_get_buffer_size(static_cast<AVPixelFormat>(written.format), written.width, written.height, 1);
    detail::count_host_copy(device_, static_cast<std::size_t>(std::max(bytes, 0)));
}

}  // namespace rondo::ffmpeg
