#include "ffmpeg/write/array_sink.hpp"

#include <bit>

namespace rondo::ffmpeg {

namespace {

/// Whether its samples fill a box.
bool is_array(const video::PixelInfo& info) {
    const bool has_even_planes = info.plane_count == 1 || info.plane_count == info.component_count;
    return info.chroma_shift_x == 0 && info.chroma_shift_y == 0 && has_even_planes;
}

std::string shape_text(std::size_t frames, const video::FrameFormat& format) {
    const video::PixelInfo& info = pixel_info(format.pixels);
    if (info.plane_count > 1)
        return fmt::format("{}, {}, {}, {}", frames, info.plane_count, format.height, format.width);
    const unsigned samples = info.components[0].step;
    return fmt::format("{}, {}, {}{}", frames, format.height, format.width,
                       samples > 1 ? fmt::format(", {}", samples) : "");
}

}  // namespace

ArraySink::ArraySink(const Target& target, const WriterOptions& options, Notes& notes)
    : notes_(notes), keeps_pixel_format_(options.keeps_pixel_format) {
    if (!options.encoder.empty() || !options.encoder_options.empty() || !options.container_options.empty()) {
        refuse("ffmpeg::Writer: a NumPy array has no encoder and no options; leave them out");
    }
    if (!options.pixel_format.empty()) named_pixels_ = video::pixel_format_named(options.pixel_format);
    if (named_pixels_ && !is_array(pixel_info(*named_pixels_))) {
        refuse("ffmpeg::Writer: the planes of {} make no array; use rgb, grey or 4:4:4", options.pixel_format);
    }
    if (target.url.empty()) file_.emplace(target);
    if (!file_ || !file_->is_seekable()) {
        refuse<Unsupported>("ffmpeg::Writer: an array's length comes first, so {} must be a file, not a pipe or a URL",
                            target.path.string());
    }
}

Shaping ArraySink::shaping_for(const ChosenTags& frame, bool /*is_on_device*/) {
    const video::FrameFormat& input = frame.format;
    const video::PixelInfo& info = pixel_info(input.pixels);
    Shaping shaping;
    if (named_pixels_ || (is_array(info) && (keeps_pixel_format_ || info.model != video::ColourModel::yuv))) {
        shaping.add_upright(input);
    } else {
        shaping.add_showing(input, /*makes_pixels_square=*/false);
    }
    const video::FrameFormat own = shaping.result(input);
    if (format_ && (own.width != format_->width || own.height != format_->height)) {
        notes_.add(fmt::format("frames of {}x{} were scaled to the first frame's {}x{}", own.width, own.height,
                               format_->width, format_->height));
        shaping.add(shaping.so_far().resize(format_->width, format_->height), /*needed=*/true);
    }
    const video::PixelFormat pixels = format_ ? format_->pixels : named_pixels_.value_or(own.pixels);
    if (pixels != own.pixels) shaping.add(shaping.so_far().convert(pixels), /*needed=*/true);
    if (!format_) format_ = shaping.result(input);
    return shaping;
}

void ArraySink::write(const video::ConstHostFrame& frame, const Properties& /*tags*/) {
    if (frames_++ == 0) write_header();
    for (std::size_t plane = 0; plane < frame.planes().size(); ++plane) {
        for (std::size_t y = 0; y < frame.height(); ++y) file_->write(frame.row(plane, y).span());
    }
}

void ArraySink::end() {
    check_file_status(static_cast<int>(avio_seek(file_->io(), 0, SEEK_SET)), "ffmpeg::Writer: cannot finish the array");
    write_header();
    file_->close();
}

/// Always 128 bytes: a mark, version 1.0, the length of the text, and the text.
void ArraySink::write_header() {
    constexpr char text_size = 118;
    const video::PixelInfo& info = pixel_info(format_->pixels);
    const char order = info.sample_bytes == 1 ? '|' : std::endian::native == std::endian::little ? '<' : '>';
    const std::string text =
        fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({})}}", order,
                    info.has_integers() ? 'u' : 'f', info.sample_bytes, shape_text(frames_, *format_));
    const std::string header =
        "\x93NUMPY" + std::string{1, 0, text_size, 0} + fmt::format("{:<{}}\n", text, text_size - 1);
    file_->write({reinterpret_cast<const std::uint8_t*>(header.data()), header.size()});
}

}  // namespace rondo::ffmpeg
