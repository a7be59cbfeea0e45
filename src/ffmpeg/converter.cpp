#include "ffmpeg/converter.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <array>
#include <tuple>

#include "ffmpeg/colour_tags.hpp"
#include "rondo/detail/host_copies.hpp"

namespace rondo::ffmpeg {

namespace {

int is_full_range(const Picture& picture) {
    return picture.colour.range == video::ColourRange::full ? 1 : 0;
}

bool is_yuv(const Picture& picture) {
    return model_of(picture.pixels) == video::ColourModel::yuv;
}

/// Whether a filter down the whole frame would mix its fields.
bool filters_across_fields(const Picture& source, const Picture& target) {
    const auto rows_of = [](const Picture& side) {
        return std::tuple(side.height, chroma_shift_y_of(side.pixels),
                          chroma_position(side.pixels, side.colour.siting).y);
    };
    return source.is_interlaced && rows_of(source) != rows_of(target);
}

bool splits_into_fields(const Picture& side) {
    return side.height % (2 << chroma_shift_y_of(side.pixels)) == 0 && !is_mosaic(side.pixels);
}

int fields_to_convert(const Picture& source, const Picture& target) {
    return filters_across_fields(source, target) && splits_into_fields(source) && splits_into_fields(target) ? 2 : 1;
}

/// Every `fields`th row of a frame, from row `field` on.
struct FieldRows {
    FieldRows(const AVFrame& frame, int field, int fields) {
        for (std::size_t i = 0; i < data.size() && frame.data[i] != nullptr; ++i) {
            data[i] = frame.data[i] + field * frame.linesize[i];
            pitches[i] = fields * frame.linesize[i];
        }
    }

