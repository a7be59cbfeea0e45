#include "ffmpeg/write/picture_sink.hpp"

#include "ffmpeg/colour_tags.hpp"

namespace rondo::ffmpeg {

PictureSink::PictureSink(const Device& device, const Container& container, const std::filesystem::path& path,
                         WriterOptions options, Notes& notes)
    : device_(device), container_(container), path_(path), options_(std::move(options)), notes_(notes) {
    if (!options_.container_options.empty()) refuse("ffmpeg::Writer: a picture has no container to take options");
    if (options_.numbered) pattern_ = NumberedPath::of(path);
    if (options_.numbered && !pattern_) {
        refuse("ffmpeg::Writer: numbered pictures need %d or %0Nd in their name, which {} lacks", path.string());
    }
    waiting_.emplace_back(1, pattern_ ? pattern_->with(1) : path);
}

Shaping PictureSink::shaping_for(const ChosenTags& frame, bool /*is_on_device*/) {
    Shaping shaping;
    shaping.add_showing(frame.format, /*makes_pixels_square=*/true);
    if (av_pixel_format(shaping.result(frame.format).pixels) == AV_PIX_FMT_NONE) {
        shaping.add(shaping.so_far().convert(video::PixelFormat::rgb48), /*needed=*/true);
    }
    // So that a refusal comes with the first frame.
    if (!has_tried_encoder_) encoder_for(shaping.result(frame.format), frame.properties);
    has_tried_encoder_ = true;
    return shaping;
}

ChosenEncoder PictureSink::encoder_for(const video::FrameFormat& format, const Properties& tags) const {
    // Viewers take a picture without tags for sRGB, and show it as a player shows video. With tags it would be paler.
    const bool is_ordinary = is_one_of(format.colour.transfer, {video::Transfer::unspecified, video::Transfer::bt1886});
    Properties own{.frame_rate = {25, 1}};
    if (!is_ordinary || !is_one_of(tags.primaries, {AVCOL_PRI_BT709, AVCOL_PRI_BT470BG, AVCOL_PRI_SMPTE170M})) {
        own.primaries = tags.primaries;
    }
    if (!is_ordinary) own.transfer = tags.transfer;
    Picture picture = picture_of(format);
    picture.is_interlaced = false;
    return choose_encoder(container_, options_, picture, own);
}

void PictureSink::write(const video::ConstHostFrame& frame, const Properties& tags) {
    if (encoder_ && frame.format() != format_) end();
    format_ = frame.format();
    if (!encoder_) encoder_.emplace(device_, encoder_for(format_, tags), notes_);
    note_extras_left_behind(tags, /*keeps_captions=*/false, /*keeps_layouts=*/false, notes_);
    encoder_->send(frame, encoder_->tags(), {0, 1});
    write_packets();
}

void PictureSink::end() {
    encoder_->send_end();
    write_packets();
    encoder_.reset();
}

void PictureSink::write_packets() {
    while (const OwnedPacket packet = encoder_->next_packet()) {
        if (++pictures_ > 1) waiting_.emplace_back(pictures_, pattern_->with(pictures_));
        OutputFile& file = waiting_.back().file;
        file.write({packet->data, static_cast<std::size_t>(packet->size)});
        file.close();
        if (!pattern_ || files::has_contents(pattern_->with(pictures_))) continue;
        file.commit(/*is_complete=*/true);
        waiting_.pop_back();
    }
}

std::filesystem::path PictureSink::commit(bool is_complete) {
    if (!pattern_) return waiting_.front().file.commit(is_complete);
    if (is_complete || waiting_.empty()) {
        for (Waiting& picture : waiting_) picture.file.commit(/*is_complete=*/true);
        return path_;
    }
    int attempt = 1;
    const auto is_taken = [&](const Waiting& picture) {
        return files::has_contents(files::rescue_name(pattern_->with(picture.number), attempt));
    };
    while (std::ranges::any_of(waiting_, is_taken)) ++attempt;
    for (Waiting& picture : waiting_)
        picture.file.commit_as(files::rescue_name(pattern_->with(picture.number), attempt));
    return files::rescue_name(path_, attempt);
}

}  // namespace rondo::ffmpeg