    std::array<std::uint8_t*, 4> data{};
    std::array<int, 4> pitches{};
};

/// From NV16, which older versions of swscale lack, to planar 4:2:2.
void split_chroma(const AVFrame& from, AVFrame& to) {
    av_image_copy_plane(to.data[0], to.linesize[0], from.data[0], from.linesize[0], from.width, from.height);
    for (std::ptrdiff_t y = 0; y < from.height; ++y) {
        const std::uint8_t* const pairs = from.data[1] + y * from.linesize[1];
        for (int x = 0; 2 * x < from.width; ++x) {
            to.data[1][y * to.linesize[1] + x] = pairs[2 * x];
            to.data[2][y * to.linesize[2] + x] = pairs[2 * x + 1];
        }
    }
}

/// `side` is swscale's "src" or "dst".
void describe_side(SwsContext* scaler, const std::string& side, const Picture& picture, int field, int fields) {
    const auto set = [&](const char* option, int value) {
        check_status(av_opt_set_int(scaler, (side + option).c_str(), value, 0), "setting up swscale");
    };
    set("w", picture.width);
    set("h", picture.height / fields);
    set("_format", without_range(picture.pixels));
    set("_range", is_full_range(picture));
    if (is_yuv(picture)) {
        const ChromaPosition position = chroma_position(picture.pixels, picture.colour.siting);
        set("_h_chr_pos", position.x);
        const int rows_below_luma = field * ((1 << chroma_shift_y_of(picture.pixels)) - 1);
        set("_v_chr_pos", (position.y + 256 * rows_below_luma) / fields);
    }
}

}  // namespace

AVFrame& make_ready(OwnedFrame& frame, const Picture& picture) {
    if (frame && av_frame_is_writable(frame.get()) != 0 && frame->format == picture.pixels &&
        frame->width == picture.width && frame->height == picture.height) {
        return *frame;
    }
    frame = new_frame();
    frame->format = picture.pixels;
    frame->width = picture.width;
    frame->height = picture.height;
    check_status(av_frame_get_buffer(frame.get(), 0), "allocating " + to_string(picture));
    return *frame;
}

bool has_same_samples(const Picture& a, const Picture& b) {
    if (without_range(a.pixels) != without_range(b.pixels) || a.width != b.width || a.height != b.height) return false;
    if (a.colour.range != b.colour.range) return false;
    return model_of(a.pixels) != video::ColourModel::yuv ||
           (a.colour.matrix == b.colour.matrix &&
            chroma_position(a.pixels, a.colour.siting) == chroma_position(b.pixels, b.colour.siting));
}

bool mixes_fields(const Picture& source, const Picture& target) {
    return filters_across_fields(source, target) && fields_to_convert(source, target) == 1;
}

std::string obstacle_to_converting(const Picture& source, const Picture& target) {
    if (has_same_samples(source, target)) return {};
    // swscale would end the process.
    if (is_mosaic(source.pixels) && source.height < 2) return "a mosaic of one row cannot be converted";
    const auto is_grey = [](const Picture& side) { return model_of(side.pixels) == video::ColourModel::grey; };
    const bool keeps_coding = is_yuv(source) && is_yuv(target) && source.colour.matrix == target.colour.matrix &&
                              source.colour.range == target.colour.range;
    if (keeps_coding || is_grey(source) || is_grey(target)) return {};
    for (const Picture* side : {&source, &target}) {
        if (!is_yuv(*side) || is_common(side->colour.matrix)) continue;
        return fmt::format("swscale lacks the colour matrix {}", matrix_name(side->colour.matrix));
    }
    return {};
}

void Converter::convert(const AVFrame& from, const Picture& source, AVFrame& to, const Picture& target) {
    if (source.pixels == AV_PIX_FMT_NV16 && sws_isSupportedInput(source.pixels) == 0) {
        Picture planar = source;
        planar.pixels = AV_PIX_FMT_YUV422P;
        split_chroma(from, make_ready(planar_, planar));
        count(*planar_);
        return convert(*planar_, planar, to, target);
    }
    if (scalers_.empty() || source != source_ || target != target_) prepare(source, target);
    const auto fields = static_cast<int>(scalers_.size());
    for (int field = 0; field < fields; ++field) {
        const FieldRows in(from, field, fields);
        const FieldRows out(to, field, fields);
        check_status(sws_scale(scalers_[field].get(), in.data.data(), in.pitches.data(), 0, from.height / fields,
                               out.data.data(), out.pitches.data()),
                     "converting a frame");
    }
    count(to);
}

void Converter::copy(const AVFrame& from, AVFrame& to) const {
    check_status(av_frame_copy(&to, &from), "copying a frame");
    count(to);
}

void Converter::copy_to_other_size(const AVFrame& from, AVFrame& to, bool is_interlaced) const {
    const auto format = static_cast<AVPixelFormat>(from.format);
    std::array<int, 4> pixel_bytes{};
    av_image_fill_max_pixsteps(pixel_bytes.data(), nullptr, av_pix_fmt_desc_get(format));
    for (int plane = 0; plane < av_pix_fmt_count_planes(format); ++plane) {
        const int shift = plane == 1 || plane == 2 ? chroma_shift_y_of(format) : 0;
        const int rows = AV_CEIL_RSHIFT(from.height, shift);
        const int row_bytes = av_image_get_linesize(format, to.width, plane);
        const int copied = std::min(av_image_get_linesize(format, from.width, plane), row_bytes);
        for (std::ptrdiff_t y = 0; y < AV_CEIL_RSHIFT(to.height, shift); ++y) {
            std::ptrdiff_t own = y;
            while (own >= rows) own -= is_interlaced && rows > 1 ? 2 : 1;
            std::uint8_t* const row = to.data[plane] + y * to.linesize[plane];
            std::copy_n(from.data[plane] + own * from.linesize[plane], copied, row);
            for (int i = copied; i < row_bytes; ++i) row[i] = row[i - pixel_bytes[plane]];
        }
    }
    count(to);
}

Converter::Scaler Converter::new_scaler(const Picture& source, const Picture& target, int field, int fields) {
    const std::string action = fmt::format("converting {} to {}", to_string(source), to_string(target));
    if (const std::string obstacle = obstacle_to_converting(source, target); !obstacle.empty()) {
        refuse<Unsupported>("{}: {}", action, obstacle);
    }
    Scaler scaler(allocated(sws_alloc_context()));
    describe_side(scaler.get(), "src", source, field, fields);
    describe_side(scaler.get(), "dst", target, field, fields);
    check_status(av_opt_set(scaler.get(), "sws_flags", "bicubic+accurate_rnd+full_chroma_int+full_chroma_inp", 0),
                 action);
    check_status<Unsupported>(sws_init_context(scaler.get(), nullptr, nullptr), action);

    // swscale takes two matrices for a request to go from one to the other.
    const int* from = sws_getCoefficients(tag_for((is_yuv(source) ? source : target).colour.matrix));
    const int* to = is_yuv(target) ? sws_getCoefficients(tag_for(target.colour.matrix)) : from;
    constexpr int unchanged = 1 << 16;
    sws_setColorspaceDetails(scaler.get(), from, is_full_range(source), to, is_full_range(target), 0, unchanged,
                             unchanged);
    return scaler;
}

void Converter::prepare(const Picture& source, const Picture& target) {
    const int fields = fields_to_convert(source, target);
    std::vector<Scaler> scalers(fields);
    for (int field = 0; field < fields; ++field) scalers[field] = new_scaler(source, target, field, fields);
    scalers_ = std::move(scalers);
    source_ = source;
    target_ = target;
}

void Converter::count(const AVFrame& written) const {
    const int bytes =
        av_image_get_buffer_size(static_cast<AVPixelFormat>(written.format), written.width, written.height, 1);
    detail::count_host_copy(device_, static_cast<std::size_t>(std::max(bytes, 0)));
}

}  // namespace rondo::ffmpeg
